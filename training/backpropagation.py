"""Train Mukunoki's perceptron: back-propagation of the squared error against 1-of-K targets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import OptimizeResult, minimize

from sketchscape.grids import Bytes, Floats
from sketchscape.labelling.perceptron import HIDDEN_NODES, Perceptron
from sketchscape.sketching.labels import LABELS

CONVERGED = 0.05
"""The error at which the thesis stops training."""


@dataclass(frozen=True, slots=True)
class Fit:
    perceptron: Perceptron
    error: float
    iterations: int

    @property
    def converged(self) -> bool:
        return self.error < CONVERGED


def error_and_gradient(
    perceptron: Perceptron, features: Floats, targets: Floats
) -> tuple[float, Perceptron]:
    """Half the squared error of a sample, averaged, and its slope along each weight."""
    hidden, outputs = perceptron.activations(features)
    misses = outputs - targets
    at_outputs = misses * outputs * (1 - outputs) / np.float32(len(features))
    at_hidden = at_outputs @ perceptron.output_weights.T * hidden * (1 - hidden)
    gradient = Perceptron(
        features.T @ at_hidden, at_hidden.sum(axis=0), hidden.T @ at_outputs, at_outputs.sum(axis=0)
    )
    return float(np.square(misses).sum(dtype=np.float64)) / (2 * len(features)), gradient


def train(features: Floats, labels: Bytes, *, iterations: int, seed: int = 0) -> Fit:
    """Fit (n, features) to (n,) label codes, until it converges or the iterations are spent.

    The steps are those of L-BFGS, which needs far fewer than plain gradient descent.
    """
    # Standard inputs train much faster. The first layer absorbs the scaling afterwards.
    mean, spread = features.mean(axis=0), features.std(axis=0).clip(min=1e-3)
    standard = (features - mean) / spread
    targets = np.eye(len(LABELS), dtype=np.float32)[labels]
    start = _initial(features.shape[1], targets.mean(axis=0), seed)

    def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        error, gradient = error_and_gradient(_unflatten(flat, start), standard, targets)
        return error, _flatten(gradient)

    def stop_once_converged(intermediate_result: OptimizeResult) -> None:
        if intermediate_result.fun < CONVERGED:
            raise StopIteration

    result = minimize(
        objective,
        _flatten(start),
        method="L-BFGS-B",
        jac=True,
        callback=stop_once_converged,
        options={"maxiter": iterations, "ftol": 0, "gtol": 0},
    )
    fitted = _unflatten(result.x, start)
    weights = fitted.hidden_weights / spread[:, None]
    biases = fitted.hidden_biases - mean @ weights
    perceptron = fitted._replace(hidden_weights=weights, hidden_biases=biases)
    return Fit(perceptron, result.fun, result.nit)


def _initial(inputs: int, shares: Floats, seed: int) -> Perceptron:
    """Small random weights, with each output near its label's share so that none saturates."""
    rng = np.random.default_rng(seed)
    shares = shares.clip(1e-4, 0.5)
    return Perceptron(
        0.3 * rng.standard_normal((inputs, HIDDEN_NODES), np.float32),
        np.zeros(HIDDEN_NODES, np.float32),
        0.3 * rng.standard_normal((HIDDEN_NODES, len(shares)), np.float32),
        np.log(shares / (1 - shares)),
    )


def _flatten(perceptron: Perceptron) -> NDArray[np.float64]:
    return np.concatenate([array.ravel() for array in perceptron], dtype=np.float64)


def _unflatten(flat: NDArray[np.float64], like: Perceptron) -> Perceptron:
    parts = np.split(flat.astype(np.float32), np.cumsum([array.size for array in like[:-1]]))
    return Perceptron(*(part.reshape(array.shape) for part, array in zip(parts, like, strict=True)))
