"""Obeid, Jedynak and Daoudi's labeller: a colour histogram for each of six textures."""

from pathlib import Path

import numpy as np

from sketchscape.grids import CELLS, Bytes, Ints, one_hot, pool
from sketchscape.labelling.base import Labelling
from sketchscape.sketching.labels import LABELS, OTHER, TEXTURES

BINS = 32
"""The number of bins along each of red, green and blue."""
SIGNIFICANT = 1 / BINS**3
"""The paper gives no limit. This one is the share that a bin gets from uniform noise."""


def colour_bins(pixels: Bytes) -> Ints:
    """The flat number of the bin of each (..., 3) pixel.

    >>> colour_bins(np.array([[0, 0, 7], [0, 0, 8], [8, 0, 0]], np.uint8)).tolist()
    [0, 1, 1024]
    """
    bins: Ints = (pixels // (256 // BINS)) @ np.array([BINS**2, BINS, 1])
    return bins


class HistogramLabeller:
    """Its weights hold `counts`: the (6, 32, 32, 32) training pixels of each of the TEXTURES."""

    def __init__(self, weights: Path) -> None:
        with np.load(weights) as arrays:
            counts = arrays["counts"].reshape(len(TEXTURES), BINS**3)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
        # A map has no code for a family, so all sky is blue-sky and all vegetation is trees.
        codes = np.array([texture.members[0] for texture in TEXTURES], np.uint8)
        self._code_of_bin = codes[shares.argmax(axis=0)]
        self._code_of_bin[shares.max(axis=0) < SIGNIFICANT] = OTHER.code

    def label(self, pixels: Bytes) -> Labelling:
        """Give each cell the share of its pixels that has each texture."""
        codes = self._code_of_bin[colour_bins(pixels)]
        return Labelling(pool(one_hot(codes, len(LABELS)), CELLS))
