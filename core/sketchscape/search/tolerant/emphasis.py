"""Reading a sketch: how much it says about each painted label, at each place in the photo.

A stroke stands for the region around it, an edge is less sure than a middle, and a label is
unlikely where another was painted. A tiny network weighs such things from each cell's
surroundings. It sees only shapes, so it treats rare and taught labels like any other.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Floats, Mask, pool
from sketchscape.search.tolerant.evidence import blurred
from sketchscape.search.tolerant.tuning import Array, Tuning
from sketchscape.sketching.brushes import Brush


class Emphasis(NamedTuple):
    """Weights for each painted label, in nats."""

    on_absence: Array
    """(labels, 256): the cost of the label's absence from a patch."""
    on_credit: Array
    """(labels, 256): the cost of its presence, which is never above 0 where it is painted."""
    on_edges: Array
    """(256,): the cost of an edge in a patch, which is below 0 where the sketch has one."""
    on_coarse_absence: Array
    """(labels, 64), for the first pass."""
    shares: Array
    """(labels, 256): how much of each patch is painted with it."""
    style_cues: Array
    """(labels, cues): see `style_cues`."""
    trust: Array
    """(labels,): how far each counts, from 0 to 1. The weights above are already scaled by it."""


LEAST_EMPHASIS = 4.0
"""What any painted label costs a photo that lacks it, whatever the network says."""


def gaussian_blur(deviation: Array, side: int = PATCHES, xp: Any = np) -> Array:
    """(16, side) weights that blur an axis of patches, and resample it."""
    centres = (np.arange(side) + 0.5) * PATCHES / side - 0.5
    offsets = xp.asarray((np.arange(PATCHES)[:, None] - centres).astype(np.float32))
    weights = xp.exp(-0.5 * (offsets / deviation).clip(-8, 8) ** 2)
    return weights / weights.sum(0)


_SCALES = [gaussian_blur(deviation) for deviation in (0.1, 1.0, 2.0, 4.5)]
PLACES = np.indices((PATCHES, PATCHES), np.float32).reshape(2, -1) / (PATCHES - 1) * 2 - 1
_PATCHES_IN_BLOCK = np.repeat(np.eye(BLOCKS, dtype=np.float32), PATCHES // BLOCKS, axis=0)


def network(cues: Array, layers: Sequence[Array]) -> Array:
    for layer in layers[:-1]:
        cues = (cues @ layer).clip(min=0)
    return cues @ layers[-1]


def style_cues(own: Floats) -> Floats:
    """Numbers from -1 to 1 that tell a box from a stroke: (labels, cues) from (labels, 256) shares.

    Three are the label's own: how well it fills its bounding box, how solid it is, and its share
    of the paint. The rest describe the whole sketch.
    """
    planes, area = own.reshape(-1, PATCHES, PATCHES), own.sum(axis=1)
    boxiness = area / (planes.max(axis=1).sum(axis=1) * planes.max(axis=2).sum(axis=1))
    solidity = (own * blurred(own, _SCALES[1])).sum(axis=1) / area
    own_cues = [boxiness.clip(max=1) ** 3, solidity, np.sqrt(area / area.sum())]
    whole = [
        *(cue @ area / area.sum() for cue in own_cues[:2]),
        area.sum() / PATCHES**2,
        1 / len(own),
        1,
    ]
    cues: Floats = (
        2 * np.stack(np.broadcast_arrays(*own_cues, *whole), axis=-1, dtype=np.float32) - 1
    )
    return cues


def surroundings(own: Floats) -> Floats:
    """From each label's (labels, 256) share of each patch to (labels, 256, cues) around it."""
    area = own.mean(axis=1, keepdims=True)
    in_row = own.reshape(-1, PATCHES).mean(axis=1).repeat(PATCHES).reshape(own.shape)
    cues = [PLACES[0], np.abs(PLACES[1]), *style_cues(own).T[..., None]]
    for near in (*(blurred(own, scale) for scale in _SCALES), in_row, area):
        painted = near.sum(axis=0)
        cues += [2 * np.sqrt(near) - 1, 2 * np.sqrt(painted) - 1, 2 * near / (painted + 1e-4) - 1]
    for planes in (own, own.sum(axis=0)):
        cues += [2 * cue - 1 for cue in _neighbours(planes)]
    return np.stack(np.broadcast_arrays(*cues), axis=-1)


def _neighbours(shares: Floats) -> list[Floats]:
    """What is above, below and beside each patch, and the most in its column and in its row."""
    planes = shares.reshape(-1, PATCHES, PATCHES)
    before, after = (np.clip(np.arange(PATCHES) + step, 0, PATCHES - 1) for step in (-1, 1))
    cues = [planes[:, before], planes[:, after], np.abs(planes[..., after] - planes[..., before])]
    cues += [planes.max(axis, keepdims=True).repeat(PATCHES, axis) for axis in (1, 2)]
    return [cue.reshape(shares.shape) for cue in cues]


def emphasis(tuning: Tuning, shares: Floats, trust: Floats, xp: Any = np) -> Emphasis:
    """From each label's (labels, 256) share of each patch, and how far each label counts."""
    outputs = network(xp.asarray(surroundings(shares)), tuning.emphasis_layers)
    absence, credit, edges, coarse = xp.moveaxis(outputs, -1, 0)
    own, scale = xp.asarray(shares), xp.asarray(trust[:, None])
    least = LEAST_EMPHASIS * own / own.sum(1)[:, None]
    return Emphasis(
        on_absence=scale * (least + absence * absence / PATCHES),
        on_credit=scale * (credit - (own > 0.5) * credit.clip(min=0)) / PATCHES,
        on_edges=(scale * edges).sum(0) / PATCHES,
        on_coarse_absence=scale * by_block(least + coarse / PATCHES, xp),
        shares=own,
        style_cues=xp.asarray(style_cues(shares)),
        trust=scale[:, 0],
    )


def by_block(weights: Array, xp: Any = np) -> Array:
    """Add up (..., 256) weights in each block of the first pass: (..., 64)."""
    return blurred(weights, xp.asarray(_PATCHES_IN_BLOCK))


def colour_emphasis(tuning: Tuning, regions: Mapping[Brush, Mask], xp: Any = np) -> Array:
    """(colours, 64). A colour counts by the square root of its area, so a small boat matters."""
    shares = shares_of(regions, BLOCKS)
    return tuning.colour_weight * xp.asarray(shares / np.sqrt(shares.sum(axis=1, keepdims=True)))


def shares_of(regions: Mapping[Brush, Mask], side: int = PATCHES) -> Floats:
    """(brushes, side * side): how much of each square of a coarser grid each brush covers."""
    return pool(np.array(list(regions.values())), side).reshape(len(regions), -1)
