"""Decoding the formats that Pillow reads, at the least cost."""

from contextlib import suppress
from io import BytesIO
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError

from sketchscape.errors import PictureError
from sketchscape.pictures.colour import shrink, to_srgb
from sketchscape.pictures.metadata import Metadata, read_metadata

MAX_PIXELS = 300_000_000
"""At Pillow's 4 bytes a pixel, a format that must be decoded in full takes 1.2 GB."""

# Pillow's own limit is process-wide, and by default refuses a 200 MP phone photo.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

_TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels"
_END_OF_JPEG = b"\xff\xd9"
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
        image = _open(file)
    except UnidentifiedImageError:
        return None
    with image:
        original_size = image.size
        check_size(*original_size)
        # A PNG may keep its EXIF after the pixels. Pillow turns a TIFF as it loads it.
        metadata = None if image.format in ("PNG", "TIFF") else read_metadata(image.getexif)
        small = _jpeg_preview(file, image, size) or _load(file, image, size)
        metadata = metadata or read_metadata(image.getexif)
        return Decoded(to_srgb(small, image.info, metadata.adobe_rgb), original_size, metadata)


def _open(file: BinaryIO) -> ImageFile.ImageFile:
    # A list of formats keeps Pillow from its odd ones, one of which runs Ghostscript.
    formats = ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF"]
    if file.read(8)[4:] == b"ftyp":
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats.append("HEIF")
    try:
        return Image.open(file, formats=formats)
    except Image.DecompressionBombError as cause:
        raise PictureError(_TOO_LARGE) from cause


def _load(file: BinaryIO, image: ImageFile.ImageFile, size: int) -> Image.Image:
    # A JPEG then decodes at 1/2, 1/4 or 1/8 size, and a HEIC gives a thumbnail that matches it.
    image.draft(None, (large_enough(size),) * 2)
    try:
        image.load()
    except (OSError, SyntaxError) as cause:
        if getattr(cause, "errno", None) or image.format not in _SALVAGEABLE:
            raise
        return _salvage(file, image, size)
    return shrink(image, size)


_SALVAGEABLE = ("JPEG", "MPO", "PNG", "GIF", "BMP", "TIFF")


def _salvage(file: BinaryIO, image: ImageFile.ImageFile, size: int) -> Image.Image:
    """Keep the rows that decoded before a fault, if they are most of the photo."""
    image.tile = []  # Pillow now takes what it has as loaded.
    small = shrink(image, size)
    if image.format in ("JPEG", "MPO"):
        # A progressive JPEG shows nothing until it ends. A failed copy often leaves zeros.
        file.seek(0)
        with suppress(OSError), _open(BytesIO(file.read().rstrip(b"\0") + _END_OF_JPEG)) as ended:
            ended.draft(None, (size, size))
            small = shrink(ended, size)
    rows = np.asarray(small).reshape(small.height, small.width, -1)
    # Missing rows are of one colour, and come last, except in a BMP.
    filler = rows[0 if image.format == "BMP" else -1, -1]
    decoded = (rows != filler).any(axis=(1, 2)).mean()
    if decoded <= 0.5:
        raise PictureError(f"damaged: only {decoded:.0%} of it decodes")
    return small


def _jpeg_preview(file: BinaryIO, image: Image.Image, size: int) -> Image.Image | None:
    """Decode the screen-sized copy that many cameras append to a JPEG, if it has the same shape."""
    if image.format != "MPO":
        return None
    # Editors drop the copy or leave its offset dangling. Either way, the photo itself will do.
    with suppress(OSError, ValueError, SyntaxError, EOFError):
        file.seek(0)
        copy = _open(file)
        for frame, entry in enumerate(copy.mpinfo[_MP_ENTRIES]):  # type: ignore[attr-defined]
            if entry["Attribute"]["MPType"].startswith("Large Thumbnail"):
                copy.seek(frame)
                same_shape = abs(copy.width * image.height / (copy.height * image.width) - 1) < 0.01
                if same_shape and min(copy.size) >= large_enough(size):
                    copy.draft(None, (large_enough(size),) * 2)
                    return shrink(copy, size)
    return None
