"""Remembered finds: pairs of a sketch and the photo that it meant."""

import json
import sqlite3
from dataclasses import dataclass

import numpy as np

from sketchscape.errors import QueryError
from sketchscape.grids import BLOCKS, CELLS, UNPAINTED, Bytes, Ints
from sketchscape.labels import FAMILIES, Label
from sketchscape.results import Photo
from sketchscape.sketching.sketch import Sketch
from sketchscape.storage import packing, photos

MOST_PER_PHOTO = 8
"""A photo keeps its latest finds, so that storage is bounded by the size of the library."""

KIN = np.arange(UNPAINTED + 1, dtype=np.uint8)
"""Each code's family, or itself."""
for _family in FAMILIES:
    KIN[list(_family.members)] = _family.code


@dataclass(frozen=True)
class Outlines:
    """Every find of a photo that is in the library, reduced for a quick comparison."""

    photos: Ints
    grids: Bytes
    """(64 blocks, finds)."""


def outline(labels: Bytes) -> Bytes:
    """The family that is painted most in each of the 8x8 blocks, however thinly: (64,)."""
    step = CELLS // BLOCKS
    blocks = KIN[labels].reshape(BLOCKS, step, BLOCKS, step).swapaxes(1, 2).reshape(BLOCKS**2, -1)
    codes = np.unique(blocks)
    counts = (blocks == codes[:, None, None]).sum(axis=2).astype(np.float32)
    counts[codes == UNPAINTED] = 0.5
    most: Bytes = codes[counts.argmax(axis=0)]
    return most


def remember(db: sqlite3.Connection, sketch: Sketch, photo: Photo) -> None:
    if sketch.is_blank:
        raise QueryError("the sketch is empty: nothing is painted")
    forget(db, photo, sketch)
    fingerprint = photos.look_up(db, "photos", "fingerprint", photo)
    db.execute(
        "INSERT INTO finds (fingerprint, outline, labels, colours) VALUES (?, ?, ?, ?)",
        (fingerprint, outline(sketch.labels).tobytes(), *_packed(sketch)),
    )
    db.execute(
        "DELETE FROM finds WHERE id IN"
        " (SELECT id FROM finds WHERE fingerprint = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (fingerprint, MOST_PER_PHOTO),
    )


def forget(db: sqlite3.Connection, photo: Photo, sketch: Sketch | None = None) -> int:
    """Forget one sketch of a photo, or all, and say how many that was."""
    fingerprint = photos.look_up(db, "photos", "fingerprint", photo)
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


def erase_label(db: sqlite3.Connection, label: Label) -> None:
    """Unpaint a label in every find, and drop the finds that had nothing else."""
    for find, packed, colours in db.execute("SELECT id, labels, colours FROM finds").fetchall():
        labels = packing.unpack_label_map(packed)
        if (painted := labels == label.code).any():
            labels = np.where(painted, np.uint8(UNPAINTED), labels)
            if (labels & packing.unpack_label_map(colours) == UNPAINTED).all():
                db.execute("DELETE FROM finds WHERE id = ?", [find])
            db.execute(
                "UPDATE finds SET outline = ?, labels = ? WHERE id = ?",
                (outline(labels).tobytes(), packing.pack_label_map(labels), find),
            )


def load_outlines(db: sqlite3.Connection) -> Outlines:
    rows = db.execute(
        "SELECT photos.id, outline FROM finds CROSS JOIN photos USING (fingerprint)"
    ).fetchall()
    grids = packing.unpack_bytes([grid for _, grid in rows], BLOCKS**2)
    return Outlines(np.array([photo for photo, _ in rows], np.int64), grids.T.copy())


def load_finds(db: sqlite3.Connection, ids: Ints) -> tuple[Ints, Bytes, Bytes]:
    """Give the finds of some photos: each one's place in `ids`, its labels and its colours."""
    rows = db.execute(
        "SELECT wanted.key, labels, colours FROM json_each(?) AS wanted"
        " CROSS JOIN photos ON photos.id = wanted.value CROSS JOIN finds USING (fingerprint)",
        [json.dumps(ids.tolist())],
    ).fetchall()
    labels, colours = (packing.unpack_label_maps([row[layer] for row in rows]) for layer in (1, 2))
    return np.array([row[0] for row in rows], np.int64), labels, colours


def _packed(sketch: Sketch) -> tuple[bytes, bytes]:
    return packing.pack_label_map(sketch.labels), packing.pack_label_map(sketch.colours)
