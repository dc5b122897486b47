"""What the user showed of each taught label, and the tables that keep it."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from sketchscape.grids import Bytes
from sketchscape.sketching.brushes import TaughtLabel
from sketchscape.sketching.labels import BUILT_IN, Label, Vocabulary
from sketchscape.storage import packing
from sketchscape.teaching.heads import Head

NO, YES = 0, 1
"""The codes in a lesson's strokes."""


@dataclass(frozen=True)
class Lesson:
    """One photo, and what it says about a label."""

    fingerprint: bytes
    shows: bool
    """Whether the label is anywhere in the photo."""
    strokes: Bytes | None
    """(64, 64) of YES, NO and UNPAINTED, or None if the user did not say where."""
    jpeg: bytes
    """A small copy of the photo, from which a later model can learn."""
    model: str
    features: bytes
    """By that model, packed."""


@dataclass(frozen=True)
class Brush:
    """A taught label with the head that finds it in one model's features."""

    label: Label
    model: str
    head: Head


def load_brushes(db: sqlite3.Connection) -> list[Brush]:
    rows = db.execute("SELECT code, glyph, name, colour, model, head FROM taught_labels")
    return [Brush(TaughtLabel(*label), model, Head.unpack(head)) for *label, model, head in rows]


def load_lessons(db: sqlite3.Connection, label: Label) -> list[Lesson]:
    rows = db.execute(
        "SELECT fingerprint, shows, strokes, jpeg, model, features FROM lessons"
        " WHERE label = ? ORDER BY fingerprint",
        [label.code],
    )
    return [
        Lesson(
            fingerprint,
            bool(shows),
            strokes and packing.unpack_label_map(strokes),
            jpeg,
            model,
            features,
        )
        for fingerprint, shows, strokes, jpeg, model, features in rows
    ]


def save_brush(db: sqlite3.Connection, brush: Brush, lessons: Iterable[Lesson]) -> None:
    """Add a label or replace its head, and replace all its lessons."""
    label = brush.label
    db.execute(
        "INSERT INTO taught_labels VALUES (?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (code) DO UPDATE SET model = excluded.model, head = excluded.head",
        (
            label.code,
            label.glyph,
            label.name,
            label.colour,
            brush.model,
            brush.head.pack(),
        ),
    )
    db.execute("DELETE FROM lessons WHERE label = ?", [label.code])
    for lesson in lessons:
        strokes = None if lesson.strokes is None else packing.pack_label_map(lesson.strokes)
        db.execute(
            "INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                label.code,
                lesson.fingerprint,
                lesson.shows,
                strokes,
                lesson.jpeg,
                lesson.model,
                lesson.features,
            ),
        )


def vocabulary_of(brushes: Iterable[Brush]) -> Vocabulary:
    return BUILT_IN.including(*(brush.label for brush in brushes))
