"""Co-occurrence texture (Haralick), for thousands of windows at once."""

import numpy as np

from sketchscape.grids import Bytes, Floats

LEVELS = 32
"""The number of grey levels. The thesis does not give one."""
STATISTICS = ("energy", "entropy", "contrast", "correlation")

_BATCH = 256
"""Windows measured together: few enough to stay in the processor's cache."""
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def grey_levels(pixels: Bytes) -> Bytes:
    """Reduce (..., 3) RGB to (...) levels below LEVELS.

    >>> grey_levels(np.array([[0, 0, 0], [255, 0, 0], [255, 255, 255]], np.uint8)).tolist()
    [0, 9, 31]
    """
    levels: Bytes = (pixels @ _LUMA + 0.5).astype(np.uint8) // (256 // LEVELS)
    return levels


def window_texture(windows: Bytes) -> Floats:
    """The (n, 2, 4) STATISTICS of (n, side, side) grey windows, along rows and then columns."""
    texture = np.empty((len(windows), 2, len(STATISTICS)), np.float32)
    for start in range(0, len(windows), _BATCH):
        batch = windows[start : start + _BATCH]
        for direction, lines in enumerate((batch.mT, batch)):
            first, second = (side.reshape(len(batch), -1) for side in (lines[:, :-1], lines[:, 1:]))
            texture[start : start + _BATCH, direction] = cooccurrence(first, second)
    return texture


def cooccurrence(first: Bytes, second: Bytes) -> Floats:
    """The (n, 4) STATISTICS of n matrices, each given by (pairs,) first and second levels.

    The matrices are never built: they would be large and nearly empty.

    >>> cooccurrence(np.array([[0, 2]], np.uint8), np.array([[2, 0]], np.uint8)).round(2)
    array([[ 0.5 ,  0.69,  4.  , -1.  ]], dtype=float32)
    """
    statistics = (*_energy_and_entropy(first, second), *_contrast_and_correlation(first, second))
    return np.stack(statistics, axis=1)


def _energy_and_entropy(first: Bytes, second: Bytes) -> tuple[Floats, Floats]:
    # Once the pairs are sorted, each run of equal ones is an entry of the matrix.
    pairs = np.sort(first.astype(np.uint16) * LEVELS + second, axis=1)
    begins_run = np.ones(pairs.shape, bool)
    begins_run[:, 1:] = pairs[:, 1:] != pairs[:, :-1]
    runs = np.flatnonzero(begins_run)
    p = np.diff(runs, append=pairs.size).astype(np.float32) / pairs.shape[1]
    matrices = np.searchsorted(runs, np.arange(0, pairs.size, pairs.shape[1]))
    return np.add.reduceat(p * p, matrices), -np.add.reduceat(p * np.log(p), matrices)


def _contrast_and_correlation(first: Bytes, second: Bytes) -> tuple[Floats, Floats]:
    i, j = first.astype(np.float32), second.astype(np.float32)
    difference = i - j
    contrast = np.vecdot(difference, difference) / i.shape[1]
    i -= i.mean(axis=1, keepdims=True)
    j -= j.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.vecdot(i, i) * np.vecdot(j, j))
    # A flat window has no variance. Like scikit-image, call it perfectly correlated.
    correlation = np.divide(np.vecdot(i, j), spread, out=np.ones_like(spread), where=spread > 0)
    return contrast, correlation.clip(-1, 1)
