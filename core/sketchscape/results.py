"""What a search takes besides its query, and what it gives back."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from sketchscape.errors import QueryError


@dataclass(frozen=True, slots=True)
class Filters:
    """Which photos a search may return. The default lets all through."""

    folder: Path | None = None
    """Only photos in or below this folder."""
    since: date | None = None
    until: date | None = None
    """The first and the last day taken."""
    orientation: Literal["portrait", "landscape"] | None = None

    def __post_init__(self) -> None:
        if self.folder is not None:
            object.__setattr__(self, "folder", Path(self.folder))  # It may have come as a string.
        for day in (self.since, self.until):
            if not isinstance(day, date | None):
                raise QueryError(f"since and until are dates, not {day!r}; see parse_period")
        if self.orientation not in (None, "portrait", "landscape"):
            raise QueryError(f"the orientation is portrait or landscape, not {self.orientation!r}")
        if self.since and self.until and self.since > self.until:
            raise QueryError(f"the first day, {self.since}, is after the last, {self.until}")


def parse_period(text: str) -> tuple[date, date]:
    """Give the first and the last day of a year, a month or a day.

    >>> [str(day) for day in parse_period("2024-02")]
    ['2024-02-01', '2024-02-29']
    """
    if parts := re.fullmatch(r"(\d{4})(?:[-/.:](\d\d?))?(?:[-/.:](\d\d?))?", text.strip()):
        year, month, day = parts.groups()
        with suppress(ValueError):
            first = date(int(year), int(month or 1), int(day or 1))
            last_month = int(month or 12)
            last_day = int(day or calendar.monthrange(first.year, last_month)[1])
            return first, first.replace(month=last_month, day=last_day)
    raise QueryError(f"{text[:40]!r} is not a date; write 2019, 2019-06 or 2019-06-21")


@dataclass(frozen=True, slots=True)
class Photo:
    """One file in a library."""

    id: int
    """Shared by exact copies. It changes when the photo is edited or labelled again."""
    path: Path
    width: int
    height: int
    """The upright size, in pixels."""
    file_size: int
    taken: datetime
    """By the camera's clock, or else the file's."""
    offline: bool
    """Whether its folder could not be reached at the last refresh."""
    fingerprint: bytes = field(repr=False)
    """A hash of the file, by which a library knows that this is one of its own."""


@dataclass(frozen=True, slots=True)
class Match:
    """One place in a ranking."""

    photo: Photo
    score: float
    """From 0 to 1; higher is better."""
    remembered: bool = False
    """Whether a remembered find raised it."""

    @property
    def path(self) -> Path:
        return self.photo.path
