"""Dates and other details, from the files to the filters, and how a refresh keeps them true."""

import json
import os
import shutil
from datetime import date, datetime
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from benchmarks.dng import write_dng
from sketchscape import Filters, IndexReport, parse_layout


def xmp(**values):
    spaces = {"exif": "exif/1.0/", "tiff": "tiff/1.0/", "xmp": "xap/1.0/"}
    attributes = [f'xmlns:{name}="http://ns.adobe.com/{path}"' for name, path in spaces.items()]
    attributes += [f'{name.replace("_", ":")}="{value}"' for name, value in values.items()]
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f"<rdf:Description {' '.join(attributes)}/></rdf:RDF></x:xmpmeta>"
    )


def add_segment(path, body):
    """Put an APP1 segment into a JPEG and leave its pixels, as a tagging program does."""
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xe1" + (len(body) + 2).to_bytes(2) + body + data[2:])


def rate(path, stars):
    add_segment(path, b"http://ns.adobe.com/xap/1.0/\0" + xmp(xmp_Rating=stars).encode())


def exif(taken):
    tags = Image.Exif()
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}"}
    return tags.tobytes()


def set_time(path, year):
    os.utime(path, (datetime(year, 3, 4, 12).timestamp(),) * 2)


@pytest.fixture
def years(library, root):
    def by_name():
        photos = (match.photo for match in library.newest(1000))
        return {os.path.relpath(photo.path, root): photo.taken.year for photo in photos}

    return by_name


def test_each_source_of_a_date_reaches_the_filters(library, root, put):
    expected = {
        "exif.jpg": (date(2001, 5, 6), "EXIF"),
        "scan.jpg": (date(1987, 8, 15), "sidecar"),
        "export.jpg": (date(2003, 5, 6), "Takeout"),
        "IMG-20040506-WA0001.jpg": (date(2004, 5, 6), "file name"),
        "2005/2005-12 Xmas/tree.jpg": (date(2005, 12, 1), "folder name"),
        "slide.jpg": (date(1965, 3, 4), "file time"),
    }
    put(*expected)
    add_segment(root / "exif.jpg", exif(datetime(2001, 5, 6, 12)))
    (root / "scan.xmp").write_text(xmp(exif_DateTimeOriginal="1987-08-15T12:00:00"))
    takeout = {"photoTakenTime": {"timestamp": f"{datetime(2003, 5, 6, 12).timestamp():.0f}"}}
    (root / "export.jpg.supplemental-metadata.json").write_text(json.dumps(takeout))
    set_time(root / "slide.jpg", 1965)
    library.index(root)
    for name, (day, source) in expected.items():
        (match,) = library.newest(filters=Filters(since=day, until=day))
        assert (match.path, match.photo.date_source) == (root / name, source)


def test_a_sidecar_is_followed_without_labelling(library, root, put):
    def details():
        photo = library.photo(root / "a.jpg")
        return photo.taken.year, photo.rating, photo.place

    put("a.jpg", "b.jpg")
    set_time(root / "a.jpg", 2012)
    library.index(root)
    siena = {"exif_GPSLatitude": "43,19.08N", "exif_GPSLongitude": "11,19.86E"}
    for year, stars in (1987, 3), (1988, 5):
        text = xmp(exif_DateTimeOriginal=f"{year}-08-15T12:00:00", xmp_Rating=stars, **siena)
        (root / "a.jpg.xmp").write_text(text)
        assert library.index() == IndexReport(updated=1, unchanged=1)
        assert details() == (year, stars, "Siena, Tuscany, Italy")
        assert library.index() == IndexReport(unchanged=2)
    (root / "a.jpg.xmp").unlink()
    assert library.index() == IndexReport(updated=1, unchanged=1)
    assert details() == (2012, None, None)


def test_a_sidecar_that_turns_one_copy_makes_it_another_photo(library, root, put):
    def widths():
        return [library.photo(root / name).width for name in ("a.jpg", "copy.jpg")]

    put("a.jpg")
    shutil.copy(root / "a.jpg", root / "copy.jpg")
    (sidecar := root / "a.jpg.xmp").write_text(xmp(tiff_Orientation=1))
    assert library.index(root) == IndexReport(recognised=2)
    sidecar.write_text(xmp(tiff_Orientation=6))
    assert library.index() == IndexReport(labelled=1, unchanged=1)
    assert widths() == [64, 96]
    sidecar.write_text(xmp(tiff_Orientation=6, xmp_Rating=2))
    assert library.index() == IndexReport(updated=1, unchanged=1)
    sidecar.unlink()
    library.index()
    assert widths() == [96, 96]


