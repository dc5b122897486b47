"""The tables of what the user keeps out of the library."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from sketchscape.storage import packing


class HiddenDirectory(NamedTuple):
    """A removed or excluded directory, or a photo that an exclude names."""

    path: bytes
    folder: bytes
    inode: int | None
    photos: int
    is_settled: bool
    sample: list[tuple[int, int]]
    """For some photos, a hash of the directory's entry that leads to it and one of the file."""


_COLUMNS = ", ".join(HiddenDirectory._fields)


@packing.unpacking()
def load_patterns(db: sqlite3.Connection) -> dict[bytes, list[str]]:
    """The globs of each folder that has any, whether or not it is still indexed."""
    rows = db.execute("SELECT folder, patterns FROM excludes ORDER BY folder")
    return {folder: json.loads(patterns) for folder, patterns in rows}


def add_patterns(db: sqlite3.Connection, folder: bytes, patterns: Iterable[str]) -> None:
    if merged := list(dict.fromkeys([*load_patterns(db).get(folder, []), *patterns])):
        db.execute("REPLACE INTO excludes VALUES (?, ?)", (folder, json.dumps(merged)))


def clear(db: sqlite3.Connection, folder: bytes) -> None:
    for table in ("excludes", "hidden_directories"):
        db.execute(f"DELETE FROM {table} WHERE folder = ?", [folder])


@packing.unpacking()
def load_hidden(db: sqlite3.Connection) -> list[HiddenDirectory]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM hidden_directories")
    return [
        HiddenDirectory._make([*columns, [(entry, file) for entry, file in json.loads(sample)]])
        for *columns, sample in rows
    ]


def put_hidden(db: sqlite3.Connection, hidden: HiddenDirectory) -> None:
    values = (*hidden[:-1], json.dumps(hidden.sample))
    db.execute(f"REPLACE INTO hidden_directories ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", values)


def settle_hidden(db: sqlite3.Connection, folders: Iterable[bytes]) -> None:
    update = "UPDATE hidden_directories SET is_settled = 1 WHERE folder = ? AND NOT is_settled"
    db.executemany(update, ([folder] for folder in folders))


def delete_hidden(db: sqlite3.Connection, path: bytes) -> None:
    db.execute("DELETE FROM hidden_directories WHERE path = ?", [path])
