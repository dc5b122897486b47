"""Mukunoki's labeller: a three-layer perceptron over the 19 features of each cell (chapter 2)."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from sketchscape.grids import CELLS, Bytes, Floats
from sketchscape.labelling.base import Labelling, sigmoid
from sketchscape.labelling.features import cell_features

HIDDEN_NODES = 11


class Perceptron(NamedTuple):
    """Two layers of sigmoid nodes. Weights are (nodes before, nodes after)."""

    hidden_weights: Floats
    hidden_biases: Floats
    output_weights: Floats
    output_biases: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, **self._asdict())

    def activations(self, features: Floats) -> tuple[Floats, Floats]:
        """The (n, hidden nodes) and (n, labels) outputs for (n, features) inputs."""
        hidden = sigmoid(features @ self.hidden_weights + self.hidden_biases)
        return hidden, sigmoid(hidden @ self.output_weights + self.output_biases)

    def predict(self, features: Floats) -> Bytes:
        """The label with the highest output, for each row of features."""
        labels: Bytes = self.activations(features)[1].argmax(axis=1).astype(np.uint8)
        return labels


class PerceptronLabeller:
    def __init__(self, weights: Path) -> None:
        self._perceptron = Perceptron.load(weights)

    def label(self, pixels: Bytes) -> Labelling:
        _, outputs = self._perceptron.activations(cell_features(pixels))
        shares = outputs / outputs.sum(axis=1, keepdims=True)
        return Labelling(shares.T.reshape(-1, CELLS, CELLS))
