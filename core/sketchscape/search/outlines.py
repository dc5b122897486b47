"""Sketches reduced to a few hundred bytes, so that thousands can be compared at every stroke."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchscape.grids import BLOCKS, CELLS, PATCHES, UNPAINTED, Bytes, Floats, Ints, pool
from sketchscape.sketching.labels import FAMILIES
from sketchscape.sketching.sketch import Sketch

OUTLINE_LENGTH = PATCHES**2 + BLOCKS**2
"""The labels at 16x16, then the colours at 8x8."""


def outline(sketch: Sketch) -> Bytes:
    """What is painted most in each place, however thinly."""
    layers = []
    for regions, side in ((sketch.label_regions(), PATCHES), (sketch.colour_regions(), BLOCKS)):
        codes = np.array([UNPAINTED, *(label.code for label in regions)], np.uint8)
        shares = pool(np.array([np.zeros((CELLS, CELLS), bool), *regions.values()]), side)
        layers.append(codes[shares.argmax(axis=0).ravel()])
    return np.concatenate(layers)


def sameness(query: Bytes, others: Bytes) -> Floats:
    """How far each of (n, OUTLINE_LENGTH) outlines is the very same sketch as the query.

    The worst label or colour decides, since one small figure may be what the user is after.
    """
    is_colour = np.arange(OUTLINE_LENGTH) >= PATCHES**2
    parts = np.where(query == UNPAINTED, -1, query + 256 * is_colour)
    same = others == query
    overall = (same & (parts >= 0)).sum(axis=1) / ((others != UNPAINTED) | (parts >= 0)).sum(axis=1)
    # Small parts may be drawn less exactly than the whole.
    each = [same[:, parts == part].mean(axis=1) / 0.7 for part in np.unique(parts[parts >= 0])]
    least: Floats = np.min([overall, *each], axis=0)
    return least


def vagueness(outlines: Bytes) -> Floats:
    """The share of the canvas that the largest label of each outline covers."""
    labels = _by_family(outlines.T)[: PATCHES**2]
    codes = np.setdiff1d(labels, [UNPAINTED])
    shares: Floats = (labels == codes[:, None, None]).mean(axis=1).max(axis=0, initial=0)
    return shares


def _by_family(outlines: Bytes) -> Bytes:
    """Replace the members of a family, in (OUTLINE_LENGTH, ...) outlines, by the family."""
    outlines = outlines.copy()
    labels = outlines[: PATCHES**2]
    for family in FAMILIES:
        labels[family.cells_in(labels)] = family.code
    return outlines


@dataclass(frozen=True)
class Outlines:
    """Remembered finds."""

    photos: Ints
    grids: Bytes
    """(finds, OUTLINE_LENGTH)."""

    def likeness(self, query: Bytes) -> Floats:
        """For each find, the share of what it and an outline have painted that is much the same."""
        query = _by_family(query)
        painted = np.flatnonzero(query != UNPAINTED)
        same = (self._families[painted] == query[painted, None]).sum(axis=0, dtype=np.uint16)
        likeness: Floats = same / np.maximum(self._areas, np.float32(len(painted)))
        return likeness

    @cached_property
    def photo_count(self) -> int:
        return len(np.unique(self.photos))

    @cached_property
    def _families(self) -> Bytes:
        return _by_family(self.grids.T)

    @cached_property
    def _areas(self) -> Floats:
        areas: Floats = np.count_nonzero(self.grids != UNPAINTED, axis=1).astype(np.float32)
        return areas
