"""What the library keeps of each photo, and the way in and out of its tables."""

import io
import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchscape.errors import LibraryError
from sketchscape.grids import BLOCKS, PATCHES, Bytes, Floats, Ints, Mask
from sketchscape.labelling import Model
from sketchscape.labelling.base import Features
from sketchscape.results import Photo
from sketchscape.sketching import colours
from sketchscape.storage import packing

if TYPE_CHECKING:
    from PIL.Image import Image

    from sketchscape.pictures import Picture

THUMBNAIL_SIZE = 128


@dataclass(frozen=True, slots=True)
class PhotoRecord:
    """One photo, packed for storing. The fields are the columns of schema.sql."""

    fingerprint: bytes
    model: str
    width: int
    height: int
    taken: int
    dated: bool
    present: int
    planes: bytes
    label_map: bytes
    colour_map: bytes
    miniature: bytes
    thumbnail: bytes
    features: bytes | None


def describe(
    picture: "Picture", model: Model, fingerprint: bytes, modified: datetime
) -> PhotoRecord:
    """Label a picture and pack all that searching, showing and teaching need of it."""
    labelling = model.load().label(picture.pixels)
    present, planes = packing.pack_probabilities(labelling.probabilities)
    small = _thumbnail(picture.image)
    jpeg = io.BytesIO()
    small.save(jpeg, "JPEG", quality=78, optimize=True)
    return PhotoRecord(
        fingerprint=fingerprint,
        model=model.id,
        width=picture.width,
        height=picture.height,
        taken=packing.pack_time(picture.taken or modified),
        dated=picture.taken is not None,
        present=present,
        planes=planes,
        label_map=packing.pack_label_map(labelling.label_map),
        colour_map=colours.colour_map(_averaged(small, 2 * PATCHES)).tobytes(),
        miniature=_averaged(small, BLOCKS).tobytes(),
        thumbnail=jpeg.getvalue(),
        features=None if labelling.features is None else packing.pack_features(labelling.features),
    )


def _thumbnail(image: "Image") -> "Image":
    from PIL.Image import Resampling

    scale = min(1, THUMBNAIL_SIZE / max(image.size))
    # A long strip keeps enough rows for its colour map, at the cost of its aspect.
    width, height = (max(round(side * scale), min(side, BLOCKS)) for side in image.size)
    small = image.resize((width, height), Resampling.BILINEAR, reducing_gap=1.5)
    small.info = {}  # or the JPEG would carry the photo's comment
    return small


def _averaged(image: "Image", side: int) -> Bytes:
    from PIL.Image import Resampling

    return np.asarray(image.resize((side, side), Resampling.BOX))


def add_photo(db: sqlite3.Connection, record: PhotoRecord) -> int:
    """Store a photo and give its id. The same transaction must give it a file."""
    values = {name: getattr(record, name) for name in record.__slots__}
    photo: int = db.execute(
        "INSERT INTO photos (fingerprint, model, width, height, taken, dated)"
        " VALUES (:fingerprint, :model, :width, :height, :taken, :dated) RETURNING id",
        values,
    ).fetchone()[0]
    values["id"] = photo
    db.execute("INSERT INTO probabilities VALUES (:id, :present, :planes)", values)
    db.execute("INSERT INTO maps VALUES (:id, :label_map, :colour_map, :miniature)", values)
    db.execute("INSERT INTO thumbnails VALUES (:id, :thumbnail)", values)
    db.execute("INSERT INTO features SELECT :id, :features WHERE :features NOT NULL", values)
    return photo


def count_by_model(db: sqlite3.Connection, model: str) -> int:
    count: int = db.execute("SELECT count(*) FROM photos WHERE model = ?", [model]).fetchone()[0]
    return count


def count_photos(db: sqlite3.Connection) -> int:
    count: int = db.execute("SELECT count(*) FROM photos").fetchone()[0]
    return count


def select(db: sqlite3.Connection, table: str, columns: str, ids: Ints) -> list[Any]:
    """One row for each id, in order. A photo that has just been deleted gives a row of None."""
    return db.execute(
        f"SELECT {columns} FROM json_each(?) AS wanted"
        f" LEFT JOIN {table} ON {table}.rowid = wanted.value",
        [json.dumps(ids.tolist())],
    ).fetchall()


def held(db: sqlite3.Connection, photo: Photo) -> Photo:
    """Check a photo that the caller has kept, which may have left the library or be another's."""
    query = "SELECT 1 FROM photos WHERE id = ? AND fingerprint = ?"
    if not db.execute(query, (photo.id, photo.fingerprint)).fetchone():
        raise LibraryError(f"{photo.path}: no longer in the library as it was")
    return photo


def load_thumbnail(db: sqlite3.Connection, photo: Photo) -> bytes:
    ((jpeg,),) = select(db, "thumbnails", "jpeg", np.array([photo.id]))
    held(db, photo)  # afterwards, in case it was deleted meanwhile
    return bytes(jpeg)


def load_probabilities(db: sqlite3.Connection, ids: Ints) -> Floats:
    """Give (photos, labels, 16, 16)."""
    rows = select(db, "probabilities", "ifnull(present, 0), ifnull(planes, x'')", ids)
    return packing.unpack_probabilities(rows)


def load_label_maps(db: sqlite3.Connection, ids: Ints) -> Bytes:
    """Give (photos, 64, 64) codes."""
    rows = select(db, "maps", "label_map", ids)
    return packing.unpack_label_maps([blob or packing.BLANK_LABEL_MAP for (blob,) in rows])


def load_features(db: sqlite3.Connection, ids: Ints, model: str) -> tuple[Mask, Features]:
    """Give which photos have features by a model, and the features of those."""
    columns = "(SELECT model FROM photos WHERE id = photo), packed"
    rows = select(db, "features", columns, ids)
    usable = np.array([made_by == model for made_by, _ in rows], bool)
    return usable, packing.unpack_features([blob for made_by, blob in rows if made_by == model])


def load_colour_maps(db: sqlite3.Connection, ids: Ints) -> Bytes:
    """Give (photos, colours, 8, 8)."""
    return _load_bytes(db, ids, "colour_map", len(colours.NAMED_COLOURS), BLOCKS, BLOCKS)


def load_miniatures(db: sqlite3.Connection, ids: Ints) -> Bytes:
    """Give (photos, 8, 8, 3) sRGB."""
    return _load_bytes(db, ids, "miniature", BLOCKS, BLOCKS, 3)


def _load_bytes(db: sqlite3.Connection, ids: Ints, column: str, *shape: int) -> Bytes:
    rows = select(db, "maps", f"ifnull({column}, zeroblob({np.prod(shape)}))", ids)
    return packing.unpack_bytes([blob for (blob,) in rows], *shape)
