"""From a photo file, in any format, to a small upright sRGB picture."""

import errno
import os
import stat
import warnings
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import BinaryIO

import numpy as np
from PIL import Image

from sketchscape.errors import PictureError
from sketchscape.grids import PIXELS, Bytes
from sketchscape.pictures.decoding import Decoded, decode
from sketchscape.pictures.raw import decode_raw

_TIFF_MAGIC = (b"II*\0", b"MM\0*")


class PassingError(PictureError):
    """A failure that is not the file's own, such as permissions, so it is worth another try."""


@dataclass(frozen=True)
class Picture:
    """A photo as it looks in a viewer."""

    image: Image.Image
    """Upright sRGB in its own aspect, often much smaller than the original."""
    width: int
    height: int
    """The upright size of the original."""
    taken: datetime | None = None
    """By the camera's clock."""

    @cached_property
    def pixels(self) -> Bytes:
        """The whole photo stretched to (256, 256, 3)."""
        return np.asarray(self.image.resize((PIXELS, PIXELS), Image.Resampling.BILINEAR))


def open_picture(path: str | os.PathLike[str], size: int = PIXELS) -> Picture:
    """Decode no more of a photo than a stretch to `size` x `size` pixels needs.

    Raises PictureError, whose message is the cause without the path.
    """
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            raise PictureError("not a regular file")
        if not status.st_size:
            raise PictureError("the file is empty")
        # Pillow warns of broken EXIF. Restoring the filters afterwards would not be thread-safe.
        warnings.filterwarnings("ignore", module=r"PIL\.")
        with open(path, "rb") as file:
            image, (width, height), metadata = _decode_any(file, os.fspath(path), size)
    except PictureError:
        raise
    except MemoryError as cause:
        raise PassingError("not enough memory to decode it") from cause
    except Exception as cause:  # Decoders raise nearly every kind of error on damaged data.
        # A damaged offset makes `seek` fail with EINVAL.
        if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
            raise PassingError(cause.strerror) from cause
        raise PictureError(f"damaged: {' '.join(str(cause).split())}") from cause
    if metadata.turn is not None:
        image = image.transpose(metadata.turn)
    if metadata.sideways:
        width, height = height, width
    return Picture(image, width, height, metadata.taken)


def _decode_any(file: BinaryIO, name: str, size: int) -> Decoded:
    # Most RAW files are TIFFs too, in which Pillow would find a tiny thumbnail or the bare mosaic.
    may_be_raw = file.read(4) in _TIFF_MAGIC and not name.lower().endswith((".tif", ".tiff"))
    for decoder in (decode_raw, decode) if may_be_raw else (decode, decode_raw):
        file.seek(0)
        if decoded := decoder(file, size):
            return decoded
    raise PictureError("not a photo in a known format, or its header is damaged")
