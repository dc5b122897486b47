"""Sharper pictures than the library's thumbnails, from the originals that are at hand."""

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sketchscape.errors import SketchscapeError
from sketchscape.results import Photo

if TYPE_CHECKING:
    from PIL.Image import Image


def read_original(photo: Photo, side: int) -> "Image | None":
    """A photo at up to `side` pixels each way, unless it is offline or only in the cloud.

    On a dead disk it can block for ever, so call it from a daemon thread.
    """
    from sketchscape.indexing.filesystem import is_placeholder
    from sketchscape.pictures import open_picture

    try:
        if photo.offline or is_placeholder(photo.path):
            return None
        shorter = -(-side * min(photo.width, photo.height) // max(photo.width, photo.height))
        image = open_picture(photo.path, shorter).image
    except (OSError, SketchscapeError):
        return None
    image.thumbnail((side, side))
    return image


def read_originals(photos: Sequence[Photo], side: int, seconds: float) -> dict[Photo, "Image"]:
    """As many as can be read in so long, from the first."""
    found: dict[Photo, Image] = {}
    deadline = time.monotonic() + seconds

    def read() -> None:
        for photo in photos:
            if time.monotonic() < deadline and (image := read_original(photo, side)):
                found[photo] = image

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(seconds)
    return found.copy()
