"""Arrays that are derived from the database for speed, and rebuilt whenever they are in doubt.

Photos never change, so each span of ids gets one memory-mapped file, which only ever grows.
Photos are the last axis, so a search reads just the rows that it needs.
"""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sketchscape.grids import Ints, batches
from sketchscape.storage import photos
from sketchscape.storage.database import Database

Segment: TypeAlias = Mapping[str, NDArray[Any]]
"""Named arrays over some photos, whose rising ids are under "id"."""
Builder: TypeAlias = Callable[[sqlite3.Connection, Ints], Segment]

SPAN = 16384
_FOLDER = "derived"
_BATCH = 256
_MOST_UNSAVED = 1024
# Each file is given this time, so that any later write to it shows without reading it.
_SEAL_NS = 10**18


class DerivedArrays:
    """What `build` gives for every photo. The name must change whenever its results would."""

    def __init__(self, database: Database, name: str, build: Builder) -> None:
        self._database = database
        self._build = build
        self._folder = database.folder / _FOLDER / name
        self._saved: dict[int, Segment] = {}
        self._unsaved: dict[int, Segment] = {}

    def refresh(self, *, save: bool = False) -> list[Segment]:
        """Catch up with the database. A few new photos stay in memory, unless `save` is set.

        The segments may still hold photos that have since been deleted.
        """
        with self._database.reading() as db:
            (last_id,) = db.execute("SELECT ifnull(max(id), -1) FROM photos").fetchone()
            spans = range(last_id // SPAN + 1)
            return [segment for span in spans for segment in self._refresh_span(db, span, save)]

    def _refresh_span(self, db: sqlite3.Connection, span: int, save: bool) -> list[Segment]:
        path = self._folder / f"{span}.npy"
        if span not in self._saved and (loaded := _load(db, path, span * SPAN)):
            self._saved[span] = loaded
            self._unsaved.pop(span, None)
        saved = [self._saved[span]] if span in self._saved else []
        unsaved = [self._unsaved[span]] if span in self._unsaved else []
        known = max((int(part["id"][-1]) for part in saved + unsaved), default=span * SPAN - 1)
        new = db.execute(
            "SELECT id, token FROM photos WHERE id > ? AND id < ?", (known, (span + 1) * SPAN)
        ).fetchall()
        if new:
            unsaved = [_joined(_count(unsaved) + len(new), unsaved, self._batches(db, new))]
            self._unsaved[span] = unsaved[0]
        if unsaved and (save or _count(unsaved) > _MOST_UNSAVED):
            with suppress(OSError):  # a full or read-only disk only makes the next start slower
                _save(
                    path, _joined(_count(saved + unsaved), saved + unsaved) if saved else unsaved[0]
                )
                self._saved[span] = _mapped(path)
                del self._unsaved[span]
                return self._refresh_span(db, span, save=False)
        return saved + unsaved

    def _batches(self, db: sqlite3.Connection, rows: list[tuple[int, int]]) -> Iterator[Segment]:
        for batch in batches(np.array(rows, np.int64), _BATCH):
            ids, tokens = batch.T
            yield {"id": ids, "token": tokens, **self._build(db, ids)}


def delete_others(database: Database, names: Container[str]) -> None:
    """Delete the arrays that go by any other name, and the drafts that a killed process left."""
    for path in database.folder.glob(f"{_FOLDER}/*/*"):
        with suppress(OSError):
            is_abandoned = path.suffix == ".draft" and time.time() - path.stat().st_mtime > 600
            if is_abandoned or (path.suffix == ".npy" and path.parent.name not in names):
                path.unlink()
                path.parent.rmdir()  # which fails until it is empty


def _count(segments: list[Segment]) -> int:
    return sum(len(segment["id"]) for segment in segments)


def _joined(count: int, *sources: Iterable[Segment]) -> Segment:
    """Concatenate segments of `count` photos in all, holding only one of them at a time."""
    whole: dict[str, NDArray[Any]] = {}
    start = 0
    for part in chain(*sources):
        whole = whole or {
            name: np.empty((*array.shape[:-1], count), array.dtype) for name, array in part.items()
        }
        stop = start + len(part["id"])
        for name, array in part.items():
            whole[name][..., start:stop] = array
        start = stop
    return whole


def _save(path: Path, segment: Segment) -> None:
    """Write one .npy record with a field for each array, so that it appears whole or not at all."""
    fields = [(name, array.dtype.str, array.shape) for name, array in segment.items()]
    path.parent.parent.mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(".draft", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            header = {"descr": fields, "fortran_order": False, "shape": ()}
            np.lib.format.write_array_header_1_0(file, header)
            for array in segment.values():
                file.write(array.data)
            file.flush()
            os.fsync(descriptor)
        os.utime(draft, ns=(_SEAL_NS, _SEAL_NS))
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _mapped(path: Path) -> Segment:
    record = np.asarray(np.load(path, mmap_mode="r"))
    return {name: record[name] for name in record.dtype.names or ()}


def _load(db: sqlite3.Connection, path: Path, first_id: int) -> Segment | None:
    """Map a file, unless it is missing, damaged, or was made from another database."""
    with suppress(OSError, ValueError, EOFError):
        if path.stat().st_mtime_ns == _SEAL_NS:
            segment = _mapped(path)
            ids = segment["id"]
            last = int(ids[-1]), int(segment["token"][-1])
            is_ours = db.execute("SELECT 1 FROM photos WHERE id = ? AND token = ?", last).fetchone()
            # A database that was restored from a backup may have photos where the file has gaps.
            gaps = np.setdiff1d(np.arange(first_id, ids[-1]), ids, assume_unique=True)
            if is_ours and not any(
                found for (found,) in photos.select(db, "photos", "photos.id", gaps)
            ):
                return segment
    return None
