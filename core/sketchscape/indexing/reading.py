"""Turning files into photos, many at once, labelling only content that the library lacks."""

import os
import stat
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from sketchscape.indexing.fingerprints import fingerprint_of
from sketchscape.indexing.pool import Pool
from sketchscape.indexing.survey import Unread
from sketchscape.indexing.worker import Failure, Request
from sketchscape.labelling import Model
from sketchscape.storage.database import Database
from sketchscape.storage.folders import FileKey, FileState
from sketchscape.storage.photos import PhotoRecord

HANG_SECONDS = 60.0
"""How long a decoder may take, and as long again for each 100 MB of the file."""
_PAUSE_SECONDS = 0.1
_AHEAD = 32  # Files in hand for each worker, so that one slow file does not idle the others.
_LAST_SECOND = 2**33


class Outcome(NamedTuple):
    key: FileKey
    anchor: bytes
    state: FileState | None
    result: PhotoRecord | bytes | Failure
    """A new photo, the fingerprint of one that the library has, or why there is none."""


def read_files(
    database: Database, model: Model, unread: Iterable[Unread], jobs: int
) -> Generator[Outcome | None, None, None]:
    """Give each file's outcome, or None after a pause without one. Closing this ends the workers.

    The order is that of the files, so that ids, and with them ties, never depend on timing.
    """
    reader = _Reader(database, model, Pool(model, jobs))
    # Twice as many threads as workers: the disk fetches one file while another is decoded.
    threads = ThreadPoolExecutor(2 * jobs, "indexing")
    submissions = (
        threads.submit(reader.read, (directory, name), anchor)
        for directory, anchor, names in unread
        for name in names
    )
    try:
        in_hand: deque[Future[Outcome]] = deque(islice(submissions, _AHEAD * jobs))
        while in_hand:
            if wait([in_hand[0]], _PAUSE_SECONDS).done:
                in_hand.extend(islice(submissions, 1))
                yield in_hand.popleft().result()
            else:
                yield None
    finally:
        reader.pool.stop()
        threads.shutdown(cancel_futures=True)
        reader.pool.close()


class _Reader(NamedTuple):
    database: Database
    model: Model
    pool: Pool

    def read(self, key: FileKey, anchor: bytes) -> Outcome:
        path = os.path.join(*key)
        try:
            status = os.stat(path)
            state = FileState.of(status)
            if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
                return Outcome(key, anchor, state, Failure("not a regular file", lasting=True))
            result = self._untouched(key[1], state) or self._by_content(path, status)
            after = os.stat(path)  # Not by its stamp: fetching from a cloud drive changes that.
            if (after.st_size, after.st_mtime_ns) != (status.st_size, status.st_mtime_ns):
                result = Failure("changed while it was being read")
        except OSError as error:
            return Outcome(key, anchor, None, Failure(error.strerror or str(error)))
        return Outcome(key, anchor, state, result)

    def _untouched(self, name: bytes, state: FileState) -> bytes | None:
        """Know a file whose folder was renamed, without reading it."""
        return self._find(
            "id IN (SELECT photo FROM files WHERE (name, size, stamp, inode) = (?, ?, ?, ?))",
            name,
            *state,
        )

    def _by_content(self, path: bytes, status: os.stat_result) -> PhotoRecord | bytes | Failure:
        fingerprint = fingerprint_of(path, lambda: self.pool.stopped)
        modified = datetime.fromtimestamp(min(max(status.st_mtime, 0), _LAST_SECOND))
        seconds = HANG_SECONDS * (1 + status.st_size / 100e6)
        return self._find("fingerprint = ?", fingerprint) or self.pool.label(
            Request(path, fingerprint, modified, seconds)
        )

    def _find(self, condition: str, *values: object) -> bytes | None:
        with self.database.reading() as db:
            # The plus keeps SQLite from scanning the index of models.
            query = f"SELECT fingerprint FROM photos WHERE +model = ? AND {condition}"
            row = db.execute(query, (self.model.id, *values)).fetchone()
        return row[0] if row else None
