"""Looking at what a library holds, and taking things out of it."""

import glob
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from sketchscape.errors import LibraryError
from sketchscape.indexing.reports import Folder, Problem, Status, to_path
from sketchscape.labelling import model_named
from sketchscape.storage import folders
from sketchscape.storage.database import Database
from sketchscape.storage.folders import FileKey, is_within, nearest
from sketchscape.storage.listing import labeller_of
from sketchscape.storage.lock import exclusive_index_lock
from sketchscape.storage.places import known_name

_BATCH = 500  # Small transactions need little room on a full disk, and Ctrl+C comes between them.


def library_status(database: Database) -> Status:
    """Count what the library holds, without touching the photos' folders."""
    database.check()
    photos: Counter[bytes | None] = Counter()
    offline: Counter[bytes | None] = Counter()
    with database.reading() as db:
        known = folders.known_folders(db)
        for directory, count, unplugged in db.execute(
            "SELECT path, count(*), sum(offline) FROM files JOIN directories ON id = directory"
            " GROUP BY directory"
        ):
            root = nearest(directory, known)
            photos[root] += count
            offline[root] += unplugged
        labeller = labeller_of(db)
        outdated = _count_outdated(db, model_named(labeller).id) if labeller else 0
        problems = folders.known_problems(db)
    return Status(
        location=database.folder,
        size=_size_on_disk(database.folder),
        labeller=labeller,
        photos=photos.total(),
        offline=offline.total(),
        outdated=outdated,
        folders=tuple(
            Folder(to_path(path), photos[path], offline[path], tuple(excludes))
            for path, excludes in known.items()
        ),
        problems=tuple(Problem(to_path(path), cause) for path, (cause, _) in problems.items()),
    )


def _count_outdated(db: sqlite3.Connection, model: str) -> int:
    query = f"SELECT count(*) FROM files WHERE {folders.OUTDATED}"
    count: int = db.execute(query, {"model": model}).fetchone()[0]
    return count


def _size_on_disk(library: Path) -> int:
    size = 0
    for path in (*library.glob("library.db*"), *library.glob("derived/*/*")):
        with suppress(FileNotFoundError):  # Journals and drafts come and go.
            size += path.stat().st_size
    return size


def prune(
    database: Database, *, dry_run: bool = False, on_wait: Callable[[], None] = lambda: None
) -> list[Folder]:
    """Drop the offline photos that are still out of reach, and say how many each folder loses.

    An indexed folder that is not there counts as offline at once, and is forgotten too.
    """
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


def _prunable(database: Database) -> tuple[list[FileKey], list[Folder]]:
    with database.reading() as db:
        known = folders.known_folders(db)
        missing = {path for path in known if not os.path.isdir(path)}
        losses = Counter(dict.fromkeys(missing, 0))
        keys = []
        for directory in folders.anchors(db):
            root = nearest(directory, known) or directory
            for name, _, offline in folders.files_in(db, directory):
                if root in missing or (
                    offline and not os.path.exists(os.path.join(directory, name))
                ):
                    keys.append((directory, name))
                    losses[root] += 1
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
    path, keys = _removable(database, folder)
    if not dry_run:
        with exclusive_index_lock(database, on_wait):
            path, keys = _removable(database, folder)
            with database.writing() as db:
                folders.delete_files(db, keys)
                _forget(db, path)
                known = folders.known_folders(db)
                if root := nearest(path, known):
                    excludes = [*known[root], glob.escape(os.fsdecode(path))]
                    folders.put_folder(db, root, list(dict.fromkeys(excludes)))
            drop_files(database, [])
    return Folder(to_path(path), len(keys))


def _removable(database: Database, folder: str | os.PathLike[str]) -> tuple[bytes, list[FileKey]]:
    with database.reading() as db:
        if os.fspath(folder) and (path := known_name(db, folder)):
            inside = [directory for directory in folders.anchors(db) if is_within(directory, path)]
            return path, [(at, row[0]) for at in inside for row in folders.files_in(db, at)]
    raise LibraryError(f"{os.fspath(folder)}: not in the library")


def _forget(db: sqlite3.Connection, folder: bytes) -> None:
    for path in folders.known_folders(db):
        if is_within(path, folder):
            db.execute("DELETE FROM folders WHERE path = ?", [path])
    folders.delete_problems(db, [p for p in folders.known_problems(db) if is_within(p, folder)])


def drop_files(database: Database, keys: Sequence[FileKey]) -> int:
    """Delete files, and then every photo that has none. Give the number of files deleted."""
    dropped = 0
    for start in range(0, len(keys), _BATCH):
        with database.writing() as db:
            dropped += folders.delete_files(db, keys[start : start + _BATCH])
    with database.reading() as db:
        more = bool(dropped) or folders.has_unused(db)
    while more:
        with database.writing() as db:
            more = folders.delete_unused(db, _BATCH) == _BATCH
    return dropped
