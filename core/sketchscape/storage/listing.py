"""From photo ids to the files that a user knows them by, and back."""

import json
import os
import sqlite3
from pathlib import Path

import numpy as np

from sketchscape.grids import Ints
from sketchscape.results import Photo
from sketchscape.storage.packing import unpack_time

_PHOTOS = """
    SELECT photo, directory, name, width, height, size, taken, offline
    FROM listed JOIN photos ON photos.id = listed.photo
"""
_BELOW = "(directory = :folder OR (directory >= :first AND directory < :last))"


def files_of(
    db: sqlite3.Connection, ids: Ints, folder: Path | None = None
) -> dict[int, list[Photo]]:
    """Each photo's files, those that can be reached first and then by path."""
    rows = db.execute(
        f"{_PHOTOS} WHERE photo IN (SELECT value FROM json_each(:ids))"
        f" AND (:folder IS NULL OR {_BELOW}) ORDER BY offline, directory, name",
        {"ids": json.dumps(ids.tolist()), **_bounds(folder)},
    )
    files: dict[int, list[Photo]] = {}
    for photo in map(_photo, rows):
        files.setdefault(photo.id, []).append(photo)
    return files


def photo_at(db: sqlite3.Connection, path: Path) -> Photo | None:
    """The photo that was indexed under this path, whether or not the file is there now."""
    for directory in (path.parent.resolve(), path.parent.absolute()):
        place = os.fsencode(directory), os.fsencode(path.name)
        if row := db.execute(f"{_PHOTOS} WHERE directory = ? AND name = ?", place).fetchone():
            return _photo(row)
    return None


def ids_below(db: sqlite3.Connection, folder: Path) -> Ints:
    """The photos with a file in or below a folder."""
    return _ids(db, f"listed WHERE {_BELOW}", _bounds(folder))


def unlisted_ids(db: sqlite3.Connection) -> Ints:
    return _ids(db, "unlisted", {})


def count_files(db: sqlite3.Connection) -> int:
    count: int = db.execute("SELECT count(*) FROM files").fetchone()[0]
    return count


def has_files(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM files").fetchone() is not None


def _ids(db: sqlite3.Connection, source: str, parameters: dict[str, bytes | None]) -> Ints:
    # One string crosses into Python several times sooner than a row for each photo.
    (listing,) = db.execute(f"SELECT json_group_array(photo) FROM {source}", parameters).fetchone()
    return np.array(json.loads(listing), np.int64)


def _bounds(folder: Path | None) -> dict[str, bytes | None]:
    if folder is None:
        return dict.fromkeys(("folder", "first", "last"))
    path = os.fsencode(folder.expanduser().resolve())
    first = os.path.join(path, b"")
    return {"folder": path, "first": first, "last": first[:-1] + bytes([first[-1] + 1])}


def _photo(row: tuple[int, bytes, bytes, int, int, int, int, int]) -> Photo:
    photo, directory, name, width, height, size, taken, offline = row
    path = Path(os.fsdecode(os.path.join(directory, name)))
    return Photo(photo, path, width, height, size, unpack_time(taken), bool(offline))
