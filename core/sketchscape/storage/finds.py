"""Remembered finds: pairs of a sketch and the photo that it meant."""

import sqlite3

import numpy as np

from sketchscape.grids import UNPAINTED
from sketchscape.results import Photo
from sketchscape.search.outlines import OUTLINE_LENGTH, Outlines, outline
from sketchscape.sketching.labels import Label, Vocabulary
from sketchscape.sketching.sketch import Sketch
from sketchscape.storage import packing, photos

MOST_PER_PHOTO = 8
"""A photo keeps its latest finds, so that storage is bounded by the size of the library."""


def remember(db: sqlite3.Connection, sketch: Sketch, photo: Photo) -> None:
    sketch.check_painted()
    forget(db, photo, sketch)
    fingerprint = photos.held(db, photo).fingerprint
    db.execute(
        "INSERT INTO finds (fingerprint, outline, labels, colours) VALUES (?, ?, ?, ?)",
        (fingerprint, *_packed(sketch)),
    )
    db.execute(
        "DELETE FROM finds WHERE id IN"
        " (SELECT id FROM finds WHERE fingerprint = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (fingerprint, MOST_PER_PHOTO),
    )


def forget(db: sqlite3.Connection, photo: Photo, sketch: Sketch | None = None) -> int:
    """Forget one sketch of a photo, or all, and say how many that was."""
    fingerprint = photos.held(db, photo).fingerprint
    doomed = [
        (find,)
        for find, *packed in db.execute(
            "SELECT id, labels, colours FROM finds WHERE fingerprint = ?", [fingerprint]
        )
        if sketch is None
        or np.array_equal(packing.unpack_label_maps(packed), [sketch.labels, sketch.colours])
    ]
    db.executemany("DELETE FROM finds WHERE id = ?", doomed)
    return len(doomed)


def erase_label(db: sqlite3.Connection, label: Label, vocabulary: Vocabulary) -> None:
    """Unpaint a label in every find, and drop the finds that had nothing else."""
    for find, *packed in db.execute("SELECT id, labels, colours FROM finds").fetchall():
        labels, colours = packing.unpack_label_maps(packed)
        if (painted := labels == label.code).any():
            rest = Sketch(np.where(painted, np.uint8(UNPAINTED), labels), colours, vocabulary)
            if rest.is_blank:
                db.execute("DELETE FROM finds WHERE id = ?", [find])
            else:
                update = "UPDATE finds SET (outline, labels, colours) = (?, ?, ?) WHERE id = ?"
                db.execute(update, (*_packed(rest), find))


def load_outlines(db: sqlite3.Connection, below_id: int) -> Outlines:
    """The finds of every photo that is in the library."""
    query = "SELECT photos.id, outline FROM finds CROSS JOIN photos USING (fingerprint)"
    rows = db.execute(f"{query} WHERE photos.id < ?", [below_id]).fetchall()
    grids = packing.unpack_bytes([grid for _, grid in rows], OUTLINE_LENGTH)
    return Outlines(np.array([photo for photo, _ in rows], np.int64), grids)


def _packed(sketch: Sketch) -> tuple[bytes, ...]:
    return outline(sketch).tobytes(), *map(packing.pack_label_map, (sketch.labels, sketch.colours))
