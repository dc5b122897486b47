"""Finding words and sentences in photos' stored embeddings."""

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Floats, Mask, batches, resample
from sketchscape.labelling import words
from sketchscape.labelling.base import sigmoid
from sketchscape.labelling.words.adapter import REGION_SIZE, region_query
from sketchscape.search.catalogue import Catalogue
from sketchscape.search.layers import NO_LABELS, Batch, cells_of
from sketchscape.search.scenes import SceneVectors
from sketchscape.search.scoring import FixedTerm
from sketchscape.search.tolerant.evidence import neg_log_prob
from sketchscape.search.tolerant.tuning import bundled_tuning
from sketchscape.sketching.brushes import Word
from sketchscape.storage.derived import Builder
from sketchscape.teaching.spaces import WordsSpace, load_features

_SLOPE, _BAR = 1.5, 2.2
_SENTENCE_SCALE = 110.0
_SENTENCE_MATCH = 0.2


class WordLayer:
    labels = NO_LABELS

    def __init__(self, catalogue: Catalogue, word: Word) -> None:
        self.brush = word
        query = region_query(words.embed_phrase(word.name))
        scores = np.zeros((catalogue.size, BLOCKS**2), np.float32)
        known = np.zeros(catalogue.size, bool)
        with catalogue.database.reading() as db:
            for ids in batches(np.arange(catalogue.size), 64):
                usable, features = load_features(WordsSpace(), db, ids)
                scores[ids[usable]] = (features.patches @ query).reshape(-1, BLOCKS**2)
                known[ids[usable]] = True
        spread = scores[known] if known.any() else np.arange(2)
        standard = (scores - spread.mean()) / max(spread.std(), 1e-6)
        self._blocks = (sigmoid(_SLOPE * (standard - _BAR)) * known[:, None]).astype(np.float32)

    def rough_costs(self, weights: Floats) -> Floats:
        costs: Floats = neg_log_prob(self._blocks, bundled_tuning().floor) @ weights
        return costs

    def rough_presence(self) -> Floats:
        presence: Floats = self._blocks.max(axis=1)
        return presence

    def maps(self, photos: Batch) -> Floats:
        blocks = self._blocks[photos.ids].reshape(-1, BLOCKS, BLOCKS)
        return resample(blocks, PATCHES).reshape(-1, PATCHES**2)

    def cells(self, photos: Batch) -> Mask:
        return cells_of(self.maps(photos))


def sentence_term(catalogue: Catalogue, sentence: str) -> FixedTerm:
    vector = np.append(words.embed_phrase(sentence), np.zeros(REGION_SIZE, np.float32))
    cosines = SceneVectors.of(WordsSpace()).dot(catalogue, vector[None])[:, 0]
    return FixedTerm(_SENTENCE_SCALE * (_SENTENCE_MATCH - cosines), worst=40.0)


def derived_arrays() -> dict[str, Builder]:
    """What searches by words read, so that indexing can have it ready."""
    return {}
