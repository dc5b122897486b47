"""What a sketch costs a photo: one term each for its labels, its words and its colours."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from sketchscape.grids import BLOCKS, Floats
from sketchscape.search.catalogue import Catalogue
from sketchscape.search.layers import Batch, Layer
from sketchscape.search.scoring import Term
from sketchscape.search.tolerant.alignment import Alignment
from sketchscape.search.tolerant.colours import Colouring
from sketchscape.search.tolerant.emphasis import colour_emphasis, emphasis, shares_of
from sketchscape.search.tolerant.evidence import THINGS, Evidence, EvidenceModel, edges
from sketchscape.search.tolerant.shapes import USUAL_CORRECTION, Shapes, corrections
from sketchscape.search.tolerant.tuning import (
    bundled_shape_tuning,
    bundled_tuning,
    bundled_word_tuning,
)
from sketchscape.search.tolerant.words import WordAlignment, WordEvidence
from sketchscape.search.words import WordLayer, rough_salience_costs
from sketchscape.sketching.sketch import Sketch

THING_TRUST, SCENERY_TRUST = (0.1, 1.0), (0.9, 0.3)
"""How far a brush that is both a label and a word counts as the label, and as the word.

The words model finds things better than the labeller does, and scenery worse.
"""
_USUAL_MISFIT = 0.22
"""Words' maps are so unsure that the right photo is about this far from perfect towards wrong."""
_MOST_ROWS = 128
"""The first pass reads only this many blocks of words and salience: those that it weighs most."""


class Painted(NamedTuple):
    """The two ways to find a painted brush, of which most have only one."""

    label: Layer | None
    word: WordLayer | None

    @property
    def layer(self) -> Layer:
        layer = self.word or self.label
        assert layer is not None
        return layer

    @property
    def trust(self) -> tuple[float, float]:
        if self.label and self.word:
            return THING_TRUST if self.label.brush in THINGS else SCENERY_TRUST
        return bool(self.label), bool(self.word)


def sketch_terms(
    catalogue: Catalogue, sketch: Sketch, painted: Sequence[Painted], colours: Sequence[Layer]
) -> Iterator[Term]:
    """Take the layers of each of the sketch's `label_regions` and `colour_regions`, in order."""
    # Words come first, as they read a batch's embeddings once for all.
    if any(one.word for one in painted):
        yield WordsTerm(catalogue, shares_of(sketch.label_regions()), painted)
    if any(one.label for one in painted):
        yield LabelsTerm(shares_of(sketch.label_regions()), painted)
    if colours:
        yield ColoursTerm(sketch, [one.layer for one in painted], colours)


class LabelsTerm:
    """Compares 8x8 summaries, then 16x16 maps under each placement, and last their shapes."""

    def __init__(self, shares: Floats, painted: Sequence[Painted]) -> None:
        tuning = bundled_tuning()
        self._layers = [one.label or one.layer for one in painted]
        self.brush_count = len(painted)
        trust = np.array([one.trust[0] for one in painted], np.float32)
        self._emphasis = emphasis(tuning, shares, trust)
        labels = np.array([layer.labels for layer in self._layers])
        self._model = EvidenceModel(tuning, labels, shares)
        self._alignment = Alignment(tuning, self._emphasis)
        self._shapes = Shapes(self._emphasis)
        # The shapes network knows only built-in labels' maps, and ranks by others a little worse.
        self._shape_trust = trust * labels.any(axis=1)
        # Two imagined photos: one that is just as painted, and one with nothing that is.
        is_match = np.array([[1], [0]], np.float32)
        credit = shares[:, None] * is_match
        extremes = Evidence(credit, edges(credit.swapaxes(0, 1)), omissions=1 - is_match)
        costs = self._alignment.align(extremes).costs + USUAL_CORRECTION * self._shape_trust.mean()
        self.best, self.worst = costs.tolist()

    def rough_costs(self) -> Floats:
        return _weighed(self._layers, self._emphasis.on_coarse_absence)

    def costs(self, photos: Batch) -> Floats:
        evidence = self._model.evidence(photos.probabilities, self._credit(photos))
        aligned = self._alignment.align(evidence)
        costs: Floats = aligned.costs
        if self._shape_trust.any():
            cues = self._shapes.cues(evidence, aligned.placements)
            costs = costs + self._shape_trust @ corrections(bundled_shape_tuning(), cues)
        return costs

    def quick_costs(self, photos: Batch) -> Floats:
        seen = self._credit(photos), self._model.edges(photos.probabilities)
        costs: Floats = self._alignment.align_patches(*seen).costs
        return costs

    def _credit(self, photos: Batch) -> Floats:
        return np.stack([photos.maps(layer) for layer in self._layers])


