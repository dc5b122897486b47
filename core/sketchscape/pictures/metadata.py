"""The details that a photo's own EXIF, XMP, IPTC and PNG text give."""

from collections import defaultdict
from typing import BinaryIO

from PIL.ExifTags import GPS
from PIL.ExifTags import Base as Tag

from sketchscape.pictures.containers import Blocks, read_blocks
from sketchscape.pictures.dates import parse_time
from sketchscape.pictures.details import (
    DateSource,
    Details,
    camera_name,
    dated,
    merge,
    to_degrees,
    to_keywords,
    to_orientation,
    to_position,
    to_rating,
)
from sketchscape.pictures.xmp import Xmp

_EXIF_DATES = {
    Tag.DateTimeOriginal: DateSource.EXIF,
    Tag.DateTimeDigitized: DateSource.CREATED,
    Tag.DateTime: DateSource.LAST_EDIT,
}
_PNG_DATES = ("exif:DateTimeOriginal", "Creation Time")
_IPTC_RECORD = b"\x1c\x02"
_IPTC_KEYWORDS, _IPTC_DATE, _IPTC_TIME = 25, 55, 60
_RATING = 0x4746  # Windows writes it.
_NO_FIX = "V"


def read_details(file: BinaryIO) -> Details:
    """Whatever is broken counts as absent. The orientation is always stated."""
    blocks = read_blocks(file)
    packet = blocks.xmp.encode() if isinstance(blocks.xmp, str) else blocks.xmp
    xmp = Xmp(packet).details(DateSource.XMP) if isinstance(packet, bytes) else Details()
    return merge(
        Details(rating=xmp.rating),  # Editors update this one, and may leave EXIF's behind.
        _from_exif(blocks),
        xmp,
        _from_iptc(blocks.iptc) if isinstance(blocks.iptc, bytes) else Details(),
        *(dated(parse_time(blocks.text.get(key)), DateSource.PNG) for key in _PNG_DATES),
        Details(orientation=1),
    )


def _from_exif(blocks: Blocks) -> Details:
    exif, gps = blocks.exif, blocks.gps

    def degrees(tag: int, side: int) -> float:
        parts = gps.get(tag)
        return to_degrees(parts if isinstance(parts, tuple) else [parts], gps.get(side))

    position = to_position(
        degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef), degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)
    )
    keywords = exif.get(Tag.XPKeywords)
    keywords = keywords.decode("utf-16-le", "replace") if isinstance(keywords, bytes) else ""
    stated = Details(
        camera=camera_name(exif.get(Tag.Make), exif.get(Tag.Model)),
        rating=to_rating(exif.get(_RATING)),
        keywords=to_keywords(keywords.split(";")),
        position=None if gps.get(GPS.GPSStatus) == _NO_FIX else position,
        orientation=to_orientation(exif.get(Tag.Orientation)),
    )
    dates = (dated(parse_time(exif.get(tag)), source) for tag, source in _EXIF_DATES.items())
    return merge(stated, *dates)


def _from_iptc(block: bytes) -> Details:
    """Each field is a marker, a record, a number, two bytes of length and a value."""
    fields: defaultdict[int, list[str]] = defaultdict(list)
    start = block.find(b"\x1c")
    while start >= 0 and len(header := block[start : start + 5]) == 5 and header[0] == 0x1C:
        end = start + 5 + int.from_bytes(header[3:])
        if header.startswith(_IPTC_RECORD):
            fields[header[2]].append(_iptc_text(block[start + 5 : end]))
        start = end
    day, time = ("".join(fields[number][:1]) for number in (_IPTC_DATE, _IPTC_TIME))
    taken = parse_time(f"{day}T{time}")
    return merge(
        dated(taken, DateSource.IPTC), Details(keywords=to_keywords(fields[_IPTC_KEYWORDS]))
    )


def _iptc_text(value: bytes) -> str:
    """Few programs declare their encoding here. Those that do not use UTF-8 use Windows' own."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("cp1252", "replace")
