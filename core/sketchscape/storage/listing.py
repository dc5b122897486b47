"""From photo ids to the files that a user knows them by, and back."""

import json
import os
import sqlite3
from pathlib import Path

import numpy as np

from sketchscape.grids import Ints
from sketchscape.results import Photo
from sketchscape.storage import folders, places
from sketchscape.storage.packing import unpack_time

_PHOTOS = """
    SELECT photo, directory, name, width, height, size, taken, offline, fingerprint
    FROM listed JOIN photos ON photos.id = listed.photo
"""
_BELOW = places.BELOW.format(column="directory")


def files_of(
    db: sqlite3.Connection, ids: Ints, folder: Path | None = None
) -> dict[int, list[Photo]]:
    """Each photo's files, those that can be reached first and then by path."""
    rows = db.execute(
        f"{_PHOTOS} WHERE photo IN (SELECT value FROM json_each(:ids))"
        f" AND {_BELOW if folder else 'TRUE'} ORDER BY offline, directory, name",
        {"ids": json.dumps(ids.tolist()), **(_bounds(db, folder) if folder else {})},
    )
    files: dict[int, list[Photo]] = {}
    for photo in map(_photo, rows):
        files.setdefault(photo.id, []).append(photo)
    return files


def photo_at(db: sqlite3.Connection, path: Path, *, if_unchanged: bool = False) -> Photo | None:
    """The photo that was indexed under this path. A file that is not there counts as unchanged."""
    place = places.known_name(db, path.parent), os.fsencode(path.name)
    row = db.execute(f"{_PHOTOS} WHERE directory = ? AND name = ?", place).fetchone()
    if row is None:  # It may be a link, from elsewhere, to a file that was indexed.
        target = Path(os.path.realpath(path))
        is_link = os.path.islink(path) and not os.path.islink(target)
        return photo_at(db, target, if_unchanged=if_unchanged) if is_link else None
    photo = _photo(row)
    if if_unchanged and os.path.exists(photo.path):
        is_same = folders.stored_stamp(db, row[1:3]) == folders.stamp_of(photo.path.stat())
        return photo if is_same else None
    return photo


def ids_below(db: sqlite3.Connection, folder: Path) -> Ints:
    """The photos with a file in or below a folder."""
    return _ids(db, f"listed WHERE {_BELOW}", _bounds(db, folder))


def unlisted_ids(db: sqlite3.Connection) -> Ints:
    return _ids(db, "unlisted", {})


def count_files(db: sqlite3.Connection) -> int:
    count: int = db.execute("SELECT count(*) FROM files").fetchone()[0]
    return count


def has_files(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM files").fetchone() is not None


def labeller_of(db: sqlite3.Connection) -> str | None:
    """None until the first photo."""
    labeller: str | None = db.execute("SELECT labeller FROM state").fetchone()[0]
    return labeller


def _ids(db: sqlite3.Connection, source: str, parameters: dict[str, bytes]) -> Ints:
    # One string crosses into Python several times sooner than a row for each photo.
    (listing,) = db.execute(f"SELECT json_group_array(photo) FROM {source}", parameters).fetchone()
    return np.array(json.loads(listing), np.int64)


def _bounds(db: sqlite3.Connection, folder: Path) -> dict[str, bytes]:
    return places.bounds(places.known_name(db, folder) or places.real_path(folder))


def _photo(row: tuple[int, bytes, bytes, int, int, int, int, int, bytes]) -> Photo:
    photo, directory, name, width, height, size, taken, offline, fingerprint = row
    path = Path(os.fsdecode(os.path.join(directory, name)))
    return Photo(photo, path, width, height, size, unpack_time(taken), bool(offline), fingerprint)
