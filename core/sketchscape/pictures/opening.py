"""Opening a file with Pillow by its content, in spite of metadata that Pillow would refuse."""

import struct
import zlib
from io import BytesIO
from typing import BinaryIO

from PIL import Image, ImageFile

# Naming the formats keeps Pillow from its odd ones, one of which runs Ghostscript.
_FORMATS = ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF"]
_PNG_MAGIC = b"\x89PNG\r\n\x1a\n"
_PNG_TEXT = (b"tEXt", b"zTXt", b"iTXt")


def open_image(file: BinaryIO) -> ImageFile.ImageFile:
    """Read the header only. Raises what `Image.open` raises."""
    file.seek(0)
    magic, formats = file.read(12), _FORMATS
    if magic[4:8] == b"ftyp":
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats = [*formats, "HEIF"]
    try:
        return Image.open(file, formats=formats)
    except (OSError, ValueError):
        if magic.startswith(_PNG_MAGIC):
            return Image.open(_without_spoilt_chunks(file), formats=formats)
        if magic.startswith(b"\xff\xd8") or magic.endswith(b"avif"):
            return _open_with_exif_hidden(file)
        raise


def _without_spoilt_chunks(png: BinaryIO) -> BinaryIO:
    """Leave out optional chunks that are corrupt, and text, of which editors can leave too much."""
    png.seek(0)
    kept = [png.read(len(_PNG_MAGIC))]
    while len(header := png.read(8)) == 8:
        length, kind = struct.unpack(">I4s", header)
        body, checksum = png.read(length), png.read(4)
        is_sound = zlib.crc32(kind + body).to_bytes(4) == checksum
        if kind[:1].isupper() or (is_sound and kind not in _PNG_TEXT):
            kept += header, body, checksum
    return BytesIO(b"".join(kept))


def _open_with_exif_hidden(file: BinaryIO) -> ImageFile.ImageFile:
    file.seek(0)
    image = Image.open(BytesIO(file.read().replace(b"Exif", b"Hide", 1)), formats=_FORMATS)
    # A JPEG's orientation is in its EXIF, and is often sound when another tag is not.
    for _, segment in getattr(image, "applist", ()):
        if segment.startswith(b"Hide"):
            image.info["exif"] = b"Exif" + segment[4:]
    return image
