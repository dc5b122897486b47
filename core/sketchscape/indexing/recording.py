"""Storing what was read, and following photos that have moved."""

import os
import sqlite3
from collections.abc import Iterable

from sketchscape.indexing.reading import Outcome
from sketchscape.indexing.reports import IndexReport, Problem, to_path
from sketchscape.indexing.worker import Failure
from sketchscape.storage import folders
from sketchscape.storage.database import Database
from sketchscape.storage.folders import FileState
from sketchscape.storage.photos import PhotoRecord, add_photo


class Recorder:
    """Commits outcomes, and counts them in a report."""

    def __init__(self, database: Database, report: IndexReport) -> None:
        self._database = database
        self._report = report
        self._followed: set[int] = set()
        self.found_damage = False

    def commit(self, outcomes: Iterable[Outcome]) -> None:
        with self._database.writing() as db:
            for outcome in outcomes:
                if isinstance(outcome.result, Failure):
                    self._record_failure(db, outcome, outcome.result)
                else:
                    self._record_file(db, outcome, outcome.result)

    def _record_failure(self, db: sqlite3.Connection, outcome: Outcome, failure: Failure) -> None:
        path = os.path.join(*outcome.key)
        stamp = outcome.state.stamp if outcome.state and failure.lasting else None
        folders.put_problem(db, path, failure.cause, stamp)
        self._report.problems.append(Problem(to_path(path), failure.cause))
        if failure.lasting:  # What the library knows of this file is no longer what it holds.
            self._report.removed += folders.delete_files(db, [outcome.key])
            self.found_damage = True

    def _record_file(
        self, db: sqlite3.Connection, outcome: Outcome, content: PhotoRecord | bytes
    ) -> None:
        assert outcome.state
        fingerprint = content if isinstance(content, bytes) else content.fingerprint
        row = db.execute("SELECT id, model FROM photos WHERE fingerprint = ?", [fingerprint])
        photo, model = row.fetchone() or (0, None)
        is_known = model is not None
        if isinstance(content, PhotoRecord) and content.model != model:
            photo = _replace_photo(db, photo, content) if is_known else add_photo(db, content)
            self._report.labelled += 1
        else:
            self._report.recognised += 1
        folders.put_file(db, outcome.key, outcome.anchor, outcome.state, photo)
        folders.delete_problems(db, [os.path.join(*outcome.key)])
        if is_known and photo not in self._followed:
            self._followed.add(photo)
            _follow_move(db, photo, outcome.key[0], outcome.state)


def _replace_photo(db: sqlite3.Connection, old: int, record: PhotoRecord) -> int:
    """Add a photo, in place of the one that another model made of the same content."""
    db.execute("DELETE FROM photos WHERE id = ?", [old])
    new = add_photo(db, record)
    db.execute("UPDATE files SET photo = ? WHERE photo = ?", (new, old))
    return new


def _follow_move(db: sqlite3.Connection, photo: int, directory: bytes, state: FileState) -> None:
    """Drop a photo's old places, even in folders that this run does not walk.

    A copy on an unplugged disk is no old place, so it only goes offline.
    """
    places = db.execute(
        "SELECT path, name, anchor, inode FROM files JOIN directories ON id = directory"
        " WHERE photo = ?",
        [photo],
    ).fetchall()
    for parent, name, anchor, inode in places:
        try:
            os.lstat(os.path.join(parent, name))
        except (FileNotFoundError, NotADirectoryError):
            moved = inode == state.inode or _has_entries(anchor)
        except OSError:
            continue
        else:
            # It may have been indexed through a link to the folder that it is now found in.
            moved = parent != directory and inode == state.inode
            moved = moved and os.path.realpath(parent) == directory
            if not moved:
                continue
        if moved:
            folders.delete_files(db, [(parent, name)])
        else:
            folders.set_offline(db, [(parent, name)], True)


def _has_entries(folder: bytes) -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(not entry.name.startswith(b".") for entry in entries)
    except OSError:
        return False
