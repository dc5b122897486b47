"""Masks of what photos truly show, and how well label maps agree with them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from sketchscape.errors import SketchscapeError
from sketchscape.grids import CELLS, UNPAINTED, Bytes, Ints, Mask, stretch
from sketchscape.sketching.labels import BUILT_IN, LABELS

DARK = 25
"""`shadow` is right for any cell that is darker than this, out of 255."""


@dataclass(frozen=True)
class MaskClass:
    name: str
    right: str
    """The glyphs of the labels that are right for it."""
    brush: str
    """The glyph that someone would paint it with."""


MASK_CLASSES = (
    MaskClass("not labelled", "", "."),
    MaskClass("sky", "uc", "s"),
    MaskClass("blue-sky", "u", "u"),
    MaskClass("cloud", "c", "c"),
    MaskClass("water", "w", "w"),
    MaskClass("mountain", "mn", "m"),
    MaskClass("rock", "r", "r"),
    MaskClass("snow", "n", "n"),
    MaskClass("sand", "a", "a"),
    MaskClass("soil", "o", "o"),
    MaskClass("trees", "td", "t"),
    MaskClass("grass", "gdo", "g"),
    MaskClass("road", "p", "p"),
    MaskClass("building", "b", "b"),
    MaskClass("person", "e", "e"),
    MaskClass("vehicle", "v", "v"),
    MaskClass("animal", "z", "z"),
    MaskClass("other", "?", "?"),
)
"""In the order of the values in a mask file."""

RIGHT_LABELS = np.array([[label.glyph in kind.right for label in LABELS] for kind in MASK_CLASSES])
"""(mask classes, labels)."""

_CODES = {label.glyph: label.code for label in BUILT_IN} | {".": UNPAINTED}
_BRUSHES = np.array([_CODES[kind.brush] for kind in MASK_CLASSES], np.uint8)


def read_mask(path: Path) -> Bytes:
    """Read an 8-bit PNG of mask classes, reduced to (64, 64)."""
    try:
        with Image.open(path) as image:
            mask = np.asarray(image)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise SketchscapeError(f"{path}: cannot be read as a mask") from error
    if mask.ndim != 2 or mask.max() >= len(MASK_CLASSES):
        raise SketchscapeError(f"{path}: a mask has one channel, of 0 to {len(MASK_CLASSES) - 1}")
    return stretch(mask).astype(np.uint8)


def as_label_map(mask: Bytes) -> Bytes:
    """The brushes that someone would paint a mask with, for the sketch simulator."""
    return _BRUSHES[mask]


def dark_cells(image: Image.Image) -> Mask:
    return np.asarray(image.convert("L").resize((CELLS, CELLS), Image.Resampling.BOX)) < DARK


def confusion(mask: Bytes, label_map: Bytes, dark: Mask) -> Ints:
    """Count the labelled cells by mask class and label: (mask classes, labels).

    A shadow in a dark cell is right, so it counts as the first right label of its class.
    """
    labels = np.where(
        dark & (label_map == _CODES["x"]), RIGHT_LABELS.argmax(axis=1)[mask], label_map
    )
    pairs = np.ravel_multi_index((mask, labels), RIGHT_LABELS.shape)[mask > 0]
    return np.bincount(pairs, minlength=RIGHT_LABELS.size).reshape(RIGHT_LABELS.shape)


def cell_accuracy(counts: Ints) -> float:
    """The share of a confusion table's cells that got one of their right labels."""
    return float(counts[RIGHT_LABELS].sum() / max(counts.sum(), 1))


def intersections_over_unions(counts: Ints) -> dict[str, float]:
    """For each class in the masks. A wrong label counts against every class it is right for."""
    both = (counts * RIGHT_LABELS).sum(axis=1)
    true = counts.sum(axis=1)
    falsely_found = RIGHT_LABELS @ (counts * ~RIGHT_LABELS).sum(axis=0)
    return {
        kind.name: float(both[index] / (true[index] + falsely_found[index]))
        for index, kind in enumerate(MASK_CLASSES)
        if true[index]
    }
