"""Decoding the formats that Pillow reads, at the least cost."""

import re
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from PIL import Image, UnidentifiedImageError

from sketchscape.errors import PictureError
from sketchscape.pictures.colour import ADOBE_RGB, Space, shrink, to_srgb
from sketchscape.pictures.metadata import Metadata, read_metadata
from sketchscape.pictures.opening import open_image
from sketchscape.pictures.salvage import load_or_salvage

MAX_PIXELS = 300_000_000
"""At Pillow's 4 bytes a pixel, a format that must be decoded in full takes 1.2 GB."""

# Pillow's own limit is process-wide, and by default refuses a 200 MP phone photo.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

_TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels"
_MP_ENTRIES = 0xB002


class Decoded(NamedTuple):
    image: Image.Image
    """Small and sRGB, but not yet turned upright."""
    size: tuple[int, int]
    """The original's (width, height), the same way up as `image`."""
    metadata: Metadata


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PictureError(_TOO_LARGE)


def large_enough(size: int) -> int:
    """The shortest side of an embedded preview that will do: 240 rows pass for 256."""
    return size * 15 // 16


def decode(file: BinaryIO, size: int) -> Decoded | None:
    """Decode a file by its content, or return None if Pillow does not know the format."""
    try:
        image = open_image(file)
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as cause:
        raise PictureError(_TOO_LARGE) from cause
    with image:
        original_size = image.size
        check_size(*original_size)
        # A PNG may keep its EXIF after the pixels. Pillow turns a TIFF as it loads it.
        metadata = None if image.format in ("PNG", "TIFF") else read_metadata(image.getexif)
        # A JPEG then decodes at 1/2, 1/4 or 1/8 size, and a HEIC gives a thumbnail that matches it.
        image.draft(None, (large_enough(size),) * 2)
        small = _jpeg_preview(file, image, size) or load_or_salvage(file, image, size)
        metadata = metadata or read_metadata(image.getexif)
        space = ADOBE_RGB if metadata.adobe_rgb else _named_space(file, image)
        small = to_srgb(small, image.info.get("icc_profile"), space)
        return Decoded(small, original_size, metadata)


def _named_space(file: BinaryIO, image: Image.Image) -> Space:
    """HEIC and AVIF may name their colour space in an `nclx` box, which Pillow does not apply."""
    if image.format == "AVIF":
        file.seek(0)
        if box := re.search(rb"colrnclx\0(.)\0(.)", file.read(4096), re.DOTALL):
            return Space(*map(ord, box.groups()))
    nclx = image.info.get("nclx_profile") or {}
    return Space(nclx.get("color_primaries", 1), nclx.get("transfer_characteristics", 1))


def _jpeg_preview(file: BinaryIO, image: Image.Image, size: int) -> Image.Image | None:
    """Decode the screen-sized copy that many cameras append to a JPEG, if it has the same shape."""
    if image.format != "MPO":
        return None
    # Editors drop the copy or leave its offset dangling. Either way, the photo itself will do.
    with suppress(OSError, ValueError, SyntaxError, EOFError):
        copy = open_image(file)
        for frame, entry in enumerate(copy.mpinfo[_MP_ENTRIES]):  # type: ignore[attr-defined]
            if entry["Attribute"]["MPType"].startswith("Large Thumbnail"):
                copy.seek(frame)
                same_shape = abs(copy.width * image.height / (copy.height * image.width) - 1) < 0.01
                if same_shape and min(copy.size) >= large_enough(size):
                    copy.draft(None, (large_enough(size),) * 2)
                    return shrink(copy, size)
    return None
