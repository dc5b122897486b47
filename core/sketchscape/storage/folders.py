"""The tables that say where photos are: folders, their files, and what could not be read."""

import json
import os
import sqlite3
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple, TypeAlias

FileKey: TypeAlias = tuple[bytes, bytes]
"""A file's directory and its name."""

OUTDATED = "photo IN (SELECT id FROM photos WHERE model < :model OR model > :model)"
"""A condition on files. Unlike `!=`, it can use the index of models."""

_SEPARATOR = os.fsencode(os.sep)
_IS_FILE = "directory = (SELECT id FROM directories WHERE path = ?) AND name = ?"


class FileState(NamedTuple):
    """What `stat` says of a file."""

    size: int
    stamp: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> "FileState":
        return cls(status.st_size, stamp_of(status), status.st_ino % 2**63)


def stamp_of(status: os.stat_result) -> int:
    """A number that changes with the file, even when an editor puts its old date back."""
    return (status.st_mtime_ns + status.st_ctime_ns + status.st_size) % 2**63


def is_within(path: bytes, folder: bytes) -> bool:
    """Whether a path is the folder or lies below it.

    >>> is_within(b"/a/b", b"/a"), is_within(b"/ab", b"/a"), is_within(b"/a", b"/")
    (True, False, True)
    """
    return path == folder or path.startswith(folder.rstrip(_SEPARATOR) + _SEPARATOR)


def nearest(path: bytes, among: Container[bytes]) -> bytes | None:
    """The first of a path and its parents that is among some paths."""
    while path not in among:
        path, name = os.path.split(path)
        if not name:
            return None
    return path


def known_folders(db: sqlite3.Connection) -> dict[bytes, list[str]]:
    """Each folder with its excludes, parents first."""
    rows = db.execute("SELECT path, excludes FROM folders ORDER BY path")
    return {path: json.loads(excludes) for path, excludes in rows}


def put_folder(db: sqlite3.Connection, path: bytes, excludes: list[str]) -> None:
    db.execute("REPLACE INTO folders VALUES (?, ?)", (path, json.dumps(excludes)))


def anchors(db: sqlite3.Connection) -> dict[bytes, bytes]:
    """Each directory that has files, with its anchor."""
    return dict(db.execute("SELECT path, anchor FROM directories"))


def files_in(db: sqlite3.Connection, directory: bytes) -> Iterator[tuple[bytes, int | None, int]]:
    """The name, stamp and offline flag of each file."""
    return db.execute(
        "SELECT name, stamp, offline FROM files"
        " WHERE directory = (SELECT id FROM directories WHERE path = ?)",
        [directory],
    )


def stored_stamp(db: sqlite3.Connection, key: FileKey) -> int | None:
    row = db.execute(f"SELECT stamp FROM files WHERE {_IS_FILE}", key).fetchone()
    stamp: int | None = row[0] if row else None
    return stamp


def put_file(
    db: sqlite3.Connection, key: FileKey, anchor: bytes, state: FileState, photo: int
) -> None:
    db.execute(
        "INSERT INTO directories (path, anchor) VALUES (?, ?)"
        " ON CONFLICT (path) DO UPDATE SET anchor = excluded.anchor",
        (key[0], anchor),
    )
    (directory,) = db.execute("SELECT id FROM directories WHERE path = ?", key[:1]).fetchone()
    db.execute(
        "INSERT INTO files (directory, name, size, stamp, inode, photo) VALUES (?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (directory, name) DO UPDATE SET (size, stamp, inode, photo, offline) ="
        " (excluded.size, excluded.stamp, excluded.inode, excluded.photo, 0)",
        (directory, key[1], *state, photo),
    )


def set_offline(db: sqlite3.Connection, keys: Iterable[FileKey], offline: bool) -> None:
    db.executemany(f"UPDATE files SET offline = {offline:d} WHERE {_IS_FILE}", keys)


def delete_files(db: sqlite3.Connection, keys: Iterable[FileKey]) -> int:
    """Give the number deleted. Their photos stay, unlisted, so that a move can still find them."""
    return db.executemany(f"DELETE FROM files WHERE {_IS_FILE}", keys).rowcount


def delete_unused(db: sqlite3.Connection, most: int) -> int:
    """Delete up to `most` photos that have no file, and count them. Empty directories go too."""
    db.execute(
        "DELETE FROM directories"
        " WHERE NOT EXISTS (SELECT * FROM files WHERE directory = directories.id)"
    )
    return db.execute(
        "DELETE FROM photos WHERE id IN"
        " (SELECT photo FROM unlisted CROSS JOIN photos ON id = photo LIMIT ?)",
        [most],
    ).rowcount


def has_unused(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM unlisted CROSS JOIN photos ON id = photo").fetchone())


def known_problems(db: sqlite3.Connection) -> dict[bytes, tuple[str, int | None]]:
    """The cause for each path, and the stamp of the file if it is at fault."""
    rows = db.execute("SELECT path, cause, stamp FROM problems ORDER BY path")
    return {path: (cause, stamp) for path, cause, stamp in rows}


def put_problem(db: sqlite3.Connection, path: bytes, cause: str, stamp: int | None) -> None:
    db.execute("REPLACE INTO problems VALUES (?, ?, ?)", (path, cause, stamp))


def delete_problems(db: sqlite3.Connection, paths: Iterable[bytes]) -> None:
    db.executemany("DELETE FROM problems WHERE path = ?", ([path] for path in paths))
