"""Mukunoki's 19 features of a pixel: colour, location and texture (his Table 2.2)."""

from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sketchscape.grids import CELLS, PIXELS, Bytes, Floats, Ints
from sketchscape.labelling.texture import LEVELS, STATISTICS, grey_levels, window_texture

WINDOW = 15
REACH = 128
"""How far above and below a pixel the other two colours are taken."""

COLOUR = tuple(f"{place}{band}" for place in ("", "upper ", "lower ") for band in "RGB")
LOCATION = ("X", "Y")
TEXTURE = tuple(f"{name} {angle}°" for angle in (0, 90) for name in STATISTICS)
NAMES = COLOUR + LOCATION + TEXTURE

_STEP = PIXELS // CELLS
_CENTRES = np.arange(_STEP // 2, PIXELS, _STEP)
_EVERY_CELL = np.arange(CELLS * CELLS)


def cell_features(pixels: Bytes, cells: Ints = _EVERY_CELL) -> Floats:
    """The (cells, 19) features, each from 0 to 1, of a (256, 256, 3) picture.

    Cells are numbered along the rows of the 64x64 grid, and stand for the pixel at their centre.
    Windows are mirrored at the picture's edges.
    """
    row, column = np.divmod(cells, CELLS)
    y, x = _CENTRES[row], _CENTRES[column]
    means = _window_means(pixels) / 255
    colours = [means[(y + offset).clip(0, PIXELS - 1), column] for offset in (0, -REACH, REACH)]
    grey = np.pad(grey_levels(pixels), WINDOW // 2, mode="symmetric")
    texture = window_texture(sliding_window_view(grey, (WINDOW, WINDOW))[y, x])
    columns = [*colours, x / (PIXELS - 1), y / (PIXELS - 1), unit_texture(texture)]
    return np.column_stack(columns).astype(np.float32)


def unit_texture(texture: Floats) -> Floats:
    """Scale (n, 2, 4) texture statistics by their bounds, into (n, 8) values from 0 to 1."""
    energy, entropy, contrast, correlation = np.moveaxis(texture, -1, 0)
    # Contrast is a mean square: without the root, nearly every window would be close to 0.
    scaled = [
        energy,
        entropy / np.log(LEVELS**2),
        np.sqrt(contrast) / (LEVELS - 1),
        (correlation + 1) / 2,
    ]
    return np.stack(scaled, axis=-1, dtype=np.float32).reshape(len(texture), len(TEXTURE))


def _window_means(pixels: Bytes) -> Floats:
    """The (256, 64, 3) mean colour around every row of each column of cells."""
    margin = (WINDOW // 2, WINDOW // 2)
    padded = np.pad(pixels, (margin, margin, (0, 0)), mode="symmetric").astype(np.uint16)
    down = reduce(np.add, (padded[shift : shift + PIXELS] for shift in range(WINDOW)))
    sums = reduce(np.add, (down[:, _CENTRES + shift] for shift in range(WINDOW)))
    return np.divide(sums, WINDOW**2, dtype=np.float32)
