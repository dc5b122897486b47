"""The part of a query that says which photos may be returned at all."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from sketchscape.errors import QueryError

MAX_MATCH_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Filters:
    """Which photos a search may return. The default lets all through."""

    folder: Path | None = None
    """Only photos in or below this folder."""
    since: date | None = None
    until: date | None = None
    """The first and the last day taken."""
    orientation: Literal["portrait", "landscape"] | None = None
    match: str = ""
    """Words that must all occur in the photo's path, place, keywords or camera."""
    rating: int | None = None
    """The fewest stars."""

    def __post_init__(self) -> None:
        if self.folder is not None:
            object.__setattr__(self, "folder", Path(self.folder))  # It may have come as a string.
        for day in (self.since, self.until):
            if not isinstance(day, date | None):
                raise QueryError(f"since and until are dates, not {day!r}; see parse_period")
        if self.orientation not in (None, "portrait", "landscape"):
            raise QueryError(f"the orientation is portrait or landscape, not {self.orientation!r}")
        if self.rating is not None and self.rating not in range(6):
            raise QueryError(f"a rating is from 0 to 5 stars, not {self.rating!r}")
        if len(self.match) > MAX_MATCH_LENGTH:
            raise QueryError(f"the words to match are longer than {MAX_MATCH_LENGTH:,} characters")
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
