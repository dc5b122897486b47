"""A taught label's head: a linear model over stored patch features, and what it finds."""

import sqlite3

import numpy as np

from sketchscape.grids import CELLS, PATCHES, Floats, Ints, pool
from sketchscape.labelling.base import FEATURES
from sketchscape.matching.evidence import as_bytes, coarse_doubt
from sketchscape.matching.summaries import ZONES
from sketchscape.matching.tuning import bundled_tuning
from sketchscape.storage import photos
from sketchscape.storage.derived import Segment


def apply_head(head: Floats, features: Floats) -> Floats:
    """Give the (photos, 16, 16) probability of the label, from (photos, 16, 16, FEATURES).

    A head weighs the patch's features, then their mean over the photo, and ends with a bias.
    """
    weights = head[:-1].reshape(2, FEATURES).T
    own, scene = np.moveaxis(
        (features.reshape(-1, FEATURES) @ weights).reshape(-1, PATCHES, PATCHES, 2), -1, 0
    )
    logits = own + scene.mean(axis=(1, 2), keepdims=True) + head[-1]
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def summarise_taught(head: Floats, model: str, db: sqlite3.Connection, ids: Ints) -> Segment:
    """A taught label's counterpart of `summaries.summarise_labels`, with its whole "plane"."""
    planes = np.zeros((len(ids), PATCHES, PATCHES), np.uint8)
    for batch in np.split(np.arange(len(ids)), range(16, len(ids), 16)):  # to stay in the cache
        # Features from any other model mean nothing to this head.
        usable, features = photos.load_features(db, ids[batch], model)
        planes[batch[usable]] = as_bytes(apply_head(head, features))
    credit = planes.reshape(len(ids), -1) * np.float32(1 / 255)
    areas = pool(planes > 127, ZONES) * (CELLS // ZONES) ** 2
    return {
        "doubt": as_bytes(coarse_doubt(bundled_tuning(), credit)).T,
        "areas": areas.reshape(len(ids), -1).T.astype(np.uint16),
        "plane": planes.reshape(-1).view(f"V{PATCHES**2}"),
    }
