"""What every labeller takes and gives."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from sketchscape.grids import Bytes, Floats

FEATURES = 64
"""The length of one patch's feature vector."""
SCENE_FEATURES = 960


class Features(NamedTuple):
    """What new labels are taught from. Several photos stand along a first axis of both."""

    patches: Floats
    """(16, 16, FEATURES), with a mean square near 1."""
    scene: Floats
    """(SCENE_FEATURES,), of the photo as a whole."""


@dataclass(frozen=True, slots=True)
class Labelling:
    """What a labeller saw in one photo."""

    probabilities: Floats
    """(labels, 64, 64), in the order of `labels.LABELS`, summing to 1 in each cell."""
    features: Features | None = None
    """Only from labellers that can be taught."""

    @property
    def label_map(self) -> Bytes:
        """The (64, 64) code of each cell's likeliest label."""
        label_map: Bytes = self.probabilities.argmax(axis=0).astype(np.uint8)
        return label_map


class Labeller(Protocol):
    """Says what is where in a photo."""

    def label(self, pixels: Bytes) -> Labelling:
        """Label an upright sRGB photo that is stretched to (256, 256, 3)."""
        ...


def sigmoid(logits: Floats) -> Floats:
    # The limit keeps exp from overflowing, and so every output above zero.
    probabilities: Floats = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return probabilities
