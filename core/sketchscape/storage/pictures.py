"""Knowing a picture again after its file was rated or tagged, which changes its fingerprint.

Photos that show the same pixels share a picture key, and what the user made is stored under it.
Versions of Pillow round differently, so a picture from another version is matched less exactly.
"""

import sqlite3
import struct
from typing import NamedTuple

import numpy as np

_HEAD = struct.Struct(">III")
"""A signature starts with the width, the height and the miniature's sum, and so sorts by them."""
_MOST_ROUNDED = 32
"""How many of a miniature's 192 values another decoder may change by 1."""


class Decoding(NamedTuple):
    """How a picture decodes today."""

    signature: bytes
    decoder: str
    pixel_hash: bytes


class Origin(NamedTuple):
    """The file that a new photo came from. Tagging or moving a file keeps one of the two."""

    name: bytes
    inode: int


def signature(width: int, height: int, miniature: bytes) -> bytes:
    """Ends with each value's lowest bit, which narrows a search and shows nothing."""
    odd = np.packbits(np.frombuffer(miniature, np.uint8) & 1)
    return _HEAD.pack(width, height, sum(miniature)) + odd.tobytes()


def signature_distance(one: bytes, other: bytes) -> int:
    """In how many of their lowest bits two miniatures differ."""
    return (int.from_bytes(one[_HEAD.size :]) ^ int.from_bytes(other[_HEAD.size :])).bit_count()


def assign_key(
    db: sqlite3.Connection,
    fingerprint: bytes,
    decoding: Decoding,
    thumbnail: bytes,
    origin: Origin | None,
) -> bytes:
    """Give a new photo its picture key."""
    # A file that comes back finds what was stored for it, even if it decodes differently now.
    is_in_use = db.execute("SELECT 1 FROM keys_in_use WHERE key = ?", [fingerprint]).fetchone()
    if not is_in_use and (known := _known_key(db, decoding, thumbnail, origin)):
        return known
    put_decoding(db, fingerprint, decoding)
    return fingerprint


def _known_key(
    db: sqlite3.Connection, decoding: Decoding, thumbnail: bytes, origin: Origin | None
) -> bytes | None:
    """The key of a picture with these pixels, or else of the nearest from another decoder.

    Two screenshots can be that near. So such a picture must also have the same thumbnail, or a file
    of the same origin. One that has left the library has neither, and needs the same signature.
    """
    name, inode = origin or (None, None)
    width, height, total = _HEAD.unpack_from(decoding.signature)
    least = _HEAD.pack(width, height, max(0, total - _MOST_ROUNDED))
    beyond = _HEAD.pack(width, height, total + _MOST_ROUNDED + 1)  # sorts before all that it starts
    known = db.execute(
        f"""
        -- Stepping from each decoder to the next reads only one row of each.
        WITH RECURSIVE decoders (name) AS (
            SELECT min(decoder) FROM pictures
            UNION ALL SELECT (SELECT min(decoder) FROM pictures WHERE decoder > name)
            FROM decoders WHERE name NOT NULL
        )
        SELECT key FROM (
            SELECT key, signature, rowid AS number, -1 AS distance FROM pictures
            WHERE decoder = :decoder AND signature = :signature AND pixel_hash = :pixel_hash
            UNION ALL
            SELECT key, signature, rowid, signature_distance(signature, :signature) AS distance
            FROM pictures
            WHERE decoder IN (SELECT name FROM decoders WHERE name != :decoder)
                AND signature BETWEEN :least AND :beyond AND distance <= {_MOST_ROUNDED}
        ) AS near
        WHERE distance < 0 OR ifnull(
            (
                SELECT max((jpeg = :thumbnail OR name = :name OR inode = :inode) IS TRUE)
                FROM photos CROSS JOIN thumbnails ON thumbnails.photo = id
                LEFT JOIN files ON files.photo = id WHERE picture_key = near.key
            ),
            signature = :signature
        )
        ORDER BY distance, NOT EXISTS (SELECT * FROM keys_in_use WHERE key = near.key), number DESC
        """,
        decoding._asdict()
        | {"least": least, "beyond": beyond}
        | {"thumbnail": thumbnail, "name": name, "inode": inode or None},
    ).fetchone()
    return bytes(known[0]) if known else None


def put_decoding(db: sqlite3.Connection, key: bytes, decoding: Decoding) -> None:
    db.execute("REPLACE INTO pictures VALUES (?, ?, ?, ?)", (key, *decoding))


def sign_upgraded(db: sqlite3.Connection) -> None:
    """Note the signatures of the photos from format 1, which the upgrade had no time for."""
    db.execute(
        "INSERT INTO keys_in_use SELECT picture_key FROM photos EXCEPT SELECT key FROM pictures"
    )


def forget_unused(db: sqlite3.Connection) -> None:
    """Forget the pictures that have left the library, unless the user made something."""
    db.execute(
        "DELETE FROM pictures WHERE key IN"
        " (SELECT key FROM pictures EXCEPT SELECT picture_key FROM photos"
        " EXCEPT SELECT * FROM keys_in_use)"
    )
