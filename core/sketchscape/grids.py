"""The square grids that sketches and photos are laid on. Indices are (row, column)."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

PIXELS = 256
"""The side of the square that a photo is stretched to for labelling."""
CELLS = 64
"""The side of a sketch and of a label map."""
PATCHES = 16
"""The side of a photo's features and stored probabilities."""
BLOCKS = 8
"""The side of a photo's colour map, and of the first pass of a search."""

UNPAINTED = 255
"""The code of a cell that has no label, or no colour."""


def stretch(grid: NDArray[Scalar], side: int = CELLS) -> NDArray[Scalar]:
    """Resize (..., rows, columns) to (..., side, side), by the nearest cell.

    >>> stretch(np.array([[1, 2]]), 4)[0]
    array([1, 1, 2, 2])
    """
    rows, columns = ((2 * np.arange(side) + 1) * size // (2 * side) for size in grid.shape[-2:])
    stretched: NDArray[Scalar] = grid.take(rows, axis=-2).take(columns, axis=-1)
    return stretched


def pool(grid: NDArray[np.generic], side: int) -> Floats:
    """Average (..., n, n) down to (..., side, side), where side divides n.

    >>> pool(np.eye(2), 1)
    array([[0.5]], dtype=float32)
    """
    step = grid.shape[-1] // side
    # Two matrix products are several times quicker than a mean over short strided axes.
    average = np.repeat(np.eye(side, dtype=np.float32), step, axis=0) / np.float32(step)
    pooled: Floats = average.T @ grid.astype(np.float32, copy=False) @ average
    return pooled


def one_hot(grid: Bytes, codes: int) -> Mask:
    """Split a (rows, columns) grid into a (codes, rows, columns) mask for each code."""
    mask: Mask = grid == np.arange(codes, dtype=np.uint8)[:, None, None]
    return mask


def batches(values: NDArray[Scalar], size: int) -> list[NDArray[Scalar]]:
    """Split along the first axis. An empty array gives one empty batch.

    >>> batches(np.arange(3), 2)
    [array([0, 1]), array([2])]
    """
    return np.split(values, range(size, len(values), size))


def resample(grid: Floats, side: int) -> Floats:
    """Resize (..., n, n) to (..., side, side), by linear interpolation.

    >>> resample(np.array([[0, 4], [0, 4]], np.float32), 4)[0]
    array([0., 1., 3., 4.], dtype=float32)
    """
    size = grid.shape[-1]
    centres = ((np.arange(side) + 0.5) * size / side - 0.5).clip(0, size - 1)
    weights = (1 - np.abs(centres[:, None] - np.arange(size))).clip(min=0).astype(np.float32)
    resampled: Floats = weights @ grid @ weights.T
    return resampled
