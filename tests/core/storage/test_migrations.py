"""Opening a library that the first release wrote."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sketchscape import Filters, Library, LibraryError, Query, parse_layout
from sketchscape.storage import migrations, text_index
from sketchscape.storage.migrations import FORMAT_VERSION

LAKE = parse_layout("sky / mountain / water")
KEPT = {
    "photos": "id, token, fingerprint, model, width, height",
    "files": "directory, name, size, stamp, inode, photo, offline",
    "directories": "id, path, anchor",
    "folders": "path",
    "problems": "path, cause",
    "finds": "id, fingerprint, outline, labels, colours",
    "taught_labels": "code, glyph, name, colour, model, head",
    "lessons": "label, fingerprint, shows, strokes, jpeg, model, features",
    "sqlite_sequence": "*",
} | dict.fromkeys(
    ["corrections", "unlisted", "probabilities", "maps", "thumbnails", "features"], "*"
)


def ask(folder, query):
    with closing(sqlite3.connect(folder / "library.db")) as db:
        return db.execute(query).fetchall()


def stored(folder):
    return {table: set(ask(folder, f"SELECT {KEPT[table]} FROM {table}")) for table in KEPT}


def version(folder):
    return ask(folder, "PRAGMA user_version")[0][0]


def check_whole(library):
    best = library.search(LAKE)[0]
    assert (best.path.name, best.remembered) == ("lake-sherburne.jpg", True)
    assert library.search(parse_layout("mill", library.vocabulary))[0].path.name == "windmill-1.jpg"
    assert [(one.label.name, one.photos, one.strokes) for one in library.taught()] == [
        ("mill", 4, 1),
        ("pony", 1, 1),
    ]
    (camels,) = library.search(Query(filters=Filters(match="2019 cam")))
    assert library.corrections(camels.photo)[-1, 0] == library.vocabulary.named("snow").code
    assert library.thumbnail(camels.photo).size == (128, 72)
    assert (camels.photo.taken.year, camels.photo.date_source) == (2027, "file time")
    assert library.count(Filters(orientation="landscape")) == len(library) - 1 == 7
    status = library.status()
    assert status.offline == 2
    assert "exports" in status.folders[0].excludes


def test_an_upgrade_keeps_everything(format_1):
    before = stored(format_1)
    with Library(format_1) as library:
        check_whole(library)
    assert version(format_1) == FORMAT_VERSION
    assert stored(format_1) == before
    assert ask(format_1, "PRAGMA foreign_key_check") == []


def test_an_upgraded_library_has_the_schema_of_a_new_one(format_1, database, add):
    add("/a.jpg")
    with Library(format_1) as library:
        assert len(library)
    schema = "SELECT type, name, sql FROM sqlite_schema ORDER BY name"
    assert ask(format_1, schema) == ask(database.folder, schema)


def test_an_upgrade_leaves_the_bulky_tables_where_they_are(format_1):
    roots = f"SELECT rootpage, sql FROM sqlite_schema WHERE name IN {migrations._BULKY_TABLES}"
    before = ask(format_1, roots)
    with Library(format_1) as library:
        assert len(library)
    assert ask(format_1, roots) == before


def test_many_can_upgrade_at_once(format_1):
    def count(_):
        with Library(format_1) as library:
            return len(library)

    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(count, range(6))) == {8}


KILLED_MIDWAY = """
import os, signal, sys
from sketchscape import Library
from sketchscape.storage import migrations

def upgrade(db, real=migrations.upgrade):
    db.execute("PRAGMA cache_size = 1")  # so that unfinished pages reach the disk
    db.set_trace_callback(lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL))
    real(db)

migrations.upgrade = upgrade
len(Library(sys.argv[1]))
"""


@pytest.mark.parametrize("journal", ["wal", "delete"])
@pytest.mark.parametrize("moment", ["RENAME TO files", "COMMIT"])
def test_an_upgrade_that_is_killed_changes_nothing(format_1, moment, journal):
    before = stored(format_1)
    ask(format_1, f"PRAGMA journal_mode = {journal}")
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, format_1, moment], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert (version(format_1), stored(format_1)) == (1, before)
    with Library(format_1) as library:
        check_whole(library)


@pytest.mark.parametrize("kilobytes", [0, 40])
def test_on_a_full_disk_it_is_searched_as_it_is_and_upgraded_later(format_1, kilobytes):
    resource = pytest.importorskip("resource")
    before, limits = stored(format_1), resource.getrlimit(resource.RLIMIT_FSIZE)
    with Library(format_1) as library:
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes << 10, limits[1]))
        try:
            check_whole(library)
            photo = library.newest(1)[0].photo
            with pytest.raises(LibraryError, match="full"):
                library.basket.add(photo)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (version(format_1), stored(format_1)) == (1, before)
        library.basket.add(photo)
        assert library.basket.photos() == [photo]
        check_whole(library)
    assert version(format_1) == FORMAT_VERSION


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_read_only_library_is_searched_without_a_change(format_1, journal, monkeypatch):
    ask(format_1, f"PRAGMA journal_mode = {journal}")
    path, connect = format_1 / "library.db", sqlite3.connect
    before = path.read_bytes()

    def connect_read_only(target, **options):
        """As SQLite does with a file that it may not write. Permissions would not stop root."""
        if target == path:
            target, options["uri"] = f"{path.as_uri()}?mode=ro", True
        return connect(target, **options)

    monkeypatch.setattr(sqlite3, "connect", connect_read_only)
    with Library(format_1) as library:
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(check_whole, [library] * 3))
        with pytest.raises(LibraryError, match="readonly"):
            library.remember(LAKE, library.newest(1)[0].photo)
    assert path.read_bytes() == before


def test_a_damaged_library_is_not_upgraded(format_1):
    path = format_1 / "library.db"
    damaged = path.read_bytes()[:-30_000] + b"\xee" * 30_000
    path.write_bytes(damaged)
    with Library(format_1) as library, pytest.raises(LibraryError, match="damaged"):
        len(library)
    assert path.read_bytes() == damaged


def test_ctrl_c_during_an_upgrade_is_no_error_and_changes_nothing(format_1, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(text_index, "_indexed", interrupt)
    with Library(format_1) as library, pytest.raises(KeyboardInterrupt):
        len(library)
    assert version(format_1) == 1
