"""Listing, renaming and removing the labels that were taught."""

import sqlite3
from dataclasses import dataclass, replace

from sketchscape.errors import LibraryError
from sketchscape.grids import Mask
from sketchscape.results import Photo
from sketchscape.sketching.labels import FIRST_TAUGHT_CODE, Label
from sketchscape.sketching.sketch import blank_grid
from sketchscape.storage import finds, packing
from sketchscape.teaching import naming
from sketchscape.teaching.lessons import NO, YES, load_brushes, vocabulary_of


@dataclass(frozen=True)
class TaughtLabel:
    label: Label
    photos: int
    """How many it was taught from."""
    strokes: int
    """How many of those were painted over."""


def taught_labels(db: sqlite3.Connection) -> list[TaughtLabel]:
    query = "SELECT count(*), count(strokes) FROM lessons WHERE label = ?"
    return [
        TaughtLabel(brush.label, *db.execute(query, [brush.label.code]).fetchone())
        for brush in load_brushes(db)
    ]


def strokes_on(db: sqlite3.Connection, label: Label, photo: Photo) -> tuple[Mask, Mask]:
    """Where the user said that a photo shows a label, and where that it does not."""
    (packed,) = db.execute(
        "SELECT max(strokes) FROM lessons WHERE label = ? AND fingerprint = ?",
        (label.code, photo.fingerprint),
    ).fetchone()
    strokes = packing.unpack_label_map(packed) if packed else blank_grid()
    return strokes == YES, strokes == NO


def rename_label(db: sqlite3.Connection, old: str, new: str) -> Label:
    label = _taught(db, old)
    label = replace(label, name=naming.free_name(new, vocabulary_of(load_brushes(db))))
    db.execute("UPDATE taught_labels SET name = ? WHERE code = ?", (label.name, label.code))
    return label


def remove_label(db: sqlite3.Connection, name: str) -> None:
    label = _taught(db, name)
    # The next label to be taught may get its code.
    finds.erase_label(db, label, vocabulary_of(load_brushes(db)))
    db.execute("DELETE FROM taught_labels WHERE code = ?", [label.code])


def _taught(db: sqlite3.Connection, name: str) -> Label:
    label = vocabulary_of(load_brushes(db)).named(name)
    if label.code < FIRST_TAUGHT_CODE:
        raise LibraryError(f"{label.name} is built in; only a taught label can be changed")
    return label
