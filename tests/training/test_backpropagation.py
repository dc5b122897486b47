import numpy as np
import pytest

from sketchscape.labelling.perceptron import Perceptron
from training.backpropagation import error_and_gradient, train


def test_the_gradient_equals_finite_differences():
    rng = np.random.default_rng(0)
    perceptron = Perceptron(*(rng.normal(size=shape) for shape in [(3, 4), 4, (4, 2), 2]))
    data = rng.random((5, 3)), np.eye(2)[[0, 1, 1, 0, 1]]
    error, gradient = error_and_gradient(perceptron, *data)

    for weights, slopes in zip(perceptron, gradient, strict=True):
        for place in np.ndindex(weights.shape):
            weights[place] += 1e-7
            rise = error_and_gradient(perceptron, *data)[0] - error
            weights[place] -= 1e-7
            assert slopes[place] == pytest.approx(rise / 1e-7, abs=1e-6)


def test_the_error_is_half_the_squared_miss_of_a_sample():
    undecided = Perceptron(np.zeros((1, 1)), np.zeros(1), np.zeros((1, 2)), np.zeros(2))
    error, _ = error_and_gradient(undecided, np.ones((2, 1)), np.eye(2))
    assert error == (0.5**2 + 0.5**2) / 2


def test_it_learns_exclusive_or_on_inputs_of_any_scale_and_stops_once_converged():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32) * np.float32([0.01, 50]) + 3
    labels = np.array([2, 9, 9, 2], np.uint8)

    fit = train(corners, labels, iterations=500)

    assert fit.converged
    assert fit.iterations < 500
    assert fit.perceptron.predict(corners).tolist() == [2, 9, 9, 2]


def test_contradictory_labels_never_converge():
    fit = train(np.ones((2, 3), np.float32), np.array([0, 1], np.uint8), iterations=50)
    assert not fit.converged
    assert fit.error == pytest.approx(0.25, abs=1e-3)
