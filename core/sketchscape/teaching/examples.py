"""Turning photos, in the library or in a folder of examples, into lessons."""

import io
import os
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PIL import Image

from sketchscape.errors import LibraryError
from sketchscape.indexing.reports import Progress
from sketchscape.indexing.run import Run
from sketchscape.labelling import Model
from sketchscape.labelling.base import Features
from sketchscape.pictures import Picture
from sketchscape.storage import packing
from sketchscape.storage.database import Database
from sketchscape.teaching.lessons import Lesson

MOST_EXAMPLES = 1000
"""In one folder."""

_STORED = """
    SELECT fingerprint, jpeg, model, packed FROM photos
    CROSS JOIN thumbnails ON thumbnails.photo = id CROSS JOIN features ON features.photo = id
"""


def stored_lessons(db: sqlite3.Connection, condition: str, *parameters: object) -> list[Lesson]:
    """The photos of a library that meet an SQL condition, as lessons that show the label."""
    return [
        Lesson(fingerprint, True, None, jpeg, model, features)
        for fingerprint, jpeg, model, features in db.execute(
            f"{_STORED} WHERE {condition}", parameters
        )
    ]


def read_examples(folder: str | os.PathLike[str], model: Model, *, shows: bool) -> list[Lesson]:
    """Index a folder on its own, so that examples are found and read just as photos are."""

    def refuse_too_many(progress: Progress) -> None:
        if max(progress.done, progress.total or 0) > MOST_EXAMPLES:
            raise LibraryError(f"{os.fspath(folder)}: more than {MOST_EXAMPLES:,} examples")

    with tempfile.TemporaryDirectory() as scratch, closing(Database(Path(scratch))) as examples:
        report = Run(examples, on_progress=refuse_too_many).index([folder], model.name)
        for problem in report.problems:
            raise LibraryError(f"{problem.path}: {problem.cause}")
        with examples.reading() as db:
            return [replace(lesson, shows=shows) for lesson in stored_lessons(db, "TRUE")]


def relearnt(db: sqlite3.Connection, lesson: Lesson, model: Model) -> Lesson:
    """A lesson with the features that a model gives its photo."""
    if lesson.model == model.id:
        return lesson
    if stored := stored_lessons(db, "fingerprint = ? AND model = ?", lesson.fingerprint, model.id):
        return replace(lesson, model=model.id, features=stored[0].features)
    image = Image.open(io.BytesIO(lesson.jpeg))
    features = model.load().label(Picture(image, *image.size).pixels).features
    assert features is not None
    return replace(lesson, model=model.id, features=packing.pack_features(features))


def background(db: sqlite3.Connection, model: Model, count: int, lessons: list[Lesson]) -> Features:
    """The features of a fair sample of the library's other photos."""
    shown = {lesson.fingerprint for lesson in lessons}
    # Fingerprints are random, and unlike ids the same whatever the order of indexing.
    sample = stored_lessons(db, "+model = ? ORDER BY fingerprint LIMIT ?", model.id, count)
    features = [photo.features for photo in sample if photo.fingerprint not in shown]
    return packing.unpack_features(features)
