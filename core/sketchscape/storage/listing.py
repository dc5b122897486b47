"""From photo ids to the files that a user knows them by, and back."""

import json
import os
import sqlite3
from pathlib import Path
from typing import Any

from sketchscape.grids import Ints
from sketchscape.results import Photo
from sketchscape.storage import folders, paths, rows
from sketchscape.storage.packing import checked, unpack_time, unpacking

COLUMNS = """
    photo, path, name, width, height, size, taken, offline, fingerprint, picture_key,
    date_source, camera, rating, keywords, place
"""
"""What `to_photo` takes, from files with `JOINS`."""
JOINS = """
    CROSS JOIN directories ON directories.id = files.directory
    CROSS JOIN photos ON photos.id = files.photo
"""


@unpacking()
def to_photo(row: tuple[Any, ...]) -> Photo:
    photo, directory, name, width, height, size, taken, offline, fingerprint, key, *details = row
    date_source, camera, rating, keywords, place = details
    return Photo(
        id=photo,
        path=Path(os.fsdecode(os.path.join(directory, name))),
        width=checked(width, int),
        height=checked(height, int),
        file_size=checked(size, int),
        taken=unpack_time(taken),
        offline=bool(offline),
        fingerprint=checked(fingerprint, bytes),
        picture_key=checked(key, bytes),
        date_source=checked(date_source, str),
        camera=camera and checked(camera, str),
        rating=rating and checked(rating, int),
        keywords=tuple(keywords.split("\n")) if keywords else (),
        place=place and checked(place, str),
    )


def files_of(db: sqlite3.Connection, ids: Ints) -> dict[int, list[Photo]]:
    """Each photo's files, those that can be reached first and then by path."""
    found = db.execute(
        f"SELECT {COLUMNS} FROM files {JOINS} WHERE photo IN (SELECT value FROM json_each(?))"
        " ORDER BY offline, path, name",
        [json.dumps(ids.tolist())],
    )
    files: dict[int, list[Photo]] = {}
    for photo in map(to_photo, found.fetchall()):
        files.setdefault(photo.id, []).append(photo)
    return files


def photo_at(db: sqlite3.Connection, path: Path, *, if_unchanged: bool = False) -> Photo | None:
    """The photo that was indexed under this path. A file that is not there counts as unchanged."""
    row = db.execute(
        f"SELECT stamp, {COLUMNS} FROM files {JOINS}"
        " WHERE directory = (SELECT id FROM directories WHERE path = ?) AND name = ?",
        (paths.known_name(db, path.parent), os.fsencode(path.name)),
    ).fetchone()
    if row is None:  # It may be a link, from elsewhere, to a file that was indexed.
        target = Path(os.path.realpath(path))
        is_link = os.path.islink(path) and not os.path.islink(target)
        return photo_at(db, target, if_unchanged=if_unchanged) if is_link else None
    stamp, photo = row[0], to_photo(row[1:])
    if if_unchanged and os.path.exists(photo.path):
        return photo if stamp == folders.stamp_of(photo.path.stat()) else None
    return photo


def count_files(db: sqlite3.Connection) -> int:
    return rows.value(db, "SELECT count(*) FROM files", int)


def count_offline(db: sqlite3.Connection) -> int:
    return rows.value(db, "SELECT count(*) FROM files WHERE offline", int)


def has_files(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM files").fetchone() is not None


def labeller_of(db: sqlite3.Connection) -> str | None:
    """None until the first photo."""
    return rows.value(db, "SELECT ifnull(labeller, '') FROM state", str) or None


def set_labeller(db: sqlite3.Connection, name: str) -> None:
    db.execute("UPDATE state SET labeller = ?", [name])
