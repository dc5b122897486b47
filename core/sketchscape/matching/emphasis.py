"""Reading a sketch: how much it says about each painted label, at each place in the photo.

A stroke stands for the region around it, an edge is less sure than a middle, and a label is
unlikely where another was painted. A tiny network weighs such things from each cell's
surroundings. It sees shapes rather than labels, so it serves taught labels too.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Floats, Mask, pool
from sketchscape.labels import FIRST_TAUGHT_CODE, Label
from sketchscape.matching.evidence import blurred
from sketchscape.matching.tuning import Array, Tuning


class Emphasis(NamedTuple):
    """Weights for each painted label, in nats. Any but the first may be negative."""

    on_doubt: Array
    on_credit: Array
    """(labels, 256) each, for the full score."""
    on_coarse_doubt: Array
    """(labels, 64), for the first pass."""


def gaussian_blur(deviation: Array, side: int = PATCHES, xp: Any = np) -> Array:
    """(16, side) weights that blur an axis of patches, and resample it."""
    centres = (np.arange(side) + 0.5) * PATCHES / side - 0.5
    offsets = xp.asarray((np.arange(PATCHES)[:, None] - centres).astype(np.float32))
    weights = xp.exp(-0.5 * (offsets / deviation).clip(-8, 8) ** 2)
    return weights / weights.sum(0)


_SCALES = [gaussian_blur(deviation) for deviation in (0.1, 1.0, 2.0, 4.5)]
_PLACES = np.indices((PATCHES, PATCHES), np.float32).reshape(2, -1) / (PATCHES - 1) * 2 - 1
_PATCHES_IN_BLOCK = np.repeat(np.eye(BLOCKS, dtype=np.float32), PATCHES // BLOCKS, axis=0)


def surroundings(regions: Mapping[Label, Mask]) -> Floats:
    """Describe the sketch around each patch, as each label sees it: (labels, 256, cues)."""
    own = pool(np.array(list(regions.values())), PATCHES).reshape(len(regions), -1)
    area = own.mean(axis=1, keepdims=True)
    in_row = own.reshape(-1, PATCHES).mean(axis=1).repeat(PATCHES).reshape(own.shape)
    cues = [np.float32(1), _PLACES[0], np.abs(_PLACES[1]), np.float32(1 / len(regions))]
    for near in (*(blurred(own, scale) for scale in _SCALES), in_row, area):
        painted = near.sum(axis=0)
        cues += [2 * np.sqrt(near) - 1, 2 * np.sqrt(painted) - 1, 2 * near / (painted + 1e-4) - 1]
    return np.stack(np.broadcast_arrays(*cues), axis=-1)


def emphasis(tuning: Tuning, regions: Mapping[Label, Mask], xp: Any = np) -> Emphasis:
    brushes = [min(label.code, FIRST_TAUGHT_CODE) for label in regions]
    hidden = xp.asarray(surroundings(regions)) @ tuning.first_layer
    hidden = (hidden + tuning.brush_bias[brushes][:, None]).clip(min=0)
    outputs = (hidden @ tuning.second_layer).clip(min=0) @ tuning.last_layer
    on_doubt, on_credit, coarse = (outputs[..., index] / PATCHES for index in range(3))
    return Emphasis(
        on_doubt * on_doubt * PATCHES, on_credit, blurred(coarse, xp.asarray(_PATCHES_IN_BLOCK))
    )


def colour_emphasis(tuning: Tuning, regions: Mapping[Label, Mask], xp: Any = np) -> Array:
    """(colours, 64). A colour counts by the square root of its area, so a small boat matters."""
    shares = pool(np.array(list(regions.values())), BLOCKS).reshape(len(regions), -1)
    return tuning.colour_weight * xp.asarray(shares / np.sqrt(shares.sum(axis=1, keepdims=True)))
