"""The date, camera, rating, keywords and place of each file."""

import sqlite3
from datetime import datetime
from typing import NamedTuple

from sketchscape.storage.packing import pack_time

_FILE_TIME, _LAST_EDIT, _FOLDER_NAME = GUESSED = "file time", "last edit", "folder name"
"""The date sources that only guess when a photo was taken. Rating its file can change them."""

_MOST_ALIKE = 16
"""Versions of one picture that are looked at, so that thousands cost no more than a few."""
_PICTURE = "(SELECT picture_key FROM photos WHERE id = {})"


class FileDetails(NamedTuple):
    """What a file and its sidecars say of it. The fields are those of `Photo`."""

    taken: datetime
    date_source: str
    camera: str | None = None
    rating: int | None = None
    keywords: tuple[str, ...] = ()
    place: str | None = None


def put_details(db: sqlite3.Connection, key: tuple[bytes, bytes], details: FileDetails) -> None:
    """Replace the details of the file with this directory and name, if the library has it."""
    row = db.execute(
        "SELECT file_id FROM files JOIN directories ON directories.id = directory"
        " WHERE path = ? AND name = ?",
        key,
    ).fetchone()
    if row is None:
        return
    taken, source, guess = pack_time(details.taken), str(details.date_source), None
    if source in GUESSED:
        guess = taken
        taken, source = _date_before_tagging(db, row[0], guess, source) or (taken, source)
    keywords = "\n".join(" ".join(keyword.split()) for keyword in details.keywords)
    db.execute(
        "UPDATE files SET (taken, date_source, file_time, rating, camera, keywords, place)"
        " = (?, ?, ?, ?, ?, ?, ?), dated_photo = photo,"
        " shape = (SELECT (width > height) - (width < height) FROM photos WHERE id = photo)"
        " WHERE file_id = ?",
        (
            taken,
            source,
            guess,
            details.rating,
            *map(_storable, (details.camera, keywords, details.place)),
            row[0],
        ),
    )


def _date_before_tagging(
    db: sqlite3.Connection, file: int, guess: int, source: str
) -> tuple[int, str] | None:
    """The date and its source that an undated file had before it was rated or tagged, if it was.

    `guess` is what `source` gives now. A new last edit is a correction, and so is another folder.
    """
    found: tuple[int, str] | None = db.execute(
        f"""
        SELECT taken, date_source FROM (
            -- The file itself, if it is untouched, or has other bytes but the same picture.
            SELECT taken, date_source FROM files WHERE file_id = :file AND (
                file_time = :guess AND taken != :guess
                OR :source != '{_LAST_EDIT}' AND dated_photo != photo
                -- Format 1 knew no dated folders.
                AND (:source = '{_FILE_TIME}' OR file_time NOT NULL)
                AND {_PICTURE.format("files.dated_photo")} = {_PICTURE.format("files.photo")}
            )
            UNION ALL
            -- What a new file was before it was tagged and moved.
            SELECT old.taken, old.date_source FROM files AS new
            CROSS JOIN files AS old ON old.photo IN (
                SELECT alike.id FROM photos AS shown CROSS JOIN photos AS alike USING (picture_key)
                WHERE shown.id = new.photo AND alike.id != shown.id
                ORDER BY alike.id DESC LIMIT {_MOST_ALIKE}
            )
            WHERE new.file_id = :file AND new.dated_photo IS NULL AND :source = '{_FILE_TIME}'
                AND (old.name = new.name OR old.inode = new.inode)
            UNION ALL
            -- What it was before it was moved, if it had been tagged earlier.
            SELECT old.taken, old.date_source FROM files AS new
            CROSS JOIN files AS old ON old.photo = new.photo AND old.file_time = :guess
            WHERE new.file_id = :file AND new.dated_photo IS NULL AND old.taken != old.file_time
        )
        WHERE date_source IN ('{_FILE_TIME}', '{_LAST_EDIT}')
            AND (taken < :guess OR :source = '{_FOLDER_NAME}')
        ORDER BY taken LIMIT 1
        """,
        {"file": file, "guess": guess, "source": source},
    ).fetchone()
    return found


def _storable(text: str | None) -> str | None:
    """SQLite takes no lone surrogate, which broken metadata can hold."""
    return text.encode(errors="replace").decode() if text else None
