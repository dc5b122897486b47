"""Fitting a classifier to the words model's features.

They are good enough that the mean of the examples, a prototype, does better than a regression.
"""

from collections.abc import Sequence

import numpy as np

from sketchscape.grids import BLOCKS, Floats, pool
from sketchscape.labelling.base import Features
from sketchscape.labelling.words.adapter import WHOLE_SIZE, region_query, unit
from sketchscape.storage.lessons import NO, YES, Lesson
from sketchscape.teaching.classifier import Classifier, directions, standardised
from sketchscape.teaching.spaces import WordsSpace

SCENE_SLOPE, SCENE_BAR = 1.5, 1.5
PATCH_SLOPE, PATCH_BAR = 1.5, 2.2
"""As `standardised` takes them."""
SHRINKAGE = 3.0
"""What is added to the diagonal of the regions' covariance, in units of its mean."""
DENIAL = 0.6
"""How far a prototype moves away from what the user said is not the thing."""
NAME_WEIGHT = 1.0
"""How many examples the label's name is worth, if the examples bear it out."""
_NAME_AGREEMENT = (1.0, 2.5)
"""The standard deviations by which examples match the name: from not counting to counting."""
_BEST_REGIONS = 16
"""Of the 64 in an example that was not painted over, how many are taken to be the thing."""


def fit_classifier(
    lessons: Sequence[Lesson], shown: Features, background: Features, name: Floats | None
) -> Classifier:
    """Fit to the lessons' features, to photos that mostly lack the label, and to its name."""
    regions = shown.patches.reshape(len(lessons), BLOCKS**2, -1)
    all_others = background.patches.reshape(-1, regions.shape[-1])
    shows = np.array([lesson.shows for lesson in lessons])
    yes, no = (np.array([_cover(lesson, code) for lesson in lessons]) for code in (YES, NO))

    # In an example without strokes, the thing is what is most like all the examples.
    is_vague = shows & ~yes.any(axis=1)
    yes[is_vague] = 1 - no[is_vague] + 1e-6
    likeness = regions[is_vague] @ (_means(regions, yes).sum(axis=0) / shows.sum())
    bar = np.sort(likeness * yes[is_vague], axis=1)[:, -_BEST_REGIONS, None]
    yes[is_vague] *= likeness * yes[is_vague] >= bar
    no[~shows & ~no.any(axis=1)] = 1

    things, denied = _means(regions, yes), _means(regions, no)
    usual = background.scene.mean(axis=0)
    others = directions(background.scene, usual)
    whole = shown.scene[:, :WHOLE_SIZE]
    scenes = directions(WordsSpace.scene(whole, things + denied * ~shows[:, None]), usual)
    patch_weights = _prototype(things[shows], denied[no.any(axis=1)])
    scene_weights = _prototype(scenes[shows], scenes[~shows])
    patch_weights = _whitened(patch_weights, all_others[::5])
    if name is not None:
        query = region_query(name)
        by_name = all_others @ query
        example_scores = (regions @ query * yes).sum(axis=1)[shows] / yes.sum(axis=1)[shows]
        agreement = (example_scores.mean() - by_name.mean()) / max(by_name.std(), 1e-6)
        weight = np.interp(agreement, _NAME_AGREEMENT, (0, NAME_WEIGHT)) / np.sqrt(shows.sum())
        patch_weights = _joined(patch_weights, query, weight, all_others)
        scene_weights = _joined(scene_weights, WordsSpace.scene(name, query), weight, others)

    patch_weights, patch_bias = standardised(patch_weights, all_others, PATCH_SLOPE, PATCH_BAR)
    scene_weights, scene_bias = standardised(scene_weights, others, SCENE_SLOPE, SCENE_BAR)
    return Classifier(patch_weights, usual, scene_weights, np.array([patch_bias, scene_bias]))


def _cover(lesson: Lesson, code: int) -> Floats:
    """How much of each of the 64 regions has strokes of a kind."""
    if lesson.strokes is None:
        return np.zeros(BLOCKS**2, np.float32)
    return pool(lesson.strokes == code, BLOCKS).ravel()


def _means(regions: Floats, weights: Floats) -> Floats:
    """For each photo, the direction of its regions' weighted mean, or zero without weights."""
    return unit((weights[:, None] @ regions)[:, 0])


def _prototype(positives: Floats, negatives: Floats) -> Floats:
    prototype = unit(positives.mean(axis=0))
    return prototype - DENIAL * negatives.mean(axis=0) if len(negatives) else prototype


def _whitened(direction: Floats, others: Floats) -> Floats:
    """Linear discriminant analysis: discount the directions in which all photos vary anyway."""
    centred = others - others.mean(axis=0)
    covariance = centred.T @ centred
    covariance[np.diag_indices_from(covariance)] += SHRINKAGE * covariance.diagonal().mean()
    whitened: Floats = unit(np.linalg.solve(covariance, direction))
    return whitened


def _joined(first: Floats, second: Floats, weight: float, others: Floats) -> Floats:
    """Add two directions, each scaled by the spread of its scores among other vectors."""
    first, second = (standardised(one, others, 1, 0)[0] for one in (first, second))
    return first + np.float32(weight) * second
