"""Fitting a head to what the user showed, with the rest of the library as what it is not."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from sketchscape.grids import PATCHES, Floats, Mask, pool
from sketchscape.labelling.base import FEATURES
from sketchscape.learning.extraction import extract, principal_space
from sketchscape.learning.heads import apply_head
from sketchscape.learning.lessons import NO, YES, Lesson

STRICTNESS = 0.01
"""The inverse of the penalty on a head's weights."""
SCENE_SCALE = 0.7
"""Shrinks the photo's mean features, so that a patch's own count for more."""
RARITY = 4.0
"""What is not the label weighs this many times what is, as most of a library is not."""
SUSPECTS = 0.1
"""The share of the library's sample that is set aside, as the likeliest to show the label."""
_NEGATIVES_PER_PHOTO = 32


def fit_head(lessons: Sequence[Lesson], background: Floats) -> Floats:
    """Fit to the lessons and to (photos, 16, 16, FEATURES) photos that mostly lack the label."""
    without = [lesson.features for lesson in lessons if not lesson.shows and lesson.strokes is None]
    known_without = np.array(without, np.float32).reshape(-1, *background.shape[1:])
    head = None
    for _ in range(2):
        kept = background if head is None else _least_like(head, background)
        negatives = _sampled(np.concatenate([known_without, kept]))
        positives = [*_painted(lessons, YES), *_extracted(lessons, negatives[:, :FEATURES])]
        head = _logistic(positives, _painted(lessons, NO), negatives)
    assert head is not None
    return head


def _described(features: Floats) -> Floats:
    """From (..., 16, 16, FEATURES) to (..., 256, 2 * FEATURES): each patch and its scene."""
    patches = features.reshape(*features.shape[:-3], PATCHES**2, FEATURES)
    scene = SCENE_SCALE * patches.mean(axis=-2, keepdims=True)
    return np.concatenate(np.broadcast_arrays(patches, scene), axis=-1)


def _sampled(photos: Floats) -> Floats:
    """Some of each photo's patches: all of them where photos are few."""
    described = _described(photos).reshape(-1, 2 * FEATURES)
    count = max(_NEGATIVES_PER_PHOTO * len(photos), min(len(described), 8192))
    sample: Floats = np.random.default_rng(0).choice(described, count, replace=False)
    return sample


def _painted(lessons: Sequence[Lesson], code: int) -> list[Floats]:
    """For each photo with strokes of a kind, the patches under them."""
    patches = []
    for lesson in lessons:
        if lesson.strokes is not None and (lesson.strokes == code).any():
            cover = pool(lesson.strokes == code, PATCHES).ravel()
            patches.append(_described(lesson.features)[cover >= cover.max() / 4])
    return patches


def _extracted(lessons: Sequence[Lesson], negatives: Floats) -> list[Floats]:
    """For each photo that shows the label somewhere, the patches that other photos seldom have."""
    photos = [
        _described(lesson.features) for lesson in lessons if lesson.shows and lesson.strokes is None
    ]
    if not photos:
        return []
    own = [photo[:, :FEATURES] for photo in photos]
    extraction = extract(own, negatives, space=principal_space(np.concatenate([*own, negatives])))
    # The rarest cluster is taken even if it fails the thesis's test, for there must be something.
    chosen: Mask = extraction.chosen() | (
        extraction.ratios[extraction.clusters] == extraction.ratios.min()
    )
    return [
        photo[mask]
        for photo, mask in zip(photos, np.split(chosen, len(photos)), strict=True)
        if mask.any()
    ]


def _least_like(head: Floats, background: Floats) -> Floats:
    order = np.argsort(apply_head(head, background).mean(axis=(1, 2)))
    return background[order[: len(order) - int(SUSPECTS * len(order))]]


def _logistic(positives: list[Floats], denied: list[Floats], negatives: Floats) -> Floats:
    """Weigh each photo's lesson alike, however many patches it has."""
    groups = [*positives, *denied, negatives]
    totals = [1 / len(positives)] * len(positives) + [1.0] * len(denied) + [RARITY]
    sizes = [len(group) for group in groups]
    weights = np.repeat(1000 * np.divide(totals, sizes), sizes)
    is_label = np.repeat(np.arange(len(groups)) < len(positives), sizes)
    model = LogisticRegression(C=STRICTNESS, max_iter=1000).fit(
        np.concatenate(groups), is_label, weights
    )
    own, scene = model.coef_.reshape(2, FEATURES)
    return np.concatenate([own, SCENE_SCALE * scene, model.intercept_]).astype(np.float32)
