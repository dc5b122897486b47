"""Camera RAW files, read through the preview that the camera embeds."""

import os
from io import BytesIO
from typing import Any, BinaryIO

from PIL import Image

from sketchscape.errors import PictureError
from sketchscape.pictures.colour import shrink
from sketchscape.pictures.decoding import Decoded, check_size, decode, large_enough
from sketchscape.pictures.metadata import Metadata, read_metadata

_MOST_BYTES = 1 << 30
_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
"""EXIF's code for each of LibRaw's flips."""


def decode_raw(file: BinaryIO, size: int) -> Decoded | None:
    """Decode a RAW file, or return None if LibRaw does not take it for one."""
    import rawpy

    if os.fstat(file.fileno()).st_size > _MOST_BYTES:  # A misnamed video, perhaps.
        return None
    try:
        raw = rawpy.imread(file)  # By name, it would fail on one that is not UTF-8.
    except rawpy.LibRawError:
        return None
    with raw:
        width, height, flip = raw.sizes.width, raw.sizes.height, raw.sizes.flip
        check_size(width, height)
        preview = _preview(raw, size)
        image = preview.image if preview else None
        if not image or min(image.size) < min(large_enough(size), min(width, height) // 2):
            try:
                rgb = raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0)
                image = shrink(Image.fromarray(rgb.squeeze()).convert("RGB"), size)
            except rawpy.LibRawError as cause:
                if not image:
                    raise PictureError("a RAW file with no preview or readable data") from cause
    taken = read_metadata(lambda: _tiff_exif(file)).taken
    metadata = Metadata(_ORIENTATIONS[flip & 7], taken or (preview and preview.metadata.taken))
    if metadata.sideways and width > height and image.width < image.height:
        # Some phones and converters store the preview upright already.
        return Decoded(image, (height, width), Metadata(taken=metadata.taken))
    return Decoded(image, (width, height), metadata)


def _preview(raw: Any, size: int) -> Decoded | None:
    import rawpy

    try:
        thumbnail = raw.extract_thumb()
        if thumbnail.format == rawpy.ThumbFormat.JPEG:
            return decode(BytesIO(thumbnail.data), size)
    except (rawpy.LibRawError, PictureError, OSError):
        return None
    image = Image.fromarray(thumbnail.data.squeeze()).convert("RGB")
    return Decoded(shrink(image, size), image.size, Metadata())


def _tiff_exif(file: BinaryIO) -> Image.Exif:
    exif = Image.Exif()
    file.seek(0)
    exif.load_from_fp(file)
    return exif
