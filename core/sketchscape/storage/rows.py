"""Getting values out of SQLite quickly, and with the types that they were stored with."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from sketchscape.grids import Ints
from sketchscape.storage.packing import checked, unpacking

Parameters: TypeAlias = Sequence[object] | Mapping[str, object]
_T = TypeVar("_T")


@unpacking()
def value(db: sqlite3.Connection, query: str, kind: type[_T], parameters: Parameters = ()) -> _T:
    """The one value that a query gives."""
    (found,) = db.execute(query, parameters).fetchone()
    return checked(found, kind)


def by_id(db: sqlite3.Connection, table: str, columns: str, ids: Ints) -> list[Any]:
    """One row for each id, in order. A photo that has just been deleted gives a row of None."""
    return db.execute(
        f"SELECT {columns} FROM json_each(?) AS wanted"
        f" LEFT JOIN {table} ON {table}.rowid = wanted.value",
        [json.dumps(ids.tolist())],
    ).fetchall()


@unpacking()
def integers(db: sqlite3.Connection, query: str, parameters: Parameters = ()) -> Ints:
    """The one column of integers that a query gives, in any order."""
    # One string crosses into Python several times sooner than a row for each number.
    whole = f"WITH found (number) AS ({query}) SELECT ifnull(group_concat(number), '') FROM found"
    return np.fromstring(value(db, whole, str, parameters), np.int64, sep=",")
