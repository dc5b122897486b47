"""The small summary of each photo that a search scans the whole library for."""

import sqlite3
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sketchscape.grids import CELLS, Bytes, Floats, Ints
from sketchscape.search.tolerant.evidence import (
    COST_STEPS,
    as_bytes,
    coarse_absence,
    colour_absence,
    credit_for,
)
from sketchscape.search.tolerant.tuning import bundled_tuning, tuning_id
from sketchscape.sketching.labels import LABELS, MEMBERSHIP
from sketchscape.storage import photos
from sketchscape.storage.derived import Segment

_LAYOUT = 3
"""Raise it with any change to how a summary is made."""

ZONES = 4
"""The side of the grid over which a label's cells are counted."""

_TOTAL_WEIGHT = 1000
"""What a brush's weights are scaled to: with rounding, the most that cannot overflow 16 bits."""

_ZONE_OF_CELL = (
    np.arange(ZONES**2).reshape(ZONES, ZONES).repeat(CELLS // ZONES, 0).repeat(CELLS // ZONES, 1)
)


def summaries_name() -> str:
    """It changes with the way they are made, so that outdated ones are rebuilt."""
    return f"photos-{_LAYOUT}-{tuning_id()}"


def summarise_photos(db: sqlite3.Connection, ids: Ints) -> Segment:
    """Everything that depends on the photo alone, with photos on the last axis."""
    keys = (int.from_bytes(whole[:7]) for whole in photos.load_fingerprints(db, ids))
    colours = as_bytes(colour_absence(bundled_tuning(), photos.load_colour_maps(db, ids)))
    return {
        "tie_break": np.fromiter(keys, np.int64),
        "colours": np.moveaxis(colours, 0, -1),
        **summarise_labels(photos.load_probabilities(db, ids), photos.load_label_maps(db, ids)),
    }


def summarise_labels(probabilities: Floats, label_maps: Bytes) -> Segment:
    """Built-in brushes' "absence", (brushes, 64, photos), and "areas", (brushes, 16, photos)."""
    tuning = bundled_tuning()
    planes = probabilities.reshape(len(probabilities), len(LABELS), -1)
    absence = as_bytes(coarse_absence(tuning, credit_for(tuning.credit, planes)))
    areas = MEMBERSHIP @ np.array([zone_areas(grid, len(LABELS)) for grid in label_maps])
    return {"absence": np.moveaxis(absence, 0, -1), "areas": np.moveaxis(areas, 0, -1)}


def zone_areas(grid: Bytes, codes: int) -> NDArray[np.uint16]:
    """Count each code's cells in each zone of a (64, 64) grid: (codes, 16)."""
    counts = np.bincount(
        (grid * np.intp(ZONES**2) + _ZONE_OF_CELL).ravel(), minlength=codes * ZONES**2
    )
    return counts.reshape(codes, -1).astype(np.uint16)


def weigher(weights: Floats) -> Callable[[NDArray[Any]], Floats]:
    """Gives the weighted sum of a (rows, photos) summary, in which COST_STEPS stands for 1.

    It reads only the rows whose weight is not zero.
    """
    unit = np.abs(weights).sum() / _TOTAL_WEIGHT or np.float32(1)
    whole = np.rint(weights / unit).astype(np.int16)
    rows, factors, scale = np.flatnonzero(whole), whole[whole != 0], unit / np.float32(COST_STEPS)
    return lambda summary: np.einsum("r,rp->p", factors, summary[rows]) * scale
