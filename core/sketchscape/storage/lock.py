"""Letting one process at a time index a library."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from sketchscape.storage.database import Database

_TRY_SECONDS = 0.1


@contextmanager
def exclusive_index_lock(database: Database, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait for the lock, calling `on_wait` ten times a second meanwhile.

    The lock is a transaction on an empty SQLite file: it holds between threads and on NFS, and it
    ends with its process however that dies.
    """
    with database.reading():  # Refuse what is no library before adding a file to it.
        database.create()
        path = database.folder / "index.lock"
        lock = sqlite3.connect(path, timeout=_TRY_SECONDS, isolation_level=None)
    with closing(lock):
        with database.explaining_errors():
            while not _acquire(lock):
                on_wait()
        yield


def _acquire(lock: sqlite3.Connection) -> bool:
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
