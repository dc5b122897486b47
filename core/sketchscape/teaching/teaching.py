"""Teaching a label, by folders of examples or by strokes, and keeping it fitted."""

import os
import sqlite3
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sketchscape.errors import LibraryError, QueryError
from sketchscape.grids import CELLS, Mask
from sketchscape.labelling import Model
from sketchscape.results import Photo
from sketchscape.sketching.labels import Label, canonical_name
from sketchscape.sketching.sketch import blank_grid
from sketchscape.storage import photos
from sketchscape.storage.database import Database
from sketchscape.teaching import examples, naming
from sketchscape.teaching.lessons import (
    NO,
    YES,
    Brush,
    Lesson,
    load_brushes,
    load_lessons,
    save_brush,
    vocabulary_of,
)

FEWEST_EXAMPLES = 3
"""Of photos with the label, and of photos without it."""
_BACKGROUND_PHOTOS = 400

Folder = str | os.PathLike[str]


def teach(
    database: Database, model: Model, name: str, with_it: Folder, without_it: Folder | None
) -> Label:
    """Learn a new label from photos that show it somewhere."""
    _check_teachable(model)
    with database.reading() as db:
        naming.new_label(name, vocabulary_of(load_brushes(db)))  # to refuse before the slow part
    lessons: dict[bytes, Lesson] = {}
    for folder, shows in ((with_it, True), (without_it, False)):
        if folder is not None:
            found = examples.read_examples(folder, model, shows=shows)
            if len(found) < FEWEST_EXAMPLES:
                raise LibraryError(
                    f"{os.fspath(folder)}: too few examples; it has {len(found)} different"
                    f" photos, and teaching needs {FEWEST_EXAMPLES}"
                )
            if any(lesson.fingerprint in lessons for lesson in found):
                raise LibraryError("the same photo is among those with the label and those without")
            lessons |= {lesson.fingerprint: lesson for lesson in found}
    return _fit(database, model, name, list(lessons.values()))


def teach_strokes(
    database: Database, model: Model, name: str, photo: Photo, yes: Mask, no: Mask
) -> Label:
    """Say where a library's photo shows a label, new or taught, and where it does not."""
    _check_teachable(model)
    if np.shape(yes) != (CELLS, CELLS) or np.shape(no) != (CELLS, CELLS):
        raise QueryError(f"strokes are {CELLS}x{CELLS} masks")
    strokes = blank_grid()
    strokes[np.asarray(yes, bool)], strokes[np.asarray(no, bool)] = YES, NO
    with database.reading() as db:
        brush = next((b for b in load_brushes(db) if b.label.name == canonical_name(name)), None)
        earlier = load_lessons(db, brush.label) if brush else []
        stored = examples.stored_lessons(db, "id = ?", photos.held(db, photo).id)
    if not stored:
        raise LibraryError(f"{photo.path}: the library has no features for it; index it again")
    fingerprint = stored[0].fingerprint
    lessons = {lesson.fingerprint: lesson for lesson in earlier}
    if np.any(yes) or np.any(no):
        shows = bool((strokes == YES).any())
        lessons[fingerprint] = replace(stored[0], shows=shows, strokes=strokes)
    elif fingerprint in lessons and lessons[fingerprint].strokes is not None:
        del lessons[fingerprint]  # Its strokes were erased. An example from a folder had none.
    return _fit(database, model, brush or name, list(lessons.values()))


def refit_outdated(database: Database, model: Model) -> None:
    """Learn again, from its lessons, each label that was fitted to another model's features."""
    with database.reading() as db:
        outdated = [brush for brush in load_brushes(db) if brush.model != model.id]
    for brush in outdated if model.teachable else ():
        with database.reading() as db:
            lessons = load_lessons(db, brush.label)
        if lessons:  # or else it has just been removed
            with suppress(_NotNowError):  # The next refresh tries again.
                _fit(database, model, brush, lessons)


class _NotNowError(LibraryError):
    """The lessons are sound, but the library's state keeps them from being learnt."""


def _check_teachable(model: Model) -> None:
    if not model.teachable:
        raise LibraryError(f"the {model.name} labeller cannot be taught; only the network can")


def _fit(database: Database, model: Model, brush: Brush | str, lessons: list[Lesson]) -> Label:
    """Fit and store a known brush, or a new one by its name. A failure changes nothing."""
    if not any(lesson.shows for lesson in lessons):
        raise LibraryError("paint at least one stroke over the thing itself")
    with database.reading() as db:
        current, total = photos.count_by_model(db, model.id), photos.count_photos(db)
        if current < min(total / 2, _BACKGROUND_PHOTOS):
            raise _NotNowError(
                "most photos were labelled by an older model; run 'sketchscape index' first"
            )
        lessons = [examples.relearnt(db, lesson, model) for lesson in lessons]
        lessons.sort(key=lambda lesson: lesson.fingerprint)
        background = examples.background(db, model, _BACKGROUND_PHOTOS, lessons)
    without = sum(not lesson.shows and lesson.strokes is None for lesson in lessons)
    if len(background.scene) + without < FEWEST_EXAMPLES:
        raise _NotNowError(
            "too few photos without the label to compare with; index some, or give a folder of them"
        )
    from sketchscape.teaching.fitting import fit_head  # scikit-learn is slow to import

    head = fit_head(lessons, background)
    with database.writing() as db:
        label = _label_now(db, brush)
        save_brush(db, Brush(label, model.id, head), lessons)
    return label


def _label_now(db: sqlite3.Connection, brush: Brush | str) -> Label:
    """The label to store a fit under. Fitting holds no lock, so the brush may have changed."""
    brushes = load_brushes(db)
    if isinstance(brush, str):
        return naming.new_label(brush, vocabulary_of(brushes))
    for now in brushes:
        if now.label.code == brush.label.code and now.head.pack() == brush.head.pack():
            return now.label
    raise _NotNowError(f"{brush.label.name} was changed meanwhile; try again")
