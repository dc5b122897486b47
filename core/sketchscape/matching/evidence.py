"""How far a photo's label probabilities bear out a painted label, place by place."""

from functools import cache

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Bytes, Floats
from sketchscape.labels import BUILT_IN, FIRST_TAUGHT_CODE, LABELS

FLOOR = 0.05
"""The credit for any label at all, so that one wrong region cannot sink a photo."""
FINE_BLUR = 0.5
COARSE_BLUR = 1.2
"""Standard deviations, in patches, for the full score and for the first pass."""

_LOOK_ALIKES = {
    "uc": 0.3, "mr": 0.2, "mt": 0.1, "mn": 0.15, "mg": 0.08, "ao": 0.2, "ar": 0.08, "or": 0.15,
    "tg": 0.15, "td": 0.25, "gd": 0.25, "go": 0.15, "xt": 0.1, "xm": 0.1, "xr": 0.1, "pa": 0.05,
}  # fmt: skip


def _credit_table() -> Floats:
    table = np.eye(len(LABELS), dtype=np.float32)
    for pair, credit in _LOOK_ALIKES.items():
        one, other = (BUILT_IN.by_glyph[glyph].code for glyph in pair)
        table[one, other] = table[other, one] = credit
    return np.array([table[list(brush.members)].max(axis=0) for brush in BUILT_IN])


CREDIT = _credit_table()
"""(brushes, labels): how far a photo's label counts as the one painted."""
assert len(CREDIT) == FIRST_TAUGHT_CODE


@cache
def blur_matrix(deviation: float, side: int = PATCHES) -> Floats:
    """(16, side) weights that blur an axis of patches and resample it."""
    centres = (np.arange(side) + 0.5) * PATCHES / side - 0.5
    weights = np.exp(-0.5 * ((np.arange(PATCHES)[:, None] - centres) / deviation) ** 2)
    matrix: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
    return matrix


def log_evidence(credit: Floats, deviation: float, side: int = PATCHES) -> Floats:
    """Turn (..., 16, 16) credit from 0 to 1 into (..., side, side) from log(FLOOR) to 0."""
    blur = blur_matrix(deviation, side)
    evidence: Floats = np.log(FLOOR + (1 - FLOOR) * (blur.T @ credit @ blur))
    return evidence


def coarse_doubt(credit: Floats) -> Bytes:
    """The first pass's form of (..., 16, 16) credit: (..., 64), 0 for sure and 255 for none."""
    doubt = log_evidence(credit, COARSE_BLUR, BLOCKS) * np.float32(255 / np.log(FLOOR))
    return np.rint(doubt.clip(0, 255)).astype(np.uint8).reshape(*credit.shape[:-2], -1)
