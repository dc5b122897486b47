"""A second copy of each photo's packed probabilities, from which a shortlist is read sooner.

In the database, a photo's row takes about three scattered reads, each of which waits for the one
before. Here its place is known, so the disk is asked for a whole batch at once. That matters while
the file cache is cold. The database still serves whatever these files lack or hold out of date.
"""

import os
import sqlite3
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np
import xxhash

from sketchscape.grids import Floats, Ints, batches
from sketchscape.storage import packing, photos
from sketchscape.storage.database import Database
from sketchscape.storage.derived import BLOCK, FOLDER, SPAN, load_checksums
from sketchscape.storage.segments import check_seal, sealed_write

_SUFFIX = ".planes"
# A file starts with this, for one span of ids. The planes follow, from `starts[0]` on.
_HEADER = np.dtype(
    [("checksums", "<i8", SPAN // BLOCK), ("present", "<u4", SPAN), ("starts", "<u4", SPAN + 1)]
)


class ProbabilityFiles:
    """Any thread may use it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / FOLDER / "probabilities-1"
        self._lock = threading.Lock()
        self._files: dict[Path, _File] = {}
        self._by_block: list[_File | None] = []

    def refresh(self) -> None:
        """Find which parts of the files still agree with the database. Call it after any change."""
        with self._database.reading() as db:
            checksums = load_checksums(db)
        files: dict[Path, _File] = {}
        by_block: list[_File | None] = [None] * checksums.size
        for path in self._folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError, ValueError, IndexError):
                file = files[path] = self._files.get(path) or _File(path)
                for block in np.flatnonzero(file.checksums == checksums[file.span]).tolist():
                    by_block[file.span * SPAN // BLOCK + block] = file
        self._files, self._by_block = files, by_block

    def load(self, ids: Ints) -> Floats:
        """Give (photos, labels, 16, 16), as `photos.load_probabilities` does."""
        by_block = self._by_block
        places = [
            (by_block[photo // BLOCK] if photo // BLOCK < len(by_block) else None, photo % SPAN)
            for photo in ids.tolist()
        ]
        with self._database.reading() as db:
            for file, index in places:
                if file:
                    file.read_ahead(index)
            lacking = ids[[file is None for file, _ in places]]
            others = iter(photos.load_packed_probabilities(db, lacking))
            with self._lock:
                rows = [file.read(index) if file else next(others) for file, index in places]
            return packing.unpack_probabilities(rows)

    def save(self) -> None:
        """Write a file for each span that has changed, and delete the outdated ones."""
        self.refresh()
        current = set()
        with self._database.reading() as db:
            for span, checksums in enumerate(load_checksums(db)):
                # A new name each time, since Windows cannot replace a file that is open.
                path = self._folder / f"{span}.{xxhash.xxh3_64_hexdigest(checksums.data)}{_SUFFIX}"
                current.add(path)
                if checksums.any() and path not in self._files:
                    with suppress(OSError):  # A full disk only makes a cold start slower.
                        _write(db, path, span, checksums)
        self._files, self._by_block = {}, []  # This closes them.
        for path in set(self._folder.glob(f"*{_SUFFIX}")) - current:
            with suppress(OSError):
                path.unlink()
        self.refresh()


class _File:
    def __init__(self, path: Path) -> None:
        self._file = path.open("rb", buffering=0)
        weakref.finalize(self, self._file.close)
        check_seal(self._file)
        if sys.platform == "linux":
            os.posix_fadvise(self._file.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        (header,) = np.frombuffer(self._file.read(_HEADER.itemsize), _HEADER)
        self.span = int(path.name.partition(".")[0])
        self.checksums = header["checksums"]
        self._present, self._starts = header["present"].data, header["starts"].data

    def read_ahead(self, index: int) -> None:
        start, stop = self._starts[index], self._starts[index + 1]
        if sys.platform == "linux" and stop > start:
            os.posix_fadvise(self._file.fileno(), start, stop - start, os.POSIX_FADV_WILLNEED)

    def read(self, index: int) -> tuple[int, bytes]:
        start = self._file.seek(self._starts[index])
        return self._present[index], self._file.read(self._starts[index + 1] - start)


def _write(db: sqlite3.Connection, path: Path, span: int, checksums: Ints) -> None:
    """The checksums were read first, so a block that changes meanwhile counts as out of date."""
    present, starts = [], [_HEADER.itemsize]
    with sealed_write(path) as file:
        file.seek(_HEADER.itemsize)
        for ids in batches(np.arange(SPAN) + span * SPAN, BLOCK):
            for flags, planes in photos.load_packed_probabilities(db, ids):
                present.append(packing.checked(flags, int) & 0xFFFFFFFF)
                starts.append(starts[-1] + file.write(packing.checked(planes, bytes)))
        file.seek(0)
        file.write(np.array((checksums, present, starts), _HEADER).tobytes())
