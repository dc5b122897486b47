"""Settling which folders a run walks, and with which model."""

import os
import sqlite3
import stat
from collections.abc import Iterable

from sketchscape.errors import LibraryError
from sketchscape.labelling import DEFAULT_LABELLER, Model, model_named
from sketchscape.storage.database import Database
from sketchscape.storage.folders import OUTDATED, is_within, known_folders, nearest, put_folder
from sketchscape.storage.listing import has_files, labeller_of
from sketchscape.storage.places import real_path


def resolve_folders(database: Database, folders: Iterable[str | os.PathLike[str]]) -> list[bytes]:
    """Check that each is a folder. One that the library knows may be out of reach."""
    with database.reading() as db:
        known = known_folders(db)
    paths = []
    for folder in folders:
        paths.append(path := real_path(folder))
        try:
            if not os.fspath(folder):  # An unset shell variable must not mean the current folder.
                raise LibraryError("a folder's name cannot be empty")
            if path not in known and not stat.S_ISDIR(os.stat(path).st_mode):
                raise LibraryError(f"{os.fspath(folder)}: not a folder")
        except FileNotFoundError as error:
            raise LibraryError(f"{os.fspath(folder)}: no such folder") from error
        except OSError as error:
            raise LibraryError(f"{os.fspath(folder)}: {error.strerror}") from error
    return paths


def choose_model(database: Database, labeller: str | None, relabel: bool) -> Model:
    """The library's own labeller, unless it has no photos or may be labelled again."""
    with database.reading() as db:
        current, has_photos = labeller_of(db), has_files(db)
    model = model_named(labeller or current or DEFAULT_LABELLER)
    if has_photos and model.name != (current or DEFAULT_LABELLER) and not relabel:
        raise LibraryError(
            f"{database.folder} uses the {current} labeller; add --relabel to label all its photos"
            f" again with {model.name}, or choose another --library"
        )
    return model


def register(
    database: Database, named: list[bytes], exclude: Iterable[str], clear: bool, model: Model
) -> list[bytes]:
    """Remember the folders, their excludes and the labeller, and give the folders to walk."""
    with database.reading() as db:
        known = known_folders(db)
        labeller = labeller_of(db)
        query = f"SELECT 1 FROM files WHERE {OUTDATED} AND +stamp NOT NULL"
        has_outdated = db.execute(query, {"model": model.id}).fetchone()
    globs = [_tidy(glob, {*known, *named}) for glob in exclude if glob]
    wanted = known | {
        path: list(dict.fromkeys(globs if clear else known.get(path, []) + globs))
        for path in named or known
    }
    if wanted != known or labeller != model.name or has_outdated:
        with database.writing() as db:
            for path, excludes in wanted.items():
                put_folder(db, path, excludes)
            _use_model(db, model)
    if not named or labeller != model.name or has_outdated:
        return sorted(wanted)
    return sorted(path for path in wanted if any(is_within(path, folder) for folder in named))


def _use_model(db: sqlite3.Connection, model: Model) -> None:
    db.execute("UPDATE state SET labeller = ?", [model.name])
    db.execute(f"UPDATE files SET stamp = NULL WHERE {OUTDATED}", {"model": model.id})


def _tidy(glob: str, folders: set[bytes]) -> str:
    """Make a glob of what a shell's completion gives.

    >>> _tidy("./old/", set())
    'old'
    """
    glob = os.path.normpath(os.path.expanduser(glob))
    parent, name = os.path.split(glob)
    # A path to somewhere in an indexed folder means that very place, by its real name.
    if os.path.isdir(parent) and nearest(real_path(parent), folders):
        return os.path.join(os.path.realpath(parent), name)
    return glob
