"""Obeid, Jedynak and Daoudi's index: how much of a photo each label covers, wherever it is."""

import numpy as np
from numpy.typing import NDArray

from sketchscape.errors import QueryError
from sketchscape.grids import CELLS, Floats
from sketchscape.search.ranking import Candidates, Ranking
from sketchscape.sketching.labels import OTHER, TEXTURES, Label
from sketchscape.sketching.mix import Mix
from sketchscape.sketching.sketch import Sketch


def mix_of(sketch: Sketch) -> Mix:
    """The share of the canvas under each painted label.

    A sketch without gaps, such as a photo's label map, also rules out the textures that it lacks.
    Their members are counted together, as in the paper.
    """
    regions = sketch.label_regions()
    if not regions:
        raise QueryError("the proportions matcher compares labels, and the sketch has only colours")
    shares = {label: float(region.mean()) for label, region in regions.items()}
    is_whole = sum(shares.values()) == 1
    for texture in TEXTURES:
        if is_whole or texture in shares:
            members = [label for label in shares if set(label.members) <= set(texture.members)]
            shares[texture] = sum(shares.pop(label) for label in members)
    shares.pop(OTHER, None)
    return Mix(shares)


def rank(mix: Mix, candidates: Candidates, top: int) -> Ranking:
    """Rank by squared distance over the named labels. The score is 1 at distance 0, and 0 at 2."""

    def squared_gap(label: Label, areas: NDArray[np.uint16]) -> Floats:
        shares = areas.sum(axis=0, dtype=np.uint16) / np.float32(CELLS**2)
        gap: Floats = np.square(shares - np.float32(mix.shares[label]))
        return gap

    distances = candidates.catalogue.scan("areas", list(mix.shares), squared_gap)
    scores = np.round(1 - np.sqrt(distances / 2), 6)
    ids = candidates.best(scores, top)
    return candidates.ranked(ids, scores[ids], top)
