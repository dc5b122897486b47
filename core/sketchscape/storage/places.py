"""From a path as someone typed it to the name that the library has for it."""

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

BELOW = "({column} = :folder OR ({column} >= :first AND {column} < :last))"
"""An SQL condition on a column of paths, whose parameters `bounds` gives."""


def real_path(folder: str | os.PathLike[str]) -> bytes:
    """The one name that an indexed folder has in the library, however it is typed."""
    return os.fsencode(os.path.realpath(os.path.expanduser(folder)))


def bounds(folder: bytes) -> dict[str, bytes]:
    first = os.path.join(folder, b"")
    return {"folder": folder, "first": first, "last": first[:-1] + bytes([first[-1] + 1])}


def known_name(db: sqlite3.Connection, folder: str | os.PathLike[str]) -> bytes | None:
    """The library's name for a folder, if it has anything in or below that."""
    query = " UNION ALL ".join(
        f"SELECT 1 FROM {table} WHERE {BELOW.format(column='path')}"
        for table in ("directories", "folders")
    )
    names = _possible_names(db, folder)
    return next((name for name in names if db.execute(query, bounds(name)).fetchone()), None)


def _possible_names(db: sqlite3.Connection, folder: str | os.PathLike[str]) -> Iterator[bytes]:
    """What is behind a link in an indexed folder goes by the link's name; the rest by its own."""
    real = real_path(folder)
    yield real
    typed = Path(os.path.abspath(os.path.expanduser(folder)))
    for parent in typed.parents:
        yield os.path.join(real_path(parent), bytes(typed.relative_to(parent)))
    for (anchor,) in db.execute("SELECT DISTINCT anchor FROM directories").fetchall():
        target = os.path.realpath(anchor)
        if os.path.commonpath([target, real]) == target:
            yield anchor + real[len(target) :]
