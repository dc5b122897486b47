"""Giving words to photos that are in the library already."""

import os
from functools import partial

import numpy as np

from sketchscape.indexing import tasks
from sketchscape.indexing.filesystem import is_placeholder
from sketchscape.indexing.pool import Pool
from sketchscape.indexing.tasks import Models, PackedEmbeddings
from sketchscape.indexing.worker import Failure
from sketchscape.labelling import Model, words
from sketchscape.results import Photo
from sketchscape.storage import embeddings, folders, listing, photos
from sketchscape.storage.database import Database
from sketchscape.storage.folders import FileState, StoredFile

_WORDS_ONLY = Models(words=True)


def photos_to_embed(database: Database) -> list[int]:
    """Newest first."""
    with database.reading() as db:
        lacking: list[int] = embeddings.lacking(db, words.model_id()).tolist()
    return lacking


def embed(
    database: Database, pool: Pool, labeller: Model, photo: int
) -> tuple[int, PackedEmbeddings | None]:
    """Embed a photo from a file that still holds it, or else once from its thumbnail."""
    ids = np.array([photo])
    with database.reading() as db:
        files = folders.files_of(db, photo)
        listed: Photo = listing.files_of(db, ids)[photo][0]
    made: PackedEmbeddings | Failure | None = None
    if file := next(filter(_is_readable, files), None):
        models = Models(labeller if labeller.teachable else None, words=True)
        path = os.fsdecode(file.path)
        task = partial(tasks.embed_file, path, listed.fingerprint, models.labeller)
        made = pool.run(task, models, file.size)
    if not isinstance(made, PackedEmbeddings):
        with database.reading() as db:
            has_one = embeddings.load_packed(db, ids, words.model_id()) != [None]
            jpeg = photos.load_thumbnail(db, listed)
        made = None if has_one else pool.run(partial(tasks.embed_thumbnail, jpeg), _WORDS_ONLY)
    return photo, made if isinstance(made, PackedEmbeddings) else None


def _is_readable(file: StoredFile) -> bool:
    try:
        is_as_indexed = not file.offline and FileState.of(os.stat(file.path)).stamp == file.stamp
    except OSError:
        return False
    return is_as_indexed and not is_placeholder(file.path)
