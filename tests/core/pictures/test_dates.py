import os
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchscape.pictures.dates import date_in_name, date_of_folder, file_time, parse_time
from sketchscape.pictures.details import DateSource, Details, SidecarDetails, combine, same_shot

at = datetime.fromisoformat


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2008:05:30 15:56:01\0", "2008-05-30 15:56:01"),
        ("2008:05:30 15:56", "2008-05-30 15:56"),
        ("2008:05:30   :  :  ", "2008-05-30"),
        ("2008:05:30 24:00:00", "2008-05-30"),
        ("2008: 5: 3  9: 6: 1", "2008-05-03 09:06:01"),
        ("2008/5/3 9:06:01", "2008-05-03 09:06:01"),
        ("2008:05:30:15:56:01", "2008-05-30 15:56:01"),
        ("1975:00:00 00:00:00", "1975-01-01"),
        ("1975", "1975-01-01"),
        ("2015-06-20T23:30:00.25+09:00", "2015-06-20 23:30"),
        ("2015-06-20T23:30-05:00", "2015-06-20 23:30"),
        ("19870815 142233+0200", "1987-08-15 14:22:33"),
        (b"2008:05:30 15:56:01", "2008-05-30 15:56:01"),
        ("Sat, 09 Mar 2013 12:10:00 GMT", "2013-03-09 12:10"),
        ("Sat 09 Mar 2013 02:10:00 PM CET", "2013-03-09 14:10"),
        ("Sat Mar  9 12:10:00 2013", "2013-03-09 12:10"),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("2008:02:30 10:00:00", None),
        ("9999:12:31 23:59:59", None),
        ((1, 2), None),
    ],
)
def test_a_tags_date(text, expected):
    assert parse_time(text) == (expected and at(expected))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("IMG-20190714-WA0003.jpg", "2019-07-14"),
        ("WhatsApp Image 2020-08-09 at 15.41.14 (1).jpeg", "2020-08-09 15:41:14"),
        ("Screenshot 2020-08-09 at 3.41.14\u202fPM.png", "2020-08-09 15:41:14"),
        ("Bildschirmfoto 2020-08-09 um 15.41.14.png", "2020-08-09 15:41:14"),
        ("Screenshot_20180311-091502.jpg", "2018-03-11 09:15:02"),
        ("Screenshot_2018-03-11-09-15-02-123_com.app.jpg", "2018-03-11 09:15:02"),
        ("signal-2021-02-03-101112.jpg", "2021-02-03 10:11:12"),
        ("photo_12@24-12-2021_18-30-05.jpg", "2021-12-24 18:30:05"),
        ("photo_12@04-03-2021_18-30-05.jpg", "2021-03-04 18:30:05"),
        ("PXL_20240301_120000123.MP.jpg", "2024-03-01 12:00"),
        ("IMG20190714153000.jpg", "2019-07-14 15:30"),
        ("00000IMG_00000_BURST20190714153000123_COVER.jpg", "2019-07-14 15:30"),
        ("20190714_0042.jpg", "2019-07-14"),
        ("2019-07-14_001.jpg", "2019-07-14"),
        ("1965-04-05 Wedding.tif", "1965-04-05"),
        ("Oma 05.04.1965.jpg", "1965-04-05"),
        ("Photo Jul 14, 2019.jpg", "2019-07-14"),
        ("2019年7月14日.jpg", "2019-07-14"),
    ],
)
def test_a_date_in_a_name(name, expected):
    assert date_in_name(name).start == at(expected)


@pytest.mark.parametrize(
    "name",
    [
        "IMG_2019.jpg",
        "DSC_201907.jpg",
        "P1010203.jpg",
        "000020190714.jpg",
        "201907141.jpg",
        "4820150612937_771203_o.jpg",
        "20120304_10153012345678901_123456789_n.jpg",
        "20150612_ab12cd34ef_o.jpg",
        "a3f20190714bc9e1.jpg",
        "20190714-AB12-4000-8000-000000000000.jpeg",
        "pexels-photo-20150612.jpeg",
        "20191345.jpg",
        "20990101.jpg",
        "1920x1080.png",
        "04-03-2021.jpg",
    ],
)
def test_a_counter_or_an_ambiguous_date_is_no_date(name):
    assert date_in_name(name) is None


