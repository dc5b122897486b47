"""Taking files and folders out of a library. Their excludes stay, in case they come back."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable

from sketchscape.errors import LibraryError
from sketchscape.indexing.excludes import literal
from sketchscape.indexing.hidden import as_removed
from sketchscape.indexing.reports import Folder, to_path
from sketchscape.storage import excludes, folders, skipped
from sketchscape.storage.database import Database
from sketchscape.storage.folders import FileKey, StoredFile
from sketchscape.storage.lock import exclusive_index_lock
from sketchscape.storage.paths import known_name, nearest

_BATCH = 500  # Small transactions need little room on a full disk, and Ctrl+C comes between them.


def prune(
    database: Database, *, dry_run: bool = False, on_wait: Callable[[], None] = lambda: None
) -> list[Folder]:
    """Drop the offline photos that are still out of reach, and say how many each folder loses.

    An indexed folder that is not there counts as offline at once, and is forgotten too.
    """
    database.check()
    if dry_run or not database.path.exists():
        return _prunable(database)[1]
    with exclusive_index_lock(database, on_wait):
        keys, losses = _prunable(database)
        drop_files(database, keys)
        for folder in losses:
            if not os.path.isdir(folder.path):
                with database.writing() as db:
                    _forget(db, os.fsencode(folder.path))
    return losses


def _prunable(database: Database) -> tuple[set[FileKey], list[Folder]]:
    with database.reading() as db:
        known = folders.known_folders(db)
        missing = [path for path in known if not os.path.isdir(path)]
        keys = {file.key for path in missing for file in folders.files_below(db, path)}
        keys |= {file.key for file in folders.offline_files(db) if not os.path.exists(file.path)}
    losses = Counter(dict.fromkeys(missing, 0))
    for directory, count in Counter(directory for directory, _ in keys).items():
        losses[nearest(directory, known) or directory] += count
    return keys, [Folder(to_path(path), count, count) for path, count in sorted(losses.items())]


def remove_folder(
    database: Database,
    folder: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    on_wait: Callable[[], None] = lambda: None,
) -> Folder:
    """Take a folder and all below it out of the library, and say how many photos that is.

    If it lies inside an indexed folder it becomes an exclude there, so that it stays out.
    """
    database.check()
    path, files = _removable(database, folder)
    if not dry_run:
        with exclusive_index_lock(database, on_wait):
            path, files = _removable(database, folder)
            with database.writing() as db:
                folders.delete_files(db, [file.key for file in files])
                _forget(db, path)
                if root := nearest(path, folders.known_folders(db)):
                    excludes.add_patterns(db, root, [literal(path)])
                    excludes.put_hidden(db, as_removed(path, root, files))
                else:  # Its photos may be indexed somewhere else, but no link may bring it back.
                    excludes.put_hidden(db, as_removed(path, path, []))
            drop_files(database, [])
    return Folder(to_path(path), len(files))


def _removable(
    database: Database, folder: str | os.PathLike[str]
) -> tuple[bytes, list[StoredFile]]:
    with database.reading() as db:
        if os.fspath(folder) and (path := known_name(db, folder)):
            return path, folders.files_below(db, path)
    raise LibraryError(f"{os.fspath(folder)}: not in the library")


def _forget(db: sqlite3.Connection, folder: bytes) -> None:
    folders.delete_folders(db, folder)
    skipped.forget_below(db, folder)


def drop_files(database: Database, keys: Iterable[FileKey]) -> int:
    """Delete files, and then every photo that has none. Give the number of files deleted."""
    ordered, dropped = sorted(keys), 0
    for start in range(0, len(ordered), _BATCH):
        with database.writing() as db:
            dropped += folders.delete_files(db, ordered[start : start + _BATCH])
    with database.reading() as db:
        if not dropped and not folders.has_unused(db):
            return 0
    more = True
    while more:
        with database.writing() as db:
            more = folders.delete_unused(db, _BATCH) == _BATCH
    database.scrub()
    return dropped
