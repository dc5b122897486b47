"""Comparing how large, how spread and where each label is, in the sketch and in a photo.

A box or a stroke matches its region badly cell by cell, but still tells these things truly.
A second tiny network says, from how a label is drawn, how far off each may be and at what cost.
"""

from typing import Any

import numpy as np

from sketchscape.grids import PATCHES
from sketchscape.search.tolerant.emphasis import PLACES, Emphasis, network
from sketchscape.search.tolerant.evidence import Evidence
from sketchscape.search.tolerant.tuning import Array, Tuning

GAPS = 12
"""How many ways there are for a label's extent to be off. See `Extents.cost`."""

_POWERS = np.array([np.ones(PATCHES**2), *PLACES, *PLACES**2], np.float32).T / PATCHES**2


def measure(planes: Array, xp: Any) -> tuple[Array, Array, Array]:
    """The area (..., 1), and the centre and spread (..., 2) each, of (..., 256) planes."""
    moments = planes @ xp.asarray(_POWERS)
    area = moments[..., :1] + 1e-3
    centre = moments[..., 1:3] / area
    return area, centre, xp.sqrt(moments[..., 3:] / area - centre * centre + 2e-3)


class Extents:
    """The extents of a sketch's labels."""

    def __init__(self, tuning: Tuning, emphasis: Emphasis, xp: Any = np) -> None:
        self._xp = xp
        self._area, self._centre, self._spread = measure(emphasis.shares[:, None], xp)
        cues = [emphasis.style_cues[:, None], 2 * xp.sqrt(self._area), 2 * self._spread]
        outputs = network(xp.concatenate(cues, -1), tuning.extent_layers)
        self._weights = emphasis.trust[:, None, None] * outputs[..., :GAPS] ** 2
        self._slack = outputs[..., GAPS:] ** 2

    def cost(self, evidence: Evidence) -> Array:
        """In nats, for each photo."""
        xp, credit, omissions = self._xp, evidence.credit, evidence.omissions
        # Credit to the power of 1.5, so that a faint trace all over does not add up to a region.
        area, centre, spread = measure(credit * xp.sqrt(credit + 1e-6), xp)
        sizes = xp.log(xp.concatenate([area / self._area, spread / self._spread], -1))
        offset = 3 * (centre - self._centre)
        forgotten = xp.stack([xp.amax(omissions, -1), omissions.sum(-1)], -1)
        scene_offset = (area * offset).sum(0) / area.sum(0)
        gaps = [
            sizes,  # larger, taller or wider than it was drawn
            -sizes,  # smaller, shorter or narrower
            xp.abs(offset),  # out of place
            xp.abs(offset - scene_offset),  # out of place among the other labels
            6 * xp.broadcast_to(forgotten, offset.shape),  # beside things that were not drawn
        ]
        excess = (xp.concatenate(gaps, -1) - self._slack).clip(min=0)
        return (self._weights * xp.log(1 + excess * excess)).sum((0, 2))
