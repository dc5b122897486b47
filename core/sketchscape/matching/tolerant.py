"""The default matcher, which forgives a wrong label in the photo or sketch, and a wrong place."""

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Floats, Ints, Mask, pool
from sketchscape.labels import FIRST_TAUGHT_CODE, LABELS, Label
from sketchscape.matching import alignment
from sketchscape.matching.catalogue import Catalogue
from sketchscape.matching.evidence import CREDIT, FINE_BLUR, FLOOR, log_evidence
from sketchscape.matching.ranking import Candidates, Ranking
from sketchscape.sketching.sketch import Sketch

SHORTLIST = 600


def rank(sketch: Sketch, candidates: Candidates, top: int) -> Ranking:
    catalogue = candidates.catalogue
    regions = sketch.label_regions()
    weights = _cell_weights(regions)
    rough = catalogue.weighted_sum(
        "doubt", dict(zip(regions, pool(weights, BLOCKS) * 64, strict=True))
    )
    ids = candidates.best(-rough, max(SHORTLIST, 2 * top))
    if not regions or not len(ids):
        return candidates.ranked(ids, np.zeros(len(ids), np.float32), top)
    probabilities = catalogue.probabilities(ids).reshape(len(ids), len(LABELS), -1)
    credit = (CREDIT[[label.code for label in regions]] @ probabilities).transpose(1, 0, 2)
    evidence = log_evidence(credit.reshape(len(regions), -1, PATCHES, PATCHES), FINE_BLUR)
    scores = np.exp(
        alignment.agreement(evidence.reshape(credit.shape), alignment.placements(weights))
    )
    return candidates.ranked(ids, scores, top)


def _cell_weights(regions: dict[Label, Mask]) -> Floats:
    masks = np.array(list(regions.values()), np.float32).reshape(-1, 64, 64)
    weights = masks / np.sqrt(masks.sum(axis=(1, 2), keepdims=True))
    return weights / weights.sum()
