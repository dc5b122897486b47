"""The light model that finds a taught label, or a patch, in photos' stored features."""

from typing import NamedTuple, Self

import numpy as np

from sketchscape.errors import LibraryError
from sketchscape.grids import Floats
from sketchscape.labelling.base import Features, sigmoid

_ANYWHERE = np.float32(0.15)
"""What every patch of a likely scene gets, so that a faint haze cannot outrank a sure region."""


class Classifier(NamedTuple):
    """P(label in a patch) = P(it is that kind of scene) * P(the patch looks like it).

    Both factors are logistic. Being a product, it leaves the label only where it is, however
    likely the scene, and it never exceeds the first factor.
    """

    patch_weights: Floats
    usual_scene: Floats
    scene_weights: Floats
    biases: Floats
    """The patch's, then the scene's."""

    def apply(self, features: Features) -> Floats:
        """The (photos, rows, columns) probability of the label."""
        patches, scenes = features
        logits = patches.reshape(-1, patches.shape[-1]) @ self.patch_weights + self.biases[0]
        of_patch = _ANYWHERE + (1 - _ANYWHERE) * sigmoid(logits).reshape(patches.shape[:-1])
        of_scene = self.scene_probability(directions(scenes, self.usual_scene) @ self.scene_weights)
        probabilities: Floats = of_patch * of_scene[:, None, None]
        return probabilities

    def scene_probability(self, weighted_directions: Floats) -> Floats:
        return sigmoid(weighted_directions + self.biases[1])

    def pack(self) -> bytes:
        return np.concatenate(self, dtype="<f4").tobytes()

    @classmethod
    def unpack(cls, blob: bytes, patch_size: int, scene_size: int) -> Self:
        ends = np.cumsum([patch_size, scene_size, scene_size])
        if len(blob) != 4 * (ends[-1] + 2):
            raise LibraryError("a taught label is damaged; remove it and teach it again")
        return cls(*np.split(np.frombuffer(blob, "<f4"), ends))


def directions(scenes: Floats, usual: Floats) -> Floats:
    """Unit vectors that say how each scene differs from the usual one, but not by how much."""
    differences: Floats = scenes - usual
    differences /= np.linalg.norm(differences, axis=-1, keepdims=True).clip(1e-6)
    return differences


def standardised(
    weights: Floats, others: Floats, slope: float, bar: float
) -> tuple[Floats, np.float32]:
    """Weights and a bias that give `slope` logits for each standard deviation by which a vector
    stands out from (n, size) others, and even odds at `bar` standard deviations."""
    scores = others @ weights
    scale = slope / max(scores.std(), 1e-6)
    return (weights * scale).astype(np.float32), np.float32(-scale * scores.mean() - slope * bar)
