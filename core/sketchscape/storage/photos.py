"""What the library keeps of each photo, and the way in and out of its tables."""

import json
import sqlite3
from dataclasses import dataclass

import numpy as np

from sketchscape.errors import LibraryError
from sketchscape.grids import BLOCKS, Bytes, Floats, Ints
from sketchscape.results import Photo
from sketchscape.sketching import colours
from sketchscape.storage import packing, pictures, rows

THUMBNAIL_SIZE = 128


@dataclass(frozen=True, slots=True)
class PhotoRecord:
    """One photo, packed for storing. The fields are columns of its tables."""

    fingerprint: bytes
    model: str
    width: int
    height: int
    present: int
    planes: bytes
    label_map: bytes
    colour_map: bytes
    miniature: bytes
    thumbnail: bytes
    features: bytes | None
    pixel_hash: bytes
    """Of the decoded picture, by which it is known again when its tags change."""
    decoder: str = ""
    """Pixel hashes can be compared only if this is the same."""


def find_photo(db: sqlite3.Connection, fingerprint: bytes) -> tuple[int, str] | None:
    """The id of the photo with this content, and the model that labelled it."""
    query = "SELECT id, model FROM photos WHERE fingerprint = ?"
    found: tuple[int, str] | None = db.execute(query, [fingerprint]).fetchone()
    return found


def picture_key(db: sqlite3.Connection, fingerprint: bytes) -> bytes:
    """The key for what the user makes of a file, whether or not the library has that file."""
    query = "SELECT ifnull((SELECT picture_key FROM photos WHERE fingerprint = :own), :own)"
    return rows.value(db, query, bytes, {"own": fingerprint})


def add_photo(
    db: sqlite3.Connection, record: PhotoRecord, origin: pictures.Origin | None = None
) -> int:
    """Store a photo and give its id. The same transaction must give a new one a file.

    A photo that is labelled again keeps its id, its files and its embeddings.
    """
    values = {name: getattr(record, name) for name in record.__slots__}
    signature = pictures.signature(record.width, record.height, record.miniature)
    decoding = pictures.Decoding(signature, record.decoder, record.pixel_hash)
    if known := find_photo(db, record.fingerprint):
        values["id"] = known[0]
        pictures.put_decoding(db, picture_key(db, record.fingerprint), decoding)
        db.execute(
            "UPDATE photos SET (token, model, width, height) = (random(), :model, :width, :height)"
            " WHERE id = :id",
            values,
        )
        db.execute("DELETE FROM features WHERE photo = :id", values)
        db.execute("DELETE FROM improved_labels WHERE photo = :id", values)
    else:
        values["picture_key"] = pictures.assign_key(
            db, record.fingerprint, decoding, record.thumbnail, origin
        )
        values["id"] = db.execute(
            "INSERT INTO photos (fingerprint, picture_key, model, width, height)"
            " VALUES (:fingerprint, :picture_key, :model, :width, :height)",
            values,
        ).lastrowid
    db.execute("REPLACE INTO probabilities VALUES (:id, :present, :planes)", values)
    db.execute("REPLACE INTO maps VALUES (:id, :label_map, :colour_map, :miniature)", values)
    db.execute("REPLACE INTO thumbnails VALUES (:id, :thumbnail)", values)
    db.execute("INSERT INTO features SELECT :id, :features WHERE :features NOT NULL", values)
    return int(values["id"])


def count_by_model(db: sqlite3.Connection, model: str) -> int:
    return rows.value(db, "SELECT count(*) FROM photos WHERE model = ?", int, [model])


def check_current(db: sqlite3.Connection, photo: Photo) -> Photo:
    """Check a photo that the caller has kept, which may have left the library or be another's."""
    query = "SELECT 1 FROM photos WHERE id = ? AND fingerprint = ?"
    if not db.execute(query, (photo.id, photo.fingerprint)).fetchone():
        raise LibraryError(f"{photo.path}: no longer in the library as it was")
    return photo


def load_thumbnail(db: sqlite3.Connection, photo: Photo) -> bytes:
    ((jpeg,),) = rows.by_id(db, "thumbnails", "jpeg", np.array([photo.id]))
    check_current(db, photo)  # afterwards, in case it was deleted meanwhile
    return packing.checked(jpeg, bytes)


def load_fingerprints(db: sqlite3.Connection, ids: Ints) -> list[bytes]:
    found = rows.by_id(db, "photos", "ifnull(fingerprint, x'')", ids)
    return [packing.checked(fingerprint, bytes) for (fingerprint,) in found]


def load_probabilities(db: sqlite3.Connection, ids: Ints) -> Floats:
    """Give (photos, labels, 16, 16)."""
    return packing.unpack_probabilities(load_packed_probabilities(db, ids))


def load_packed_probabilities(db: sqlite3.Connection, ids: Ints) -> list[tuple[int, bytes]]:
    """Those that the words model improved, where there are any, and else the labeller's."""
    return db.execute(
        """
        SELECT coalesce(improved.present, own.present, 0),
            coalesce(improved.planes, own.planes, x'')
        FROM json_each(?) AS wanted
        LEFT JOIN improved_labels AS improved ON improved.photo = wanted.value
        LEFT JOIN probabilities AS own ON own.photo = iif(improved.photo, NULL, wanted.value)
        """,
        [json.dumps(ids.tolist())],
    ).fetchall()


def load_label_maps(db: sqlite3.Connection, ids: Ints) -> Bytes:
    """Give (photos, 64, 64) codes: the improved ones, where there are any."""
    improved = "(SELECT label_map FROM improved_labels WHERE photo = maps.photo)"
    found = rows.by_id(db, "maps", f"ifnull({improved}, label_map)", ids)
    return packing.unpack_label_maps([blob or packing.BLANK_LABEL_MAP for (blob,) in found])


def load_packed_features(db: sqlite3.Connection, ids: Ints, model: str) -> list[bytes | None]:
    """Each photo's features, or None if it has none by this model."""
    found = rows.by_id(db, "features", "(SELECT model FROM photos WHERE id = photo), packed", ids)
    return [packed if made_by == model else None for made_by, packed in found]


def load_colour_maps(db: sqlite3.Connection, ids: Ints) -> Bytes:
    """Give (photos, colours, 8, 8)."""
    return _load_bytes(db, ids, "colour_map", len(colours.NAMED_COLOURS), BLOCKS, BLOCKS)


def load_miniatures(db: sqlite3.Connection, ids: Ints) -> Bytes:
    """Give (photos, 8, 8, 3) sRGB."""
    return _load_bytes(db, ids, "miniature", BLOCKS, BLOCKS, 3)


def _load_bytes(db: sqlite3.Connection, ids: Ints, column: str, *shape: int) -> Bytes:
    found = rows.by_id(db, "maps", f"ifnull({column}, zeroblob({np.prod(shape)}))", ids)
    return packing.unpack_bytes([blob for (blob,) in found], *shape)
