"""Sets of labels, written as strings of their glyphs."""

import torch
from torch import Tensor

from sketchscape.evaluation.masks import MASK_CLASSES
from sketchscape.sketching.labels import BUILT_IN, LABELS


def codes(glyphs: str) -> list[int]:
    return [BUILT_IN.by_glyph[glyph].code for glyph in glyphs]


def allowed(glyphs: str) -> Tensor:
    """A float (labels, 1, 1) mask that is 1 for these labels, or for all if there are none."""
    return torch.tensor([[[float(not glyphs or label.glyph in glyphs)]] for label in LABELS])


def allowed_table(sets: list[str]) -> Tensor:
    """The same for each of several sets, as (sets, labels)."""
    return torch.stack([allowed(glyphs).flatten() for glyphs in sets])


RIGHT_LABELS = allowed_table([kind.right for kind in MASK_CLASSES])
"""(mask classes, labels). Any label is right in a cell that is not labelled."""
