"""The places in a photo that each part of a sketch may really have meant."""

import numpy as np

from sketchscape.grids import CELLS, PATCHES, Floats

SHIFTS = np.arange(-3, 4, dtype=np.float32) * 3
ZOOMS = np.exp(np.array([-0.12, 0, 0.12], np.float32))
SHIFT_DEVIATION = 4.0
ZOOM_DEVIATION = 0.12
SLIP_DEVIATION = 2.0
SHARPNESS = 25.0


def _resampling() -> Floats:
    """(zooms * shifts * 16, 64): where on one axis each cell lands, shared between two patches."""
    middle = (CELLS - 1) / 2
    cells = (np.arange(CELLS) - middle) * ZOOMS[:, None, None] + middle + SHIFTS[:, None]
    patches = ((cells + 0.5) * PATCHES / CELLS - 0.5).clip(0, PATCHES - 1)
    weights = 1 - np.abs(patches[:, :, None, :] - np.arange(PATCHES)[:, None])
    matrix: Floats = weights.clip(0).reshape(len(ZOOMS), -1, CELLS).astype(np.float32)
    return matrix


def _gaussian(offsets: Floats, deviation: float) -> Floats:
    weights = np.exp(-0.5 * (offsets / deviation) ** 2)
    normalised: Floats = weights / weights.sum(axis=0)
    return normalised


_RESAMPLING = _resampling()
_SHIFT_ODDS = _gaussian(SHIFTS, SHIFT_DEVIATION)
_PRIOR = np.kron(_gaussian(np.log(ZOOMS), ZOOM_DEVIATION), np.kron(_SHIFT_ODDS, _SHIFT_ODDS))
_SLIP = np.kron(*[_gaussian(SHIFTS[:, None] - SHIFTS, SLIP_DEVIATION)] * 2)


def placements(weights: Floats) -> Floats:
    """Lay (parts, 64, 64) weights over a photo's patches in every way: (parts, 256, placements)."""
    moved = _RESAMPLING @ weights[:, None] @ _RESAMPLING.transpose(0, 2, 1)
    moved = moved.reshape(len(weights), len(ZOOMS), len(SHIFTS), PATCHES, len(SHIFTS), PATCHES)
    return moved.transpose(0, 3, 5, 1, 2, 4).reshape(len(weights), PATCHES**2, -1)


def agreement(evidence: Floats, placed: Floats) -> Floats:
    """Average (parts, photos, 256) log evidence over the placements, the likeliest counting most."""
    odds = np.exp(SHARPNESS * (evidence @ placed), dtype=np.float32)
    odds = (odds.reshape(-1, len(_SLIP)) @ _SLIP).reshape(odds.shape)
    mean: Floats = np.log(odds.prod(axis=0) @ _PRIOR + 1e-38) / SHARPNESS
    return mean
