"""The default matcher. It forgives a wrong label in the photo or the sketch, and a wrong place.

A first pass over 8x8 summaries picks a shortlist, which is then aligned with the sketch at 16x16.
"""

import numpy as np

from sketchscape.grids import Floats, Ints, batches
from sketchscape.search.catalogue import Catalogue
from sketchscape.search.ranking import Candidates, Ranking
from sketchscape.search.tolerant.alignment import Alignment
from sketchscape.search.tolerant.emphasis import colour_emphasis, emphasis
from sketchscape.search.tolerant.evidence import Evidence, Witness, edges
from sketchscape.search.tolerant.tuning import bundled_tuning
from sketchscape.sketching.labels import FIRST_TAUGHT_CODE
from sketchscape.sketching.sketch import Sketch

SHORTLIST = 512
_ONE_IN = 1100
"""In a vast library the shortlist grows, to take about as long as the first pass."""
_MOST_ROWS = 160
"""The first pass reads only the rows of the summaries that it weighs most."""
_HALFWAY, _STEEPNESS = 0.25, 14
"""A smooth curve, which makes no ties: the photo meant mostly scores 0.7 to 0.9."""
_BATCH = 128
"""Photos aligned at a time, so that their arrays stay in the processor's cache."""

# glibc keeps twice as much spare memory as the largest block that it has freed. With less than
# a batch needs, each would be fetched from the system anew, which slows a search by half.
np.empty(8 << 20, np.uint8)


def rank(sketch: Sketch, candidates: Candidates, top: int) -> Ranking:
    scorer = Scorer(sketch, candidates.catalogue)
    ids = scorer.shortlist(candidates, top)
    return candidates.ranked(ids, scorer.scores(scorer.costs(ids)), top)


class Scorer:
    """One sketch, ready to be compared with the photos of a catalogue."""

    def __init__(self, sketch: Sketch, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._tuning = tuning = bundled_tuning()
        regions, colours = sketch.label_regions(), sketch.colour_regions()
        self._labels = list(regions)
        self.taught = [label for label in regions if label.code >= FIRST_TAUGHT_CODE]
        # The costs of a photo that is all that the sketch says, and of one with none of it.
        self._least = self._most = 0.0
        self._colour_costs = np.zeros(catalogue.size, np.float32)
        if regions:
            self._emphasis = emphasis(tuning, regions)
            self._witness = Witness(tuning, regions)
            self._alignment = Alignment(tuning, self._emphasis)
            both = np.array([[1], [0]], np.float32)
            credit = self._emphasis.shares[:, None] * both
            extremes = Evidence(credit, edges(credit.swapaxes(0, 1)), 1 - both)
            self._least, self._most = self._alignment.cost(extremes)
        if colours:
            weights = colour_emphasis(tuning, colours)
            self._colour_costs = catalogue.weighted_sum(
                "colours", dict(zip(colours, weights, strict=True))
            )
            self._most += weights.sum()

    def shortlist(self, candidates: Candidates, top: int) -> Ints:
        """The photos that are worth scoring in full."""
        length = max(SHORTLIST, 2 * top, self._catalogue.size // _ONE_IN)
        return candidates.best(-self.rough_costs(), length)

    def scores(self, costs: Floats) -> Floats:
        """Turn costs into scores from 0 to 1."""
        misfit = (costs - self._least) / np.float32(self._most - self._least)
        angles: Floats = np.arctan2(np.float32(1 / _STEEPNESS), misfit - np.float32(_HALFWAY))
        return angles / np.float32(np.pi)

    def costs(self, ids: Ints) -> Floats:
        """How unlikely, in nats, each photo makes the sketch."""
        costs = [self.costs_given(some, self.maps(some)) for some in batches(ids, _BATCH)]
        return np.concatenate(costs)

    def costs_given(self, ids: Ints, maps: Floats) -> Floats:
        """The same, were the photos' maps as given."""
        costs: Floats = self._colour_costs[ids]
        return costs + self._alignment.cost(self._witness.evidence(maps)) if self._labels else costs

    def maps(self, ids: Ints) -> Floats:
        """The (photos, planes, 256) probabilities of each built-in label, then of `taught`."""
        built_in = self._catalogue.probabilities(ids)
        taught = [self._catalogue.taught_probabilities(one, ids)[:, None] for one in self.taught]
        return np.concatenate([built_in, *taught], axis=1) if taught else built_in

    def rough_costs(self) -> Floats:
        """The first pass's cost of every photo, by id."""
        if not self._labels:
            return self._colour_costs
        weights = self._emphasis.on_coarse_doubt.copy()
        weights.flat[np.argsort(np.abs(weights), axis=None)[:-_MOST_ROWS]] = 0
        rough = self._catalogue.weighted_sum("doubt", dict(zip(self._labels, weights, strict=True)))
        return rough + self._colour_costs
