"""Teaching a label, by folders of examples or by strokes, and keeping it fitted."""

import os
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sketchscape.errors import LibraryError, QueryError
from sketchscape.grids import CELLS, Mask
from sketchscape.labelling import Model
from sketchscape.labels import FIRST_TAUGHT_CODE, Label, canonical_name
from sketchscape.learning import examples, naming
from sketchscape.learning.fitting import fit_head
from sketchscape.learning.lessons import (
    NO,
    YES,
    Brush,
    Lesson,
    load_brushes,
    load_lessons,
    save_brush,
    vocabulary_of,
)
from sketchscape.results import Photo
from sketchscape.sketching.sketch import blank_grid
from sketchscape.storage import photos
from sketchscape.storage.database import Database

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
        label = vocabulary_of(load_brushes(db)).by_name.get(canonical_name(name))
        if label and label.code < FIRST_TAUGHT_CODE:
            label = None  # so that its name is refused
        earlier = load_lessons(db, label) if label else []
        stored = examples.stored_lessons(db, "id = ?", photos.held(db, photo).id)
    if not stored:
        raise LibraryError(f"{photo.path}: the library has no features for it; index it again")
    lessons = [lesson for lesson in earlier if lesson.fingerprint != stored[0].fingerprint]
    if np.any(yes) or np.any(no):
        lessons.append(replace(stored[0], shows=bool((strokes == YES).any()), strokes=strokes))
    return _fit(database, model, label or name, lessons)


def refit_outdated(database: Database, model: Model) -> None:
    """Learn again, from its lessons, each label that was fitted to another model's features."""
    with database.reading() as db:
        outdated = [brush.label for brush in load_brushes(db) if brush.model != model.id]
    for label in outdated if model.teachable else ():
        with database.reading() as db:
            lessons = load_lessons(db, label)
        with suppress(TooFewPhotosError):  # It waits for the library to fill again.
            _fit(database, model, label, lessons)


class TooFewPhotosError(LibraryError):
    """There is nothing to tell a label apart from."""


def _check_teachable(model: Model) -> None:
    if not model.teachable:
        raise LibraryError(f"the {model.name} labeller cannot be taught; only the network can")


def _fit(database: Database, model: Model, label: Label | str, lessons: list[Lesson]) -> Label:
    """Fit and store a known label, or a new one by its name. A failure changes nothing."""
    if not any(lesson.shows for lesson in lessons):
        raise LibraryError("paint at least one stroke over the thing itself")
    with database.reading() as db:
        current, total = photos.count_by_model(db, model.id), photos.count_photos(db)
        if current < min(total / 2, _BACKGROUND_PHOTOS):
            raise TooFewPhotosError(
                "most photos were labelled by an older model; run 'sketchscape index' first"
            )
        lessons = [examples.relearnt(db, lesson, model) for lesson in lessons]
        lessons.sort(key=lambda lesson: lesson.fingerprint)
        background = examples.background(db, model, _BACKGROUND_PHOTOS, lessons)
    without = sum(not lesson.shows and lesson.strokes is None for lesson in lessons)
    if len(background.scene) + without < FEWEST_EXAMPLES:
        raise TooFewPhotosError(
            "too few photos without the label to compare with; index some, or give a folder of them"
        )
    head = fit_head(lessons, background)
    with database.writing() as db:
        if isinstance(label, str):
            label = naming.new_label(label, vocabulary_of(load_brushes(db)))
        save_brush(db, Brush(label, model.id, head), lessons)
    return label
