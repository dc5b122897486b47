"""Real pixels, through the optional textual-image, where the terminal has Kitty or Sixel."""

import logging
import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from textual.widget import Widget

if TYPE_CHECKING:
    from PIL.Image import Image


@cache
def pixel_widget() -> "Callable[[Image], Widget] | None":
    """What shows an image in real pixels, if anything can.

    The first call asks the terminal, so it must come before the app starts to read from it.
    """
    if not find_spec("textual_image") or not os.isatty(1):
        return None
    logging.getLogger("textual_image").setLevel(logging.ERROR)  # no answer is a fine answer
    widgets, renderables = map(import_module, ("textual_image.widget", "textual_image.renderable"))
    has_pixels = renderables.Image in (renderables.SixelImage, renderables.TGPImage)
    return widgets.Image if has_pixels else None
