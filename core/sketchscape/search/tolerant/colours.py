"""Whether the thing that a colour was painted over has that colour, wherever the thing is."""

from typing import NamedTuple

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Floats, Mask, pool
from sketchscape.search.tolerant.emphasis import by_block, gaussian_blur
from sketchscape.search.tolerant.evidence import blurred, neg_log_prob
from sketchscape.search.tolerant.tuning import Tuning
from sketchscape.sketching.brushes import Brush
from sketchscape.sketching.sketch import Sketch

WEIGHT = 8.0
"""In nats: the cost of a thing that was painted all over with a colour that it has none of."""
ENOUGH = 0.5
"""A thing has a colour in full if this share of it does. A red bus has windows and wheels."""
FLOOR = np.float32(0.05)
_REACH = gaussian_blur(3.0, BLOCKS)
"""How far from the paint the thing is looked for."""


class Pair(NamedTuple):
    """A colour that was painted over a brush."""

    thing: int
    """The brush's place among the sketch's `label_regions`."""
    colour: Brush
    weight: float
    near: Floats
    """(64,): how near each block is to where they overlap."""


def coloured_share(thing: Mask, colour: Mask) -> float:
    return np.count_nonzero(thing & colour) / np.count_nonzero(thing)


class Colouring:
    """The colours of a sketch's things."""

    def __init__(self, tuning: Tuning, sketch: Sketch) -> None:
        self._tuning = tuning
        self.pairs = [
            Pair(
                row, colour, WEIGHT * share, blurred(pool(thing & region, PATCHES).ravel(), _REACH)
            )
            for row, thing in enumerate(sketch.label_regions().values())
            for colour, region in sketch.colour_regions().items()
            if (share := coloured_share(thing, region))
        ]
        self.worst = sum(pair.weight for pair in self.pairs)

    def cost(self, pair: Pair, thing: Floats, colour_shares: Floats) -> Floats:
        """From the thing's (photos, 256) maps, and (photos, colours, 64) shares of each block."""
        # Squared, so that the blocks that are surely the thing outweigh all that might be.
        where = by_block(thing * thing + 1e-9) * pair.near
        suits = (self._tuning.colour_credit[pair.colour.code] @ colour_shares).clip(max=1)
        share = (where * suits).sum(axis=1) / where.sum(axis=1)
        costs: Floats = pair.weight * neg_log_prob((share / ENOUGH).clip(max=1), FLOOR)
        return costs
