"""Reading dates from tags, from the names of files and folders, and from timestamps."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_FIRST_YEAR = 1826  # No photograph is older.
_TIMESTAMPS = (-(2**32), 2**33)  # From 1833 to 2242.

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_TIME = (
    r"(?:(?:,? [^\W\d]{1,5} |,? |[-_.t])"  # As in " at 15.41.14", in any language.
    r"(?P<hour>\d\d|\d(?=\D))(?P<colon>[-_.:h ]?)(?P<minute>\d\d)(?:(?P=colon)|m)(?P<second>\d\d)"
    r"(?:\d{3})?(?:\s?(?P<half>[ap])m(?![a-z]))?)?(?!\d)"
)

# These are compiled on first use, which for a photo with EXIF never comes.
_DAYS = (
    rf"(?<!\d){_YEAR}(?P<dash>[-_. ])(?P<month>\d\d)(?P=dash)(?P<day>\d\d){_TIME}",
    rf"(?<!\d){_YEAR}年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    # Digits alone must start a word or follow its letters, so that no part of a hash is a date.
    rf"(?<![a-z\d])[a-z]*{_YEAR}(?P<month>\d\d)(?P<day>\d\d)"
    r"(?:[-_ t]?(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)(?P<second>[0-5]\d)(?:\d{3})?)?"
    r"(?![a-z]*\d)",
    rf"(?<!\d)(?P<day>\d\d?)[-_. ]+(?P<month>{_MONTH_NAME})[-_., ]+{_YEAR}{_TIME}",
    rf"(?P<month>{_MONTH_NAME})[-_. ]+(?P<day>\d\d?)[-_, ]+{_YEAR}{_TIME}",
    rf"(?P<month>{_MONTH_NAME}) +(?P<day>\d\d?){_TIME} {_YEAR}",
    # With dots the day comes first. With dashes, only a day past the 12th shows which is which.
    rf"(?<![\d.])(?P<day>\d\d)\.(?P<month>\d\d)\.{_YEAR}{_TIME}",
    rf"(?<!\d)(?P<day>1[3-9]|[23]\d)-(?P<month>\d\d)-{_YEAR}{_TIME}",
    rf"^photo_\d+@(?P<day>\d\d)-(?P<month>\d\d)-{_YEAR}{_TIME}",  # Telegram
    rf"(?<!\d)(?P<month>\d\d)-(?P<day>1[3-9]|[23]\d)-{_YEAR}{_TIME}",
)
_MONTHS_AND_YEARS = (
    rf"(?:^|[ _]){_YEAR}[-_.](?P<month>\d\d)(?![^\W_])",
    rf"^{_YEAR}[-_ ]+(?P<month>{_MONTH_NAME})",
    rf"(?P<month>{_MONTH_NAME})[-_ ]+{_YEAR}$",
    rf"^{_YEAR}(?:$|[-_, ]+(?!px\b|pixels?\b)[^\W\d_])",
    rf"[^\W\d_][_, ]+\(?{_YEAR}\)?$",
)
_SUBFOLDER = re.compile(rf"(?:(\d\d)[-_. ]*)?({_MONTH_NAME})?", re.IGNORECASE)
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)(1\d{12})(?!\d)")
_SERIAL_NUMBER = re.compile(
    r"^\d+_\d{7,}_\d{7,}_[a-z]\b"  # Facebook and Instagram
    r"|^\d+_[\da-f]{10}(_[a-z])?\b"  # Flickr
    r"|^[\da-f]{8}(-[\da-f]{4}){3}-"  # A UUID
    r"|stock|pexels|getty|depositphotos|dreamstime|fotolia",
    re.IGNORECASE,
)
_TAG = re.compile(
    r"\s*(?P<year>\d{4})(?:[-:/.]? ?(?P<month>\d\d?)(?:[-:/.]? ?(?P<day>\d\d?)"
    r"(?:[T: ]+(?P<hour>\d\d?)(?:[-:. ]*(?P<minute>\d\d?)(?:[:. ]*(?P<second>\d\d?))?)?)?)?)?"
)


class Period(NamedTuple):
    """A second, day, month or year. `end` is the first moment after it."""

    start: datetime
    end: datetime


def parse_time(text: object) -> datetime | None:
    """Read the date in a tag, however partial. The clock is kept, and any time zone dropped.

    >>> parse_time("2019:08:04 17:30"), parse_time("1975-06"), parse_time("0000:00:00 00:00:00")
    (datetime.datetime(2019, 8, 4, 17, 30), datetime.datetime(1975, 6, 1, 0, 0), None)
    """
    if isinstance(text, bytes):
        text = text.decode("latin-1")
    if not isinstance(text, str):
        return None
    match = _TAG.match(text)
    period = _period(match, partial=True) if match else _search(_DAYS, text[:100])
    return period.start if period else None


def file_time(timestamp: float) -> datetime:
    """A timestamp by the local clock."""
    timestamp = min(max(timestamp, _TIMESTAMPS[0]), _TIMESTAMPS[1])
    try:
        return datetime.fromtimestamp(timestamp)
    except OSError:  # Windows has no local time before 1970, so it gets that year's offset.
        return datetime.fromtimestamp(_DAY.total_seconds()) - _DAY + timedelta(seconds=timestamp)


def date_in_name(name: str) -> Period | None:
    """The day or second that a file's name gives.

    >>> date_in_name("IMG-20190714-WA0003.jpg").start, date_in_name("4820150612937_o.jpg")
    (datetime.datetime(2019, 7, 14, 0, 0), None)
    """
    if stamp := _MILLISECONDS.match(name):
        start = file_time(int(stamp[1]) // 1000)
        return Period(start, start + timedelta(seconds=1))
    period = _search(_DAYS, name)
    return None if period and _SERIAL_NUMBER.search(name) else period


@lru_cache(maxsize=256)
def date_of_folder(folder: str) -> Period | None:
    """The date of the nearest folder in a path that has one, or that 2019/12/25 spells out.

    >>> date_of_folder("/photos/2019/2019-12 Xmas/edits").start
    datetime.datetime(2019, 12, 1, 0, 0)
    """
    period = None
    numbers: list[int] = []  # The year and month, while a subfolder may still add to them.
    for name in PurePath(folder).parts:
        if dated := _search(_DAYS + _MONTHS_AND_YEARS, name):
            period, days = dated, (dated.end - dated.start).days
            numbers = [dated.start.year, dated.start.month][: (days > 1) + (1 < days < 365)]
        elif numbers and (part := _SUBFOLDER.fullmatch(name)):
            with suppress(ValueError):
                numbers.append(_number(part[1] or part[2]))
                period = _span(*numbers)
                if len(numbers) < 3:
                    continue
            numbers = []
        else:
            numbers = []
    return period


def _search(patterns: tuple[str, ...], text: str) -> Period | None:
    """The first date that exists, and is not in the future."""
    for pattern in patterns:
        for match in re.finditer(pattern, text, re.IGNORECASE):
            period = _period(match)
            if period and period.start <= datetime.now() + _DAY:
                return period
    return None


def _period(match: re.Match[str], partial: bool = False) -> Period | None:
    """If the date may be `partial`, a month or day of 00 stands for an unknown one."""
    fields = match.groupdict()
    try:
        numbers = [_number(text) for key in ("year", "month", "day") if (text := fields.get(key))]
        if partial and 0 in numbers[1:]:
            del numbers[numbers.index(0, 1) :]
        period = _span(*numbers)
    except ValueError:
        return None
    if fields.get("hour"):
        hour, minute, second = (int(fields[key] or 0) for key in ("hour", "minute", "second"))
        if half := fields.get("half"):
            hour = hour % 12 + 12 * (half.lower() == "p")
        with suppress(ValueError):  # The day may be right although the time is not.
            start = period.start.replace(hour=hour, minute=minute, second=second)
            return Period(start, start + timedelta(seconds=1))
    return period


def _span(year: int, month: int | None = None, day: int | None = None) -> Period:
    """Raises ValueError for a date that does not exist, or that no photo can have."""
    if not _FIRST_YEAR <= year < 2200:
        raise ValueError(year)
    if month is None:
        return Period(datetime(year, 1, 1), datetime(year + 1, 1, 1))
    if day is None:
        return Period(datetime(year, month, 1), datetime(year + month // 12, month % 12 + 1, 1))
    return Period(start := datetime(year, month, day), start + _DAY)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else _MONTHS.index(text[:3].casefold()) + 1