def test_a_chat_apps_timestamp():
    assert date_in_name("FB_IMG_1563105600123.jpg").start == datetime.fromtimestamp(1563105600)


@pytest.mark.parametrize(
    ("folder", "start", "end"),
    [
        ("2019/2019-12 Xmas", "2019-12-01", "2020-01-01"),
        ("2019/2019_12_25/edits", "2019-12-25", "2019-12-26"),
        ("2019/12/25", "2019-12-25", "2019-12-26"),
        ("2019/12/25/01", "2019-12-25", "2019-12-26"),
        ("2019-12/25", "2019-12-25", "2019-12-26"),
        ("2019/07 July", "2019-07-01", "2019-08-01"),
        ("2019/July", "2019-07-01", "2019-08-01"),
        ("2019/01 Italy/02", "2019-01-01", "2020-01-01"),
        ("2019/37/02", "2019-01-01", "2020-01-01"),
        ("2019-12-25/2019", "2019-01-01", "2020-01-01"),
        ("Takeout/Photos from 2016", "2016-01-01", "2017-01-01"),
        ("1987 Wedding", "1987-01-01", "1988-01-01"),
        ("Paris, 14 July 2019", "2019-07-14", "2019-07-15"),
        ("May 2019", "2019-05-01", "2019-06-01"),
    ],
)
def test_a_dated_folder(folder, start, end):
    assert date_of_folder(f"/photos/{folder}") == (at(start), at(end))


@pytest.mark.parametrize(
    "folder", ["100CANON", "2015-2019", "1920x1080", "2099", "val2017", "12", "1920 px"]
)
def test_an_undated_folder(folder):
    assert date_of_folder(f"/photos/{folder}") is None


@pytest.mark.parametrize(
    ("path", "edited", "modified", "expected", "source"),
    [
        ("2012/IMG-20190714-WA1.jpg", None, "2025-11-20", "2019-07-14", "file name"),
        ("IMG-20190714-WA1.jpg", "2021-04-01", "2025-11-20", "2019-07-14", "file name"),
        ("IMG-20190714-WA1.jpg", "2019-07-14 09:00", "2025-11-20", "2019-07-14 09:00", "last edit"),
        ("2019/a.jpg", None, "2025-11-20", "2019-01-01", "folder name"),
        ("2019/a.jpg", "2021-04-01", "2025-11-20", "2019-01-01", "folder name"),
        ("2019/a.jpg", None, "1980-01-01", "2019-01-01", "folder name"),
        ("2019/a.jpg", None, "2019-08-04", "2019-08-04", "file time"),
        ("2024-03-01 backup/a.jpg", None, "2012-03-04", "2012-03-04", "file time"),
        ("a.jpg", "2021-04-01", "2025-11-20", "2021-04-01", "last edit"),
        ("a.jpg", None, "1965-04-05", "1965-04-05", "file time"),
    ],
)
def test_the_order_of_guesses(path, edited, modified, expected, source):
    embedded = Details(at(edited), DateSource.LAST_EDIT) if edited else Details()
    details = combine(embedded, SidecarDetails(), os.fsencode(f"/p/{path}"), at(modified))
    assert (details.taken, details.date_source) == (at(expected), source)


def test_a_file_time_may_be_before_1970_or_absurd():
    assert file_time(-149_688_000).date() in (at("1965-04-04").date(), at("1965-04-05").date())
    assert file_time(-1e18) < file_time(0) < file_time(1e18)


def test_one_shot_has_one_time():
    shot = Details(at("2016-04-02 12:00"))
    assert same_shot(shot, Details(shot.taken + timedelta(seconds=2)))
    assert same_shot(shot, Details())
    assert not same_shot(shot, Details(at("2021-04-02 12:00")))


PIECES = [
    "2019",
    "1900",
    "07",
    "14",
    "00",
    "31",
    "٢",
    "\u017fep",
    "apr\u0131l",
    "may",
    " at ",
    "pm",
    *"-_.:/ T",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_any_text_gives_a_possible_date_or_none(text):
    assert parse_time(text) is None or parse_time(text).year >= 1826
    for period in filter(None, [date_in_name(text), date_of_folder(text)]):
        assert period.start < period.end
