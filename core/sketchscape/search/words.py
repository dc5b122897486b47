"""Finding words in photos' stored embeddings."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sketchscape.grids import BLOCKS, Floats, Mask
from sketchscape.labelling import words
from sketchscape.labelling.words import adapter
from sketchscape.search import clusters, sentences
from sketchscape.search.catalogue import Catalogue
from sketchscape.search.layers import NO_LABELS, Batch, cells_of
from sketchscape.search.summaries import weigher
from sketchscape.search.tolerant.evidence import COST_STEPS, probability_of
from sketchscape.search.tolerant.tuning import bundled_word_tuning
from sketchscape.search.tolerant.words import patch_probabilities
from sketchscape.sketching.brushes import Brush
from sketchscape.storage import embeddings, packing
from sketchscape.storage.derived import Builder, Segment

_FAINTEST_SHOWN = 0.1
_SIGHTING = np.dtype(
    [("logits", "f4", BLOCKS**2), ("salience", "f4", BLOCKS**2), ("likeness", "f4")]
)
"""What one photo's embeddings say of one word."""
_UNSEEN = np.array((-12, -1, 0), _SIGHTING).tobytes()
"""For a photo that has no embeddings yet."""


class WordLayer:
    """A word. What it has worked out for a photo is kept, so later strokes read few embeddings."""

    labels = NO_LABELS
    unsure_peaks = (0.03, 0.25)  # Its maps are fainter, both where it is and where it is not.

    def __init__(self, catalogue: Catalogue, brush: Brush, phrase: str) -> None:
        """The phrase is what is looked for: the brush's name, perhaps with its colour."""
        self._catalogue = catalogue
        self.brush = brush
        self._vector = words.embed_phrase(phrase)
        self._detector = adapter.detector(adapter.bundled_weights(), self._vector)
        self._sightings: dict[int, bytes] = {}

    def rough_costs(self, weights: Floats) -> Floats:
        weigh = weigher(weights)
        return self._catalogue.gather(self._absence, lambda segment: weigh(segment["absence"]))

    def rough_presence(self) -> Floats:
        least = self._catalogue.gather(self._absence, lambda one: one["absence"].min(axis=0))
        presence: Floats = probability_of(least / COST_STEPS, bundled_word_tuning().coarse_floor)
        return presence

    def maps(self, photos: Batch) -> Floats:
        maps: Floats = patch_probabilities(self._sighted(photos)["logits"])
        return maps

    def cells(self, photos: Batch) -> Mask:
        """A rare word is seldom sure, so this takes what is over half of the map's own peak."""
        maps = self.maps(photos)
        return cells_of(maps / maps.max(axis=1, keepdims=True).clip(min=2 * _FAINTEST_SHOWN))

    def likeness(self, photos: Batch) -> Floats:
        """The word's cosine with each whole photo, less that with a usual photo."""
        likeness: Floats = self._sighted(photos)["likeness"]
        return likeness

    def salience(self, photos: Batch) -> Floats:
        """(photos, 256): where the main things are. It is the same for every word."""
        salience: Floats = patch_probabilities(self._sighted(photos)["salience"])
        return salience

    @staticmethod
    def look(layers: Sequence["WordLayer"], photos: Batch) -> None:
        """Read, once for all the words, the embeddings that any of them has yet to see."""
        ids = photos.ids.tolist()
        new = sorted({one for layer in layers for one in ids if one not in layer._sightings})
        if not new:
            return
        with photos.catalogue.database.reading() as db:
            blobs = embeddings.load_packed(db, np.array(new), words.model_id())
        known = {one: blob for one, blob in zip(new, blobs, strict=True) if blob is not None}
        weights = adapter.bundled_weights()
        detectors = [*(layer._detector for layer in layers), adapter.salience_detector(weights)]
        vectors, biases = map(np.array, zip(*detectors, strict=True))
        with packing.unpacking():
            wholes, products = adapter.packed_products([*known.values()], vectors)
        *logits, salience = np.moveaxis(products + biases, -1, 0)
        for layer, own in zip(layers, logits, strict=True):
            found = np.empty(len(known), _SIGHTING)
            found["logits"], found["salience"] = own, salience
            found["likeness"] = (wholes - weights.mean_whole) @ layer._vector
            sightings = dict(zip(known, found.view(f"V{found.itemsize}").tolist(), strict=True))
            layer._sightings |= {one: sightings.get(one, _UNSEEN) for one in new}

    def _sighted(self, photos: Batch) -> np.ndarray:
        self.look([self], photos)
        rows = [self._sightings[one] for one in photos.ids.tolist()]
        return np.frombuffer(b"".join(rows), _SIGHTING)

    @cached_property
    def _absence(self) -> list[Segment]:
        """The first pass's (64, photos) maps, which a small library never needs."""
        scan = clusters.scanner(self._detector)
        return [{"id": one["id"], "absence": scan(one)} for one in _clusters(self._catalogue)]


def rough_salience_costs(catalogue: Catalogue, weights: Floats) -> Floats:
    """By id, the sum over 64 blocks of a weight times how far it is from being a main thing."""
    weigh = weigher(weights)
    return catalogue.gather(_clusters(catalogue), lambda segment: weigh(segment["plainness"]))


def derived_arrays() -> dict[str, Builder]:
    """What searches by words and sentences read, so that indexing can have it ready."""
    return {
        clusters.clusters_name(): clusters.summarise_regions,
        sentences.hubs_name(): sentences.summarise_hubs,
    }


def _clusters(catalogue: Catalogue) -> Sequence[Segment]:
    return catalogue.derived(clusters.clusters_name(), clusters.summarise_regions)
