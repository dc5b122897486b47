"""Real pixels, through the optional textual-image, where the terminal has Kitty or Sixel."""

import logging
import os
import re
import select
import termios
import tty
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
    is_kitty = renderables.Image is renderables.TGPImage and not _is_old_kitty()
    return widgets.Image if is_kitty or renderables.Image is renderables.SixelImage else None


def _is_old_kitty() -> bool:
    """Before 0.28, as in Debian 12, Kitty claims the protocol but draws a grid of empty boxes."""
    modes, reply = termios.tcgetattr(0), b""
    tty.setcbreak(0)
    try:
        os.write(1, b"\x1b[>q\x1b[c")  # its version, and then a question that all terminals answer
        while select.select([0], [], [], 1)[0] and (more := os.read(0, 1)):
            if re.search(rb"\[\?[\d;]*c", reply := reply + more):
                break
    finally:
        termios.tcsetattr(0, termios.TCSANOW, modes)
    version = re.search(rb"kitty\(0\.(\d+)", reply)
    return version is not None and int(version[1]) < 28
