"""Storing what was read, and following the files that have moved."""

import os
import sqlite3

from sketchscape.indexing.filesystem import is_on_device
from sketchscape.indexing.pipeline import FailedFile, Outcome, PairedFile, ReadFile
from sketchscape.indexing.reports import IndexReport, Problem, to_path
from sketchscape.indexing.tasks import PackedEmbeddings
from sketchscape.storage import embeddings, folders, photos, skipped
from sketchscape.storage.details import put_details
from sketchscape.storage.folders import StoredFile
from sketchscape.storage.pictures import Origin


class Writer:
    """Stores outcomes, and counts them in a report."""

    def __init__(self, report: IndexReport) -> None:
        self._report = report
        self._followed: set[bytes] = set()
        self.found_damage = False

    def store(self, db: sqlite3.Connection, outcome: Outcome) -> None:
        path = os.path.join(*outcome.file.key)
        if isinstance(outcome, FailedFile):
            self._store_failure(db, path, outcome)
            return
        skipped.delete_problems(db, [path])
        if isinstance(outcome, PairedFile):
            file = outcome.file
            stamp = outcome.state.stamp ^ file.companions.stamp
            skipped.put_paired(db, file.key, file.anchor, stamp)
            self._report.removed += folders.delete_files(db, [file.key])
        else:
            self._store_file(db, outcome)

    def _store_failure(self, db: sqlite3.Connection, path: bytes, failed: FailedFile) -> None:
        skipped.put_problem(db, path, failed.cause, failed.stamp)
        self._report.problems.append(Problem(to_path(path), failed.cause))
        if failed.stamp is not None:  # What the library knows of it is no longer what it holds.
            self._report.removed += folders.delete_files(db, [failed.file.key])
            self.found_damage = True

    def _store_file(self, db: sqlite3.Connection, read: ReadFile) -> None:
        file, found = read.file, read.description
        known = photos.find_photo(db, found.fingerprint)
        labelled_by = folders.models_by_fingerprint(db, found.fingerprint).get(found.fingerprint)
        if found.record and found.record.model != labelled_by:  # Or else a copy came first.
            photo = photos.add_photo(db, found.record, Origin(file.key[1], read.state.inode))
            if found.embeddings:
                store_embeddings(db, photo, found.embeddings)
            self._report.labelled += 1
        else:
            assert known
            photo = known[0]
            self._report.updated += file.is_unchanged
            self._report.recognised += not file.is_unchanged
        folders.put_file(db, file.key, file.anchor, read.state, photo, file.companions.stamp)
        put_details(db, file.key, read.details)
        picture = photos.picture_key(db, found.fingerprint)
        is_seen_before = known or picture != found.fingerprint
        if is_seen_before and not file.is_unchanged and picture not in self._followed:
            self._followed.add(picture)
            _drop_old_places(db, picture, read)


def store_embeddings(db: sqlite3.Connection, photo: int, made: PackedEmbeddings) -> None:
    embeddings.put_embeddings(
        db,
        photo,
        made.model,
        made.packed,
        from_thumbnail=made.from_thumbnail,
        improved=made.improved,
    )


def _drop_old_places(db: sqlite3.Connection, picture: bytes, new: ReadFile) -> None:
    """Drop the files that a picture has moved from, even in folders that this run does not walk.

    A copy on an unplugged disk has not moved, so it only goes offline.
    """
    directory = new.file.key[0]
    for old in folders.files_of_picture(db, picture):
        try:
            os.lstat(old.path)
        except (FileNotFoundError, NotADirectoryError):
            if _has_entries(old.anchor) or _was_renamed(old, new):
                folders.delete_files(db, [old.key])
            else:
                folders.set_offline(db, [old.key], True)
        except OSError:
            continue
        else:
            # It may have been indexed through a link to the folder that it is now found in.
            is_same_file = old.directory != directory and old.inode == new.state.inode
            if is_same_file and os.path.realpath(old.directory) == directory:
                folders.delete_files(db, [old.key])


def _was_renamed(old: StoredFile, new: ReadFile) -> bool:
    """An inode's number means nothing on another disk, or once its file is deleted."""
    return old.is_unchanged(new.state) and is_on_device(old.path, new.file.key[0])


def _has_entries(folder: bytes) -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(not entry.name.startswith(b".") for entry in entries)
    except OSError:
        return False
