"""What the words model made of each photo, as blobs that only the model's adapter can unpack."""

import sqlite3

import numpy as np

from sketchscape.grids import Ints
from sketchscape.storage import rows
from sketchscape.storage.database import Database

_BATCH = 500  # Small transactions need little room on a full disk.


def words_on(db: sqlite3.Connection) -> bool:
    return bool(rows.value(db, "SELECT words_on FROM state", int))


def set_words_on(db: sqlite3.Connection, on: bool) -> None:
    db.execute("UPDATE state SET words_on = ?", [on])


def put_embeddings(
    db: sqlite3.Connection,
    photo: int,
    model: str,
    packed: bytes,
    *,
    from_thumbnail: bool = False,
    improved: tuple[int, bytes, bytes] | None = None,
) -> None:
    """Add or replace a photo's embeddings, unless the photo has been deleted.

    `improved` stands in for the labeller's own labels. It is what `pack_probabilities` gives, and
    then what `pack_label_map` does.
    """
    db.execute("DELETE FROM embeddings WHERE photo = ?", [photo])
    added = db.execute(
        "INSERT INTO embeddings SELECT id, ?, ?, ? FROM photos WHERE id = ?",
        (model, from_thumbnail, packed, photo),
    ).rowcount
    if added and improved:
        db.execute("INSERT INTO improved_labels VALUES (?, ?, ?, ?)", (photo, *improved))


def load_packed(db: sqlite3.Connection, ids: Ints, model: str) -> list[bytes | None]:
    """Each photo's embeddings, or None if it has none by this model."""
    found = rows.by_id(db, "embeddings", "model, packed", ids)
    return [packed if made_by == model else None for made_by, packed in found]


def lacking(db: sqlite3.Connection, model: str) -> Ints:
    """The photos that are still to be embedded, newest first.

    Embeddings from a thumbnail count as done only while the photo is offline.
    """
    made = "SELECT photo FROM embeddings WHERE model = :model AND from_thumbnail ="
    found = db.execute(
        f"SELECT photo FROM files WHERE photo NOT IN ({made} 0) GROUP BY photo"
        f" HAVING NOT (min(offline) AND photo IN ({made} 1)) ORDER BY max(taken) DESC, photo DESC",
        {"model": model},
    )
    return np.array([photo for (photo,) in found], np.int64)


def progress(db: sqlite3.Connection, model: str) -> tuple[int, int]:
    """How many photos have embeddings by this model, and how many photos there are."""
    done, total = db.execute(
        "SELECT (SELECT count(*) FROM embeddings WHERE model = ?), (SELECT count(*) FROM photos)",
        [model],
    ).fetchone()
    return done, total


def drop_all(database: Database) -> None:
    """Turn words off, delete all embeddings, and give their space back."""
    more = 1
    while more:
        with database.writing() as db:
            set_words_on(db, False)
            more = db.execute(
                "DELETE FROM embeddings WHERE photo IN (SELECT photo FROM embeddings LIMIT ?)",
                [_BATCH],
            ).rowcount
    database.shrink()
