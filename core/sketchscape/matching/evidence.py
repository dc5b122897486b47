"""How much a photo's probabilities cast doubt on a painted label or colour, place by place."""

from typing import Any

import numpy as np

from sketchscape.grids import BLOCKS, Bytes
from sketchscape.matching.tuning import Array, Tuning

COLOUR_FLOOR = 0.1
DOUBT_STEPS = 31
"""So few that the first pass can add up in 16-bit integers, which halves its time."""


def doubt(credit: Array, floor: Array, xp: Any = np) -> Array:
    """Minus the log of the credit, scaled to run from 0 (borne out) to 1 (no credit)."""
    return xp.log(floor + (1 - floor) * credit) / xp.log(floor)


def blurred(planes: Array, blur: Array) -> Array:
    """Apply a (16, side) blur to both axes of (..., 256) planes: (..., side * side)."""
    before, after = blur.shape
    across = (planes.reshape(-1, before) @ blur).reshape(-1, before, after)
    return (blur.T @ across).reshape(*planes.shape[:-1], after * after)


def coarse_doubt(tuning: Tuning, credit: Array, xp: Any = np) -> Array:
    """What the first pass knows of (..., 256) credit: (..., 64)."""
    return doubt(blurred(credit, tuning.coarse_blur), tuning.floor, xp)


def colour_doubt(tuning: Tuning, colour_maps: Array, xp: Any = np) -> Array:
    """From (photos, colours, 8, 8) colour maps, 0 to 255, to (photos, colours, 64)."""
    credit = tuning.colour_credit @ colour_maps.reshape(len(colour_maps), -1, BLOCKS**2) / 255
    return doubt(credit.clip(0, 1), xp.asarray(COLOUR_FLOOR), xp)


def as_bytes(shares: Array, top: int = DOUBT_STEPS) -> Bytes:
    """Store values from 0 to 1 as whole numbers up to `top`."""
    stored: Bytes = np.rint(top * shares.clip(0, 1)).astype(np.uint8)
    return stored
