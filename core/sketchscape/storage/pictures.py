"""Knowing a picture again after its file was rated or tagged, which changes its fingerprint.

Photos that show the same pixels share a picture key, and what the user made is stored under it.
"""

import sqlite3

import xxhash


def thumbnail_hash(*values: object) -> bytes:
    """Hash a photo's width, height, miniature and thumbnail."""
    digest = xxhash.xxh3_128()
    for value in values:
        digest.update(value if isinstance(value, bytes) else f"{value},".encode())
    return digest.digest()


def assign_key(
    db: sqlite3.Connection, fingerprint: bytes, thumbnail: bytes, pixels: bytes
) -> bytes:
    """Give a new photo its picture key, from its thumbnail hash and its pixel hash."""
    # A file that comes back finds what was stored for it, even if it decodes differently now.
    if not db.execute("SELECT 1 FROM keys_in_use WHERE key = ?", [fingerprint]).fetchone():
        known = db.execute(
            "SELECT key FROM pictures"
            " WHERE thumbnail_hash = ? AND (pixel_hash IS NULL OR pixel_hash = ?)"
            " ORDER BY pixel_hash IS NULL,"
            " NOT EXISTS (SELECT * FROM keys_in_use AS used WHERE used.key = pictures.key),"
            " rowid DESC",
            (thumbnail, pixels),
        ).fetchone()
        if known:
            return bytes(known[0])
    put_hashes(db, fingerprint, thumbnail, pixels)
    return fingerprint


def put_hashes(db: sqlite3.Connection, key: bytes, thumbnail: bytes, pixels: bytes) -> None:
    """Note how a picture decodes today."""
    db.execute("REPLACE INTO pictures VALUES (?, ?, ?)", (key, thumbnail, pixels))


def hash_upgraded(db: sqlite3.Connection) -> None:
    """Note the thumbnail hashes of the photos from format 1, which the upgrade had no time for."""
    db.execute(
        "INSERT INTO keys_in_use SELECT picture_key FROM photos EXCEPT SELECT key FROM pictures"
    )


def forget_unused(db: sqlite3.Connection) -> None:
    """Delete the hashes of pictures that have left the library, unless the user made something."""
    db.execute(
        "DELETE FROM pictures WHERE key IN"
        " (SELECT key FROM pictures EXCEPT SELECT picture_key FROM photos"
        " EXCEPT SELECT * FROM keys_in_use)"
    )