def test_a_date_that_is_corrected_in_the_file_or_its_path_is_picked_up(library, root, put, years):
    put("a.jpg", "b.jpg", "2001-05 Trip/c.jpg", "d.jpg")
    set_time(root / "d.jpg", 2001)
    library.index(root)
    add_segment(root / "a.jpg", exif(datetime(1999, 1, 2, 3)))
    (root / "b.jpg").rename(root / "2002-03-04.jpg")
    (root / "2001-05 Trip").rename(root / "2003-05 Trip")
    set_time(root / "d.jpg", 2004)
    library.index()
    expected = {"a.jpg": 1999, "2002-03-04.jpg": 2002, "2003-05 Trip/c.jpg": 2003, "d.jpg": 2004}
    assert years() == expected


def test_undated_copies_keep_their_own_times(library, root, put, years):
    put("b.jpg")
    for name, year in ("a.jpg", 2020), ("c.jpg", 2008), ("b.jpg", 2014):
        if name != "b.jpg":
            shutil.copy(root / "b.jpg", root / name)
        set_time(root / name, year)
    library.index(root)
    assert years() == {"a.jpg": 2020, "b.jpg": 2014, "c.jpg": 2008}


@pytest.mark.parametrize("name", ["old/a.jpg", "new/a.jpg", "new/renamed.jpg"])
def test_a_rated_undated_photo_keeps_its_date_and_finds(library, root, put, years, name):
    put("old/a.jpg")
    set_time(root / "old/a.jpg", 2012)
    library.index(root)
    library.remember(sketch := parse_layout("sky / water"), library.photo(root / "old/a.jpg"))
    rate(root / "old/a.jpg", 4)
    os.renames(root / "old/a.jpg", root / name)
    library.index()
    (match,) = library.search(sketch)
    assert (match.remembered, match.photo.rating, years()) == (True, 4, {name: 2012})
    os.renames(root / name, root / "last/z.jpg")
    library.index()
    assert years() == {"last/z.jpg": 2012}


def test_photos_that_are_rated_and_filed_leave_nothing_offline(library, root, put, found):
    put("a.jpg", "Inbox/b.jpg", "Inbox/c.jpg")
    library.index(root)
    for name in "b.jpg", "c.jpg":
        rate(root / "Inbox" / name, 3)
        (root / "Inbox" / name).rename(root / name)
    library.index()
    assert found() == ["a.jpg", "b.jpg", "c.jpg"]


@pytest.mark.parametrize("folder", ["undated", "2012", "2024-03-01 backup"])
@pytest.mark.parametrize("stamps_exif", [False, True])
def test_rating_changes_no_guessed_date(library, root, put, folder, stamps_exif):
    put(path := root / folder / "a.jpg")
    set_time(path, 2012)
    library.index(root)
    for stars in 3, 4:
        rate(path, stars)
        if stamps_exif:  # as Lightroom does
            (tags := Image.Exif())[ExifTags.Base.DateTime] = f"{datetime.now():%Y:%m:%d %H:%M:%S}"
            add_segment(path, tags.tobytes())
        library.index()
        assert library.photo(path).taken == datetime(2012, 3, 4, 12)
    path.rename(path := path.with_name("b.jpg"))
    library.index()
    photo = library.photo(path)
    assert (photo.taken, photo.date_source) == (datetime(2012, 3, 4, 12), "file time")
    os.renames(path, path := root / "1987 Wedding/b.jpg")
    library.index()
    assert library.photo(path).taken.year == 1987


@pytest.fixture
def shoot(root):
    """Write a RAW file or a JPEG that was taken in some year."""

    def write(name, year):
        scene = Image.new("RGB", (600, 400), (year % 256, len(name), 200))
        scene.save(jpeg := BytesIO(), "JPEG", exif=exif(taken := datetime(year, 4, 2, 12)))
        if name.endswith(".jpg"):
            (root / name).write_bytes(jpeg.getvalue())
        else:
            write_dng(root / name, scene, scene, taken=f"{taken:%Y:%m:%d %H:%M:%S}")

    return write


def test_a_raw_file_hides_only_behind_the_same_shot(library, root, shoot, years):
    pixel = "PXL_20240301_120000123.RAW-0"
    files = {"a.dng": 2016, "a.jpg": 2021, "b.dng": 2018, "b.jpg": 2018}
    files |= {f"{pixel}2.ORIGINAL.dng": 2024, f"{pixel}1.COVER.jpg": 2024}
    for name, year in files.items():
        shoot(name, year)
    library.index(root, jobs=1)
    assert years().keys() == {"a.dng", "a.jpg", "b.jpg", f"{pixel}1.COVER.jpg"}
    stages = set()
    assert library.index(on_progress=lambda p: stages.add(p.stage)) == IndexReport(unchanged=4)
    assert (stages, library.status().paired) == ({"scanning"}, 2)
    shoot("a.jpg", 2016)
    shoot("b.jpg", 2022)
    library.index(jobs=1)
    assert years() == {"a.jpg": 2016, "b.dng": 2018, "b.jpg": 2022, f"{pixel}1.COVER.jpg": 2024}
