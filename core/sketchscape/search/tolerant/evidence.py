"""What a photo's probabilities say for and against the labels and colours of a sketch."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Bytes, Mask, pool
from sketchscape.search.tolerant.tuning import Array, Tuning
from sketchscape.sketching.labels import BUILT_IN, FIRST_TAUGHT_CODE, LABELS, MEMBERSHIP, Label

COLOUR_FLOOR = 0.1
DOUBT_STEPS = 31
"""So few that the first pass can add up in 16-bit integers, which halves its time."""

_SHADOW = BUILT_IN.by_glyph["x"].code
_MOST_SHADOW = 0.6
"""About the most that the network gives to shadow, out of the share of what lies in it."""
_HAS_SIDES = np.tile(np.pad(np.ones(PATCHES - 2, np.float32), 1), PATCHES)[1:-1]


class Evidence(NamedTuple):
    """Some photos, as one sketch is concerned with them."""

    credit: Array
    """(labels, photos, 256): how far each patch counts as each painted label."""
    edges: Array
    """(photos, 256): where one thing meets another, which holds even if either is misnamed."""
    omissions: Array
    """(photos, built-in labels): how much the user would have had to forget of each."""


class Witness:
    """Gathers the evidence on a sketch's labels, of which the taught ones come last."""

    def __init__(self, tuning: Tuning, painted: Mapping[Label, Mask], xp: Any = np) -> None:
        self._tuning, self._xp = tuning, xp
        built_in = [label.code for label in painted if label.code < FIRST_TAUGHT_CODE]
        named = xp.asarray(MEMBERSHIP[built_in].any(axis=0))
        # Snow passes for mountain, unless the user has told the two apart.
        self._credit = xp.where(named, tuning.credit_if_painted, tuning.credit)[built_in]
        self._salience = tuning.salience * (~named) * (1 - self._credit.sum(0)).clip(min=0)
        # A taught label, such as a bridge, may be made of any built-in ones and their edges.
        self._plain = xp.asarray(np.ones(PATCHES**2, np.float32))
        for label, region in painted.items():
            if label.code >= FIRST_TAUGHT_CODE:
                self._plain -= pool(region, PATCHES).ravel()

    def evidence(self, maps: Array) -> Evidence:
        """From (photos, planes, 256) probabilities: every built-in label, then the taught ones."""
        probabilities, taught = maps[:, : len(LABELS)], maps[:, len(LABELS) :]
        credit = self._xp.concatenate([credit_for(self._credit, probabilities), taught], 1)
        plain = (self._plain - taught.sum(1)).clip(min=0)
        return Evidence(
            credit.swapaxes(0, 1),
            edges(self._tuning.kinds @ probabilities, self._xp) * self._plain,
            (probabilities @ plain[..., None])[..., 0] / PATCHES**2 * self._salience,
        )


def credit_for(brushes: Array, probabilities: Array) -> Array:
    """Weigh (photos, labels, 256) by (brushes, labels). A dark lake is still wholly a lake."""
    lit = 1 - probabilities[:, _SHADOW, None].clip(max=_MOST_SHADOW)
    return (brushes @ probabilities / lit).clip(max=1)


def edges(planes: Array, xp: Any = np) -> Array:
    """How much (photos, planes, 256) change across each patch: (photos, 256)."""
    change = xp.zeros_like(planes[:, 0])
    rows = 2 * PATCHES
    change[:, 1:-1] = abs(planes[..., 2:] - planes[..., :-2]).sum(1) * xp.asarray(_HAS_SIDES)
    change[:, PATCHES:-PATCHES] += abs(planes[..., rows:] - planes[..., :-rows]).sum(1)
    return change / 2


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
