"""Sketches reduced to a few hundred codes, so that thousands can be compared at every stroke."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sketchscape.grids import BLOCKS, PATCHES, UNPAINTED, Bytes, Floats, pool
from sketchscape.sketching.labels import FAMILIES

Outlines: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""(..., OUTLINE_LENGTH) codes: the labels at 16x16, then the colours at 8x8."""

LABEL_PART = PATCHES**2
OUTLINE_LENGTH = LABEL_PART + BLOCKS**2
_PART_TOLERANCE = 0.7
"""One brush counts as unchanged if this share of it is, as small parts are drawn less exactly."""


def outline(labels: Bytes, colours: Bytes) -> Bytes:
    """What a sketch's two grids have most of in each place, however thinly it is painted."""
    layers = []
    for grid, side in ((labels, PATCHES), (colours, BLOCKS)):
        codes = np.append(np.uint8(UNPAINTED), np.setdiff1d(grid, np.uint8(UNPAINTED)))
        shares = pool(grid == codes[:, None, None], side)
        shares[0] = 0  # So that a place is unpainted only if nothing at all is painted there.
        layers.append(codes[shares.argmax(axis=0).ravel()])
    return np.concatenate(layers)


def sameness(query: Outlines, others: Outlines) -> Floats:
    """How far each of some outlines is the very same sketch as the query, from 0 to 1.

    The worst brush or colour decides, since one small figure may be what the user is after.
    """
    same, painted = others == query, query != UNPAINTED
    shares = [(same & painted).sum(axis=1) / ((others != UNPAINTED) | painted).sum(axis=1)]
    for layer in (slice(LABEL_PART), slice(LABEL_PART, None)):
        parts = (query[layer] == code for code in np.setdiff1d(query[layer], [UNPAINTED]))
        shares += [same[:, layer][:, part].mean(axis=1) / _PART_TOLERANCE for part in parts]
    least: Floats = np.min(shares, axis=0)
    return least


def vagueness(outlines: Outlines) -> Floats:
    """The share of the canvas that the largest label of each outline covers."""
    labels = by_family(outlines)[:, :LABEL_PART]
    codes = np.setdiff1d(labels, [UNPAINTED])
    shares: Floats = (labels == codes[:, None, None]).mean(axis=2).max(axis=0, initial=0)
    return shares


def by_family(outlines: Outlines) -> Outlines:
    """Replace the members of each family by the family."""
    outlines = outlines.copy()
    labels = outlines[..., :LABEL_PART]
    for family in FAMILIES:
        labels[np.isin(labels, family.members)] = family.code
    return outlines
