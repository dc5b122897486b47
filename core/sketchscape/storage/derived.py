"""Arrays that are derived from the database for speed, and rebuilt wherever they are in doubt.

Each span of photo ids has one memory-mapped file. Photos are the last axis, so a search reads
just the rows that it needs. A file holds each photo's token, which changes with the photo's data.
The database keeps a checksum of the tokens in each block of ids, so finding what is new, changed
or deleted takes no scan, and works as well after a backup has been restored.
"""

import json
import sqlite3
import sys
import time
from collections.abc import Callable, Container
from contextlib import suppress
from glob import glob
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np

from sketchscape.atomic import DRAFT_SUFFIX
from sketchscape.grids import Ints, Mask, batches
from sketchscape.storage import rows
from sketchscape.storage.database import Database
from sketchscape.storage.packing import unpacking
from sketchscape.storage.segments import MappedSegment, merge, write_segment
from sketchscape.storage.segments import Segment as Segment

Builder: TypeAlias = Callable[[sqlite3.Connection, Ints], Segment]

SPAN = 16384
"""The ids in one file: a multiple of `BLOCK`."""
BLOCK = 256
"""The ids under one checksum. It and `_TOKEN_MASK` are those of the `checksums` table."""
FOLDER = "derived"
_TOKEN_MASK = (1 << 48) - 1
_BATCH = 256
_MOST_UNSAVED = 1024
_DRAFT_SECONDS = 600
_FILES_A_SPAN = 16
"""Each kind of array keeps one open, and two while a new generation takes over."""
_OTHER_FILES = 128


class DerivedArrays:
    """What `build` gives for every photo. The name must change whenever its results would."""

    def __init__(self, database: Database, name: str, build: Builder) -> None:
        self._database = database
        self._build = build
        self._folder = database.folder / FOLDER / name
        self._spans: dict[int, _Span] = {}

    def refresh(self, *, save: bool = False) -> list[Segment]:
        """Catch up with the database. A few changes stay in memory, unless `save` is set.

        The segments may still hold deleted photos, which are all in `unlisted`. A photo that has
        changed may be in two segments, of which the later one counts.
        """
        with self._database.reading() as db:
            checksums = load_checksums(db)
            _allow_open_files(_OTHER_FILES + _FILES_A_SPAN * len(checksums))
            for number, expected in enumerate(checksums):
                if number not in self._spans:
                    self._spans[number] = _Span(self._folder, number)
                self._spans[number].refresh(db, self._build, expected, save)
        spans = (self._spans[number] for number in range(len(checksums)))
        return [segment for span in spans for segment in span.segments]


