"""Layers: where each photo shows one brush. They are all that a matcher knows of brushes."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sketchscape.grids import BLOCKS, CELLS, PATCHES, Bytes, Floats, Ints, Mask, stretch
from sketchscape.search.catalogue import Catalogue
from sketchscape.search.summaries import weigh_waves, weigher
from sketchscape.search.tolerant.evidence import (
    COLOUR_FLOOR,
    COST_STEPS,
    credit_for,
    label_weights,
    probability_of,
)
from sketchscape.search.tolerant.tuning import bundled_tuning
from sketchscape.sketching.brushes import Brush, Colour, Label
from sketchscape.sketching.labels import LABELS
from sketchscape.storage import photos as stored

Areas: TypeAlias = NDArray[np.uint16]
NO_LABELS = np.zeros(len(LABELS), np.float32)
UNSURE_PEAKS = (0.1, 0.5)


class Batch:
    """A few photos that are being scored, whose stored arrays are loaded once for all layers."""

    def __init__(self, catalogue: Catalogue, ids: Ints) -> None:
        self.catalogue = catalogue
        self.ids = ids

    @cached_property
    def probabilities(self) -> Floats:
        """(photos, built-in labels, 256)."""
        return self.catalogue.probabilities(self.ids)

    @cached_property
    def label_maps(self) -> Bytes:
        """(photos, 64, 64) codes of built-in labels."""
        return self.catalogue.label_maps(self.ids)

    @cached_property
    def colour_shares(self) -> Floats:
        """(photos, colours, 64): how much of each block each named colour suits."""
        with self.catalogue.database.reading() as db:
            maps = stored.load_colour_maps(db, self.ids)
        return maps.reshape(*maps.shape[:2], BLOCKS**2) * np.float32(1 / 255)

    def split(self, size: int) -> Iterator["Batch"]:
        """Smaller batches, which share one buffer of probabilities that is read in one go."""
        for start in range(0, len(self.ids), size):
            yield _Part(self, slice(start, start + size))

    def maps(self, layer: "Layer") -> Floats:
        """Ask for a layer's maps here, so that remembered finds can amend them."""
        return layer.maps(self)


class _Part(Batch):
    def __init__(self, whole: Batch, rows: slice) -> None:
        super().__init__(whole.catalogue, whole.ids[rows])
        self._whole, self._rows = whole, rows

    @cached_property
    def probabilities(self) -> Floats:
        return self._whole.probabilities[self._rows]


class Layer(Protocol):
    """One brush, over the photos of a catalogue."""

    @property
    def brush(self) -> Brush: ...

    @property
    def labels(self) -> Floats:
        """(built-in labels,): how far its maps are made of each. Most layers have NO_LABELS."""
        ...

    @property
    def unsure_peaks(self) -> tuple[float, float]:
        """A map that peaks below the first value lacks the brush; above the second, it has it."""
        ...

    def rough_costs(self, weights: Floats) -> Floats:
        """By id, the sum over 64 blocks of a weight times how absent the brush is, from 0 to 1.

        The array is new, so the caller may change it.
        """
        ...

    def rough_presence(self) -> Floats:
        """By id, about the highest value in its map."""
        ...

    def maps(self, photos: Batch) -> Floats:
        """(photos, 256): how far each patch counts as the brush, from 0 to 1."""
        ...

    def cells(self, photos: Batch) -> Mask:
        """(photos, 64, 64): where the brush was found."""
        ...


@runtime_checkable
class CountedLayer(Layer, Protocol):
    """A layer that the papers' matchers can use, which count cells in every photo."""

    def scan_areas(self, measure: Callable[[Areas], NDArray[Any]]) -> Floats:
        """By id, what `measure` makes of the (16, photos) number of its cells in each zone."""
        ...


def cells_of(maps: Floats) -> Mask:
    """The (photos, 64, 64) cells in which (photos, 256) maps are more for a brush than against."""
    return stretch((maps > 0.5).reshape(-1, PATCHES, PATCHES), CELLS)


class LabelLayer:
    """A built-in label. Its look-alikes count in part, unless they too are `painted`."""

    unsure_peaks = UNSURE_PEAKS

    def __init__(self, catalogue: Catalogue, label: Label, painted: Collection[Brush]) -> None:
        self._catalogue = catalogue
        self.brush = label
        self.labels: Floats = label_weights(bundled_tuning(), label, painted)

    def rough_costs(self, weights: Floats) -> Floats:
        return weigh_waves(weights, partial(self._catalogue.scan, "waves", self.brush.code))

    def rough_presence(self) -> Floats:
        least = self._catalogue.scan("least_absence", self.brush.code, lambda rows: rows[0])
        presence: Floats = probability_of(least / COST_STEPS, bundled_tuning().floor)
        return presence

    def maps(self, photos: Batch) -> Floats:
        maps: Floats = credit_for(self.labels[None], photos.probabilities)[:, 0]
        return maps

    def cells(self, photos: Batch) -> Mask:
        return self.brush.cells_in(photos.label_maps)

    def scan_areas(self, measure: Callable[[Areas], NDArray[Any]]) -> Floats:
        return self._catalogue.scan("areas", self.brush.code, measure)


class ColourLayer:
    labels = NO_LABELS
    unsure_peaks = UNSURE_PEAKS

    def __init__(self, catalogue: Catalogue, colour: Colour) -> None:
        self._catalogue = catalogue
        self.brush = colour

    def rough_costs(self, weights: Floats) -> Floats:
        return self._catalogue.scan("colours", self.brush.code, weigher(weights))

    def rough_presence(self) -> Floats:
        least = self._catalogue.scan("colours", self.brush.code, lambda rows: rows.min(axis=0))
        presence: Floats = probability_of(least / COST_STEPS, np.float32(COLOUR_FLOOR))
        return presence

    def maps(self, photos: Batch) -> Floats:
        blocks = photos.colour_shares[:, self.brush.code].reshape(-1, BLOCKS, BLOCKS)
        return stretch(blocks, PATCHES).reshape(-1, PATCHES**2)

    def cells(self, photos: Batch) -> Mask:
        return cells_of(self.maps(photos))