class WordsTerm:
    """The same for words. The sketch's other brushes only account for the things they find."""

    def __init__(self, catalogue: Catalogue, shares: Floats, painted: Sequence[Painted]) -> None:
        self._catalogue = catalogue
        self._layers = [one.layer for one in painted]
        self._words = {row: one.word for row, one in enumerate(painted) if one.word}
        trust = np.array([one.trust[1] for one in painted], np.float32)
        self._alignment = WordAlignment(bundled_word_tuning(), shares, trust)
        perfect, self.worst = self._alignment.cost(WordEvidence.extremes(shares)).tolist()
        self.best = perfect + _USUAL_MISFIT * (self.worst - perfect)

    def rough_costs(self) -> Floats:
        alignment = self._alignment
        weights = _heaviest(np.vstack([alignment.on_coarse_absence, alignment.on_coarse_salience]))
        costs = rough_salience_costs(self._catalogue, weights[-1])
        return costs + _weighed(self._layers, weights[:-1])

    def costs(self, photos: Batch) -> Floats:
        words = [*self._words.values()]
        WordLayer.look(words, photos)
        maps = np.stack([photos.maps(layer) for layer in self._layers])
        likeness = np.zeros(maps.shape[:2], np.float32)
        likeness[[*self._words]] = [word.likeness(photos) for word in words]
        evidence = WordEvidence(maps, likeness, words[0].salience(photos))
        costs: Floats = self._alignment.cost(evidence)
        return costs


class ColoursTerm:
    """A colour should be where it was painted, and on the thing that it was painted over."""

    def __init__(self, sketch: Sketch, layers: Sequence[Layer], colours: Sequence[Layer]) -> None:
        tuning, coloured = bundled_tuning(), sketch.colour_regions()
        weights = colour_emphasis(tuning, coloured)
        self._colours = colours
        self._in_place = _weighed(colours, weights)
        self._colourings = [
            (layer, Colouring(tuning, brush, region, colour, coloured[colour]))
            for layer, (brush, region) in zip(layers, sketch.label_regions().items(), strict=True)
            for colour in coloured
            if (region & coloured[colour]).any()
        ]
        self.best = 0.0
        self.worst = float(weights.sum()) + sum(one.weight for _, one in self._colourings)

    def rough_costs(self) -> Floats:
        weights = np.zeros((len(self._colours), BLOCKS**2), np.float32)
        colours = [layer.brush for layer in self._colours]
        for _, colouring in self._colourings:
            weights[colours.index(colouring.colour)] += colouring.on_coarse_absence
        return self._in_place + (_weighed(self._colours, weights) if self._colourings else 0)

    def costs(self, photos: Batch) -> Floats:
        costs: Floats = self._in_place[photos.ids]
        for layer, colouring in self._colourings:
            costs += colouring.cost(photos.maps(layer), photos.colour_shares)
        return costs


def _heaviest(weights: Floats) -> Floats:
    kept = weights.copy()
    kept.flat[np.argsort(np.abs(weights), axis=None)[:-_MOST_ROWS]] = 0
    return kept


def _weighed(layers: Sequence[Layer], weights: Floats) -> Floats:
    """By id, the sum of the layers' rough costs under (layers, 64) weights."""
    pairs = zip(layers, weights, strict=True)
    return reduce(iadd, (layer.rough_costs(own) for layer, own in pairs if own.any()))