class _Span:
    """One file's segment, and in memory a second one for what has changed since.

    A file is never replaced, which Windows forbids while it is mapped. Each save writes the next
    generation, and deletes the earlier ones if it can.
    """

    def __init__(self, folder: Path, number: int) -> None:
        self._folder = folder
        self._number = number
        self._first_id = number * SPAN
        self._saved: Segment | None = None
        self._unsaved: Segment | None = None
        self._generation = -1
        self._tokens = np.zeros(SPAN, np.int64)  # By id, from the first. 0 is no photo.

    @property
    def segments(self) -> list[Segment]:
        return [segment for segment in (self._saved, self._unsaved) if segment]

    def refresh(self, db: sqlite3.Connection, build: Builder, checksums: Ints, save: bool) -> None:
        if save or len(self._outdated_blocks(checksums)):
            self._load_latest()  # Another process may have done the work.
        if len(blocks := self._outdated_blocks(checksums)):
            self._catch_up(db, build, blocks)
        unsaved = len(self._unsaved["id"]) if self._unsaved else 0
        has_deleted = save and self._saved and not self._is_current(self._saved).all()
        if has_deleted or unsaved > (0 if save else _MOST_UNSAVED):
            # A full disk, or another process that was first, only makes the next start slower.
            with suppress(OSError):
                self._save()
        if save:
            self._delete_earlier()

    def _outdated_blocks(self, checksums: Ints) -> Ints:
        known = (self._tokens & _TOKEN_MASK).reshape(-1, BLOCK).sum(axis=1)
        return np.flatnonzero(known != checksums)

    def _catch_up(self, db: sqlite3.Connection, build: Builder, blocks: Ints) -> None:
        tokens = self._tokens.copy()
        tokens.reshape(-1, BLOCK)[blocks] = 0
        ids, stored = _tokens_in(db, self._first_id + blocks * BLOCK)
        tokens[ids - self._first_id] = stored
        changed = np.flatnonzero((tokens != self._tokens) & (tokens != 0))
        # The tokens were read first, so a photo that changes meanwhile is built again next time.
        built = (
            {"id": some + self._first_id, "token": tokens[some], **build(db, some + self._first_id)}
            for some in (batches(changed, _BATCH) if len(changed) else ())
        )
        deleted = np.flatnonzero((tokens == 0) & (self._tokens != 0)) + self._first_id
        if _are_unlisted(db, deleted):
            kept = [self._unsaved] if self._unsaved else []
            known = [part["id"] for part in kept]
            ids = np.unique(np.concatenate([*known, changed + self._first_id]))
            self._unsaved = merge(ids, chain(kept, built))
        else:  # The file is another database's, and has photos that searches would not skip.
            ids = np.flatnonzero(tokens) + self._first_id
            self._saved, self._unsaved = None, merge(ids, chain(self.segments, built))
        self._tokens = tokens

    def _is_current(self, segment: Segment) -> Mask:
        is_current: Mask = self._tokens[segment["id"] - self._first_id] == segment["token"]
        return is_current

    def _files(self) -> dict[int, Path]:
        """By generation. The files of format 1, which have none in their names, come first."""
        files = {}
        for name in glob(f"{self._number}.*npy", root_dir=self._folder):
            with suppress(ValueError):
                files[int(Path(name).stem.partition(".")[2] or 0)] = self._folder / name
        return files

    def _load_latest(self) -> None:
        """Map the latest file, unless it is mapped already, or is damaged."""
        with suppress(OSError, ValueError, EOFError, LookupError):
            generation, path = max(self._files().items())
            if generation != self._generation:
                self._adopt(generation, path)

    def _adopt(self, generation: int, path: Path) -> None:
        saved = MappedSegment(path)
        tokens = np.zeros(SPAN, np.int64)
        tokens[saved["id"] - self._first_id] = saved["token"]
        self._generation, self._saved, self._unsaved, self._tokens = generation, saved, None, tokens

    def _save(self) -> None:
        generation = max([self._generation, *self._files()]) + 1
        ids = np.flatnonzero(self._tokens) + self._first_id
        if whole := merge(ids, self.segments):
            path = self._folder / f"{self._number}.{generation}.npy"
            write_segment(path, whole)
            self._adopt(generation, path)
        else:
            self._generation, self._saved, self._unsaved = generation, None, None
        self._delete_earlier()

    def _delete_earlier(self) -> None:
        for generation, path in self._files().items():
            if generation < self._generation:
                with suppress(OSError):
                    path.unlink()


def delete_others(database: Database, names: Container[str]) -> None:
    """Delete the arrays that go by any other name, and the drafts that a killed process left."""
    for path in database.folder.glob(f"{FOLDER}/*/*"):
        with suppress(OSError):
            is_draft = path.suffix == DRAFT_SUFFIX
            is_abandoned = is_draft and time.time() - path.stat().st_mtime > _DRAFT_SECONDS
            if is_abandoned or (path.suffix == ".npy" and path.parent.name not in names):
                path.unlink()
                path.parent.rmdir()  # which fails until it is empty


@unpacking()
def load_checksums(db: sqlite3.Connection) -> Ints:
    """Give (spans, blocks in a span)."""
    query = "SELECT json_group_array(block), json_group_array(total) FROM checksums"
    blocks, totals = _arrays(db.execute(query))
    spans = blocks.max(initial=-1) * BLOCK // SPAN + 1
    checksums = np.zeros((spans, SPAN // BLOCK), np.int64)
    checksums.flat[blocks] = totals
    return checksums


@unpacking()
def _tokens_in(db: sqlite3.Connection, first_ids: Ints) -> Ints:
    """Give the ids and the tokens, (2, photos), in the blocks that start at some ids."""
    query = (
        "SELECT json_group_array(photos.id), json_group_array(token) FROM json_each(?) AS first"
        " CROSS JOIN photos ON photos.id BETWEEN first.value AND first.value + ?"
    )
    return _arrays(db.execute(query, (json.dumps(first_ids.tolist()), BLOCK - 1)))


def _allow_open_files(count: int) -> None:
    """Raise the process's limit if it is lower. On macOS it starts at 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            with suppress(ValueError, OSError):  # The system allows no more.
                resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))


def _are_unlisted(db: sqlite3.Connection, ids: Ints) -> bool:
    return all(photo for (photo,) in rows.by_id(db, "unlisted", "photo", ids))


def _arrays(cursor: sqlite3.Cursor) -> Ints:
    return np.array([json.loads(column) for column in cursor.fetchone()], np.int64)
