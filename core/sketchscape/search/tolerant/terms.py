"""What a sketch costs a photo: one term for what is painted where, and one for its colours."""

from collections.abc import Sequence

import numpy as np

from sketchscape.grids import Floats
from sketchscape.search.layers import Batch, Layer
from sketchscape.search.scoring import FixedTerm
from sketchscape.search.tolerant.alignment import Alignment
from sketchscape.search.tolerant.emphasis import colour_emphasis, emphasis
from sketchscape.search.tolerant.evidence import Evidence, EvidenceModel, edges
from sketchscape.search.tolerant.tuning import bundled_tuning
from sketchscape.sketching.sketch import Sketch

_MOST_ROWS = 160
"""The first pass reads only this many rows of the summaries: those that it weighs most."""


class LayoutTerm:
    """Compares 8x8 summaries in the first pass, and aligns 16x16 maps with the sketch in full."""

    def __init__(self, sketch: Sketch, layers: Sequence[Layer]) -> None:
        """Take the layer of each of the sketch's `label_regions`, in order."""
        tuning, regions = bundled_tuning(), sketch.label_regions()
        self._layers = layers
        self._emphasis = emphasis(tuning, regions)
        labels = np.array([layer.labels for layer in layers])
        self._model = EvidenceModel(tuning, labels, self._emphasis.shares)
        self._alignment = Alignment(tuning, self._emphasis)
        # Two imagined photos: one that is just as painted, and one with nothing that is.
        is_match = np.array([[1], [0]], np.float32)
        credit = self._emphasis.shares[:, None] * is_match
        extremes = Evidence(credit, edges(credit.swapaxes(0, 1)), omissions=1 - is_match)
        self.best, self.worst = self._alignment.cost(extremes).tolist()

    def rough_costs(self) -> Floats:
        weights = self._emphasis.on_coarse_absence.copy()
        weights.flat[np.argsort(np.abs(weights), axis=None)[:-_MOST_ROWS]] = 0
        costs = self._layers[0].rough_costs(weights[0])
        for layer, own_weights in zip(self._layers[1:], weights[1:], strict=True):
            costs += layer.rough_costs(own_weights)
        return costs

    def costs(self, photos: Batch) -> Floats:
        credit = np.stack([photos.maps(layer) for layer in self._layers])
        costs: Floats = self._alignment.cost(self._model.evidence(photos.probabilities, credit))
        return costs


def colour_term(sketch: Sketch, layers: Sequence[Layer]) -> FixedTerm:
    """Take the layer of each of the sketch's `colour_regions`, in order."""
    weights = colour_emphasis(bundled_tuning(), sketch.colour_regions())
    costs = [layer.rough_costs(own) for layer, own in zip(layers, weights, strict=True)]
    return FixedTerm(np.add.reduce(costs), float(weights.sum()))
