"""Better built-in labels, from the words model's tokens together with the network's output.

The head is a small network that labels each of the 16x16 patches by itself. It knows more about
what a thing is, and the labeller more about where its edges run, so the result is their product.
`python -m training` fits its weights, through `patch_logits`, which also runs on torch tensors.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sketchscape.grids import CELLS, PATCHES, Floats, resample
from sketchscape.labelling.base import Labelling
from sketchscape.labelling.bundled import file_id, load_arrays
from sketchscape.labelling.network import SHADED
from sketchscape.labelling.words.adapter import Array
from sketchscape.labelling.words.encoding import TOKEN_SIDE
from sketchscape.sketching.labels import BUILT_IN

HEAD_FILE = Path(__file__).with_suffix(".npz")
NETWORK_POWER = 0.5
HEAD_POWER = 0.5
"""The exponents of the two sets of probabilities in their product."""
NETWORK_FLOOR = 1e-3
"""Added to the network's probabilities, so that it cannot rule out what the head is sure of."""

_SHADOW = BUILT_IN.named("shadow").code
_SHADED = [BUILT_IN.by_glyph[glyph].code for glyph in SHADED]
_TOKENS_TO_PATCHES = (
    resample(np.eye(TOKEN_SIDE**2, dtype=np.float32).reshape(-1, TOKEN_SIDE, TOKEN_SIDE), PATCHES)
    .reshape(TOKEN_SIDE**2, PATCHES**2)
    .T
)


@dataclass(frozen=True)
class Weights:
    tokens: Array
    scene: Array
    features: Array
    """To the hidden layer: from a patch's token, the mean token, and the network's features."""
    rows: Array
    """(16, 1, hidden): the hidden layer's bias in each row of patches."""
    down: Array
    across: Array
    """(blocks, 16, 16): how each block mixes patches along a column, and along a row."""
    inner: Array
    outer: Array
    """(blocks, 3 * hidden, hidden) and (blocks, hidden, hidden): the two layers of each block."""
    labels: Array
    labels_bias: Array


@cache
def bundled_weights() -> Weights:
    return Weights(**load_arrays(HEAD_FILE))


def head_id() -> str:
    return file_id(HEAD_FILE)


def patch_logits(weights: Weights, tokens: Array, features: Array, xp: Any = np) -> Array:
    """From (photos, 196, width) tokens and (photos, 16, 16, 64) to (photos, 16, 16, labels)."""
    seen = tokens @ weights.tokens + (tokens.mean(1) @ weights.scene)[:, None]
    shape = (len(tokens), PATCHES, PATCHES, -1)
    seen = (xp.asarray(_TOKENS_TO_PATCHES) @ seen).reshape(shape)
    hidden = (seen + features @ weights.features + weights.rows).clip(min=0)
    for down, across, inner, outer in zip(
        weights.down, weights.across, weights.inner, weights.outer, strict=True
    ):
        in_column = (down @ hidden.reshape(len(hidden), PATCHES, -1)).reshape(shape)
        around = xp.concatenate([hidden, in_column, across @ hidden], -1)
        hidden = hidden + (around @ inner).clip(min=0) @ outer
    return hidden @ weights.labels + weights.labels_bias


def improve(labelling: Labelling, tokens: Floats) -> Labelling:
    """Take the network's labelling of a photo, and the vision tower's (14, 14, 768) tokens."""
    assert labelling.features
    patches = labelling.features.patches[None]
    [logits] = patch_logits(bundled_weights(), tokens.reshape(1, TOKEN_SIDE**2, -1), patches)
    return Labelling(combine(labelling.probabilities, logits), labelling.features)


def combine(probabilities: Floats, logits: Floats) -> Floats:
    """Multiply the network's (labels, 64, 64) probabilities by the head's (16, 16, labels) view."""
    # Shadow is a share of dark ground and not a thing, so take it out and then put it back.
    lit = probabilities.copy()
    darkness = lit[_SHADOW] / (lit[_SHADOW] + lit[_SHADED].sum(axis=0) + 1e-12)
    lit[_SHADED] /= 1 - darkness
    scores = NETWORK_POWER * np.log(lit + NETWORK_FLOOR)
    scores += resample(HEAD_POWER * logits.transpose(2, 0, 1), CELLS)
    scores[_SHADOW] = -np.inf
    combined: Floats = np.exp(scores - scores.max(axis=0))
    combined /= combined.sum(axis=0)
    combined[_SHADOW] = darkness * combined[_SHADED].sum(axis=0)
    combined[_SHADED] *= 1 - darkness
    return combined
