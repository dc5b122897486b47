"""Comparing a sketch with photos under each likely zoom and shift."""

from typing import Any

import numpy as np

from sketchscape.grids import PATCHES, Floats
from sketchscape.search.tolerant.emphasis import Emphasis
from sketchscape.search.tolerant.evidence import Evidence, neg_log_prob
from sketchscape.search.tolerant.extents import Extents
from sketchscape.search.tolerant.tuning import Array, Tuning

SHIFTS = np.arange(-2, 3, dtype=np.float32)
"""Along each axis, in patches. Finer steps, or a shift for each label, rank no better."""
ZOOMS = np.exp(np.array([-0.14, 0, 0.14], np.float32))

_NEGLIGIBLE = 30  # nats; odds any smaller would only make for slow, subnormal floats


def _moves() -> Floats:
    """(zooms, shifts * 16, 16): where on one axis each patch lands, shared between two patches."""
    middle = (PATCHES - 1) / 2
    patches = np.arange(PATCHES, dtype=np.float32)
    landings = ((patches - middle) * ZOOMS[:, None, None] + middle + SHIFTS[:, None]).clip(
        0, PATCHES - 1
    )
    shares: Floats = (1 - np.abs(landings[:, :, None, :] - patches[:, None])).clip(0)
    return shares.reshape(len(ZOOMS), -1, PATCHES)


_MOVES = _moves()


def placed(weights: Array, xp: Any = np) -> Array:
    """Move (labels, 256) weights in every way: (labels, 256, zooms * shifts * shifts)."""
    moves = xp.asarray(_MOVES)
    moved = moves @ weights.reshape(-1, 1, PATCHES, PATCHES) @ moves.mT
    moved = moved.reshape(-1, len(ZOOMS), len(SHIFTS), PATCHES, len(SHIFTS), PATCHES)
    return xp.moveaxis(moved, (3, 5), (1, 2)).reshape(len(weights), PATCHES**2, -1)


def in_any_placement(costs: Array, xp: Any = np) -> Array:
    """Add up the odds of (photos, placements) costs, and give the cost of each photo's sum."""
    least = xp.amin(costs, -1)
    odds = xp.exp((least[:, None] - costs).clip(min=-_NEGLIGIBLE))
    return least - xp.log(odds.sum(-1))


class Alignment:
    """A sketch in all of its placements."""

    def __init__(self, tuning: Tuning, emphasis: Emphasis, xp: Any = np) -> None:
        self._tuning, self._xp = tuning, xp
        self._extents = Extents(tuning, emphasis, xp)
        self._on_absence = placed(emphasis.on_absence, xp)
        self._on_credit = placed(emphasis.on_credit, xp)
        [self._on_edges] = placed(emphasis.on_edges[None], xp)

    def cost(self, evidence: Evidence) -> Array:
        """How unlikely, in nats, each photo makes the sketch."""
        tuning, xp = self._tuning, self._xp
        absences = neg_log_prob(evidence.credit, tuning.floor, xp)
        by_label = absences @ self._on_absence + evidence.credit @ self._on_credit
        costs = tuning.placement_cost + by_label.sum(0) + evidence.edges @ self._on_edges
        return self._extents.cost(evidence) + in_any_placement(costs, xp)
