"""A taught label's head: a light model over stored patch features, and what it finds."""

import sqlite3
from typing import NamedTuple, Self

import numpy as np

from sketchscape.grids import CELLS, PATCHES, Floats, Ints, batches, pool
from sketchscape.labelling.base import FEATURES, SCENE_FEATURES, Features, sigmoid
from sketchscape.search.summaries import ZONES
from sketchscape.search.tolerant.evidence import as_bytes, coarse_doubt
from sketchscape.search.tolerant.tuning import bundled_tuning
from sketchscape.storage import photos
from sketchscape.storage.derived import Segment

_ANYWHERE = np.float32(0.15)
"""What any patch of a likely scene gets, so that a faint haze cannot outrank a sure region."""


class Head(NamedTuple):
    """Finds a label from what a patch looks like, and from what kind of scene it is in."""

    patch_weights: Floats
    usual_scene: Floats
    scene_weights: Floats
    biases: Floats
    """The patch's, then the scene's."""

    def apply(self, features: Features) -> Floats:
        """The (photos, 16, 16) probability of the label."""
        patches, scenes = features
        of_patch = (patches.reshape(-1, FEATURES) @ self.patch_weights).reshape(patches.shape[:-1])
        of_scene = directions(scenes, self.usual_scene) @ self.scene_weights
        # A product, so that the likeliest scene still leaves the label only where it is.
        likely = sigmoid(of_scene + self.biases[1])[:, None, None]
        return (_ANYWHERE + (1 - _ANYWHERE) * sigmoid(of_patch + self.biases[0])) * likely

    def pack(self) -> bytes:
        return np.concatenate(self, dtype="<f4").tobytes()

    @classmethod
    def unpack(cls, blob: bytes) -> Self:
        ends = np.cumsum([FEATURES, SCENE_FEATURES, SCENE_FEATURES])
        return cls(*np.split(np.frombuffer(blob, "<f4"), ends))


def directions(scenes: Floats, usual: Floats) -> Floats:
    """Unit vectors that say how each scene differs from the usual one, but not by how much."""
    differences: Floats = scenes - usual
    differences /= np.linalg.norm(differences, axis=1, keepdims=True).clip(1e-6)
    return differences


def summarise_taught(head: Head, model: str, db: sqlite3.Connection, ids: Ints) -> Segment:
    """A taught label's counterpart of `summaries.summarise_labels`, with its whole "plane"."""
    planes = np.zeros((len(ids), PATCHES, PATCHES), np.uint8)
    for batch in batches(np.arange(len(ids)), 16):  # to stay in the cache
        # Features from any other model mean nothing to this head.
        usable, features = photos.load_features(db, ids[batch], model)
        planes[batch[usable]] = as_bytes(head.apply(features), 255)
    credit = planes.reshape(len(ids), -1) * np.float32(1 / 255)
    areas = pool(planes > 127, ZONES) * (CELLS // ZONES) ** 2
    return {
        "doubt": as_bytes(coarse_doubt(bundled_tuning(), credit)).T,
        "areas": areas.reshape(len(ids), -1).T.astype(np.uint16),
        "plane": planes.reshape(-1).view(f"V{PATCHES**2}"),
    }
