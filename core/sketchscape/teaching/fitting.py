"""Fitting a head to what the user showed, with the rest of the library as what it is not."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from sketchscape.grids import PATCHES, Floats, Mask, pool
from sketchscape.labelling.base import FEATURES, Features
from sketchscape.storage.packing import unpack_features
from sketchscape.teaching.extraction import extract, principal_space
from sketchscape.teaching.heads import Head, directions
from sketchscape.teaching.lessons import NO, YES, Lesson

SUSPECTS = 0.05
"""The share of the library's sample that is set aside, as the likeliest to show the label."""
SCENE_SAY = 1.5
"""Logits for each standard deviation by which a scene stands out."""
SCENE_BAR = 1.8
"""The standard deviations that give even odds."""
_SCENE_RIDGE = 20.0
_PATCH_FREEDOM = 1.0
_NEGATIVE_PATCHES = 12_000


def fit_head(lessons: Sequence[Lesson], background: Features) -> Head:
    """Fit to the lessons, and to photos that mostly lack the label."""
    shown = unpack_features([lesson.features for lesson in lessons])
    patches, scenes = map(np.concatenate, zip(shown, background, strict=True))
    is_lesson = np.arange(len(scenes)) < len(lessons)
    shows = np.array([lesson.shows for lesson in lessons] + [False] * len(background.scene))
    is_painted = np.zeros_like(shows)
    is_painted[is_lesson] = [lesson.strokes is not None for lesson in lessons]

    usual = scenes[~shows].mean(axis=0)
    scenes = directions(scenes, usual)
    certainty = np.where(is_lesson, 100 / len(lessons), 1)
    suspicion = scenes @ _scene_weights(scenes, shows, certainty) * ~is_lesson
    certainty[np.argsort(-suspicion)[: int(SUSPECTS * len(background.scene))]] = 0
    scene_weights = _scene_weights(scenes, shows, certainty)
    # Judge a scene by how far it stands out from the others.
    others = scenes[~shows] @ scene_weights
    scale = SCENE_SAY / max(others.std(), 1e-6)
    scene_bias = -scale * others.mean() - SCENE_SAY * SCENE_BAR

    negatives = _sample(patches[~shows & ~is_painted & (certainty > 0)])
    positives = _painted(lessons, patches, YES) + _extracted(
        patches[shows & ~is_painted], negatives
    )
    patch_weights, bias = _patch_weights(positives, _painted(lessons, patches, NO), negatives)
    biases = np.array([bias, scene_bias], np.float32)
    return Head(patch_weights, usual, scene_weights * np.float32(scale), biases)


def _scene_weights(scenes: Floats, shows: Mask, certainty: Floats) -> Floats:
    weights: Floats = Ridge(_SCENE_RIDGE).fit(scenes, shows, certainty).coef_.astype(np.float32)
    return weights


def _sample(photos: Floats) -> Floats:
    patches = photos.reshape(-1, FEATURES)
    return np.random.default_rng(0).choice(patches, min(len(patches), _NEGATIVE_PATCHES), False)


def _painted(lessons: Sequence[Lesson], photos: Floats, code: int) -> list[Floats]:
    """For each photo with strokes of a kind, the patches under them."""
    painted = []
    for lesson, patches in zip(lessons, photos, strict=False):
        if lesson.strokes is not None and (lesson.strokes == code).any():
            cover = pool(lesson.strokes == code, PATCHES)
            painted.append(patches[cover >= cover.max() / 4])
    return painted


def _extracted(photos: Floats, negatives: Floats) -> list[Floats]:
    """For each photo that shows the label somewhere, the patches that other photos seldom have."""
    if not len(photos):
        return []
    each = list(photos.reshape(len(photos), -1, FEATURES))
    found = extract(each, negatives, space=principal_space(np.concatenate([*each, negatives])))
    # The rarest cluster is taken even if it fails the thesis's test, for there must be something.
    chosen = np.split(found.chosen() | (found.clusters == found.ratios.argmin()), len(each))
    return [patches[mask] for patches, mask in zip(each, chosen, strict=True) if mask.any()]


def _patch_weights(
    positives: list[Floats], denied: list[Floats], negatives: Floats
) -> tuple[Floats, float]:
    """Logistic regression in which each photo's lesson weighs alike, however many its patches."""
    groups = [*positives, *denied, negatives]
    totals = [1 / len(positives)] * len(positives) + [1.0] * (len(denied) + 1)
    sizes = [len(group) for group in groups]
    is_label = np.repeat(np.arange(len(groups)) < len(positives), sizes)
    model = LogisticRegression(C=_PATCH_FREEDOM, max_iter=1000)
    model.fit(np.concatenate(groups), is_label, np.repeat(np.divide(totals, sizes), sizes))
    return model.coef_[0].astype(np.float32), model.intercept_[0]
