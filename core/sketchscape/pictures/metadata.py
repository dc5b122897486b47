"""What EXIF says about a photo. Whatever is broken in it counts as absent."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from PIL import ExifTags, Image

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_UNCALIBRATED = 0xFFFF


@dataclass(slots=True)
class Metadata:
    orientation: int = 1
    """EXIF's code, 1 to 8, for the turn that is still to be made."""
    taken: datetime | None = None
    adobe_rgb: bool = False
    """Cameras mark this colour space in EXIF, and embed no profile."""

    @property
    def turn(self) -> Image.Transpose | None:
        return _TURNS.get(self.orientation)

    @property
    def sideways(self) -> bool:
        return self.orientation >= 5


def read_metadata(load: Callable[[], Image.Exif]) -> Metadata:
    """Take all that comes before the first fault in the EXIF that `load` returns."""
    metadata = Metadata()
    with suppress(Exception):
        exif = load()
        if (orientation := exif.get(ExifTags.Base.Orientation)) in _TURNS:
            metadata.orientation = int(orientation)
        metadata.taken = parse_time(exif.get(ExifTags.Base.DateTime))
        details = exif.get_ifd(ExifTags.IFD.Exif)
        for tag in (ExifTags.Base.DateTimeDigitized, ExifTags.Base.DateTimeOriginal):
            metadata.taken = parse_time(details.get(tag)) or metadata.taken
        if details.get(ExifTags.Base.ColorSpace) == _UNCALIBRATED:
            rules = exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex)
            metadata.adobe_rgb = rules == "R03"
    return metadata


def parse_time(text: object) -> datetime | None:
    """Read an EXIF time, with any separators.

    >>> parse_time("2019:08:04 17:30:00"), parse_time("0000:00:00 00:00:00")
    (datetime.datetime(2019, 8, 4, 17, 30), None)
    """
    try:
        year, month, day, hour, minute, second = map(int, re.findall(r"\d+", str(text))[:6])
        # No photograph is older, and year 1 overflows when it is turned into a timestamp.
        return datetime(year, month, day, hour, minute, second) if year >= 1826 else None
    except (ValueError, OverflowError):
        return None
