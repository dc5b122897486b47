import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sketchscape.labelling import MODELS
from sketchscape.labelling.histogram import HistogramLabeller
from sketchscape.labelling.perceptron import Perceptron, PerceptronLabeller
from sketchscape.pictures import open_picture
from sketchscape.sketching.labels import BUILT_IN, LABELS

SAMPLES = Path(__file__).parents[3] / "sample_library"
NAMES = ["perceptron", "histogram"]


def glyphs(label_map):
    return np.array([label.glyph for label in LABELS])[label_map]


def test_the_perceptron_is_two_layers_of_sigmoids():
    ln3 = math.log(3)
    # The hidden nodes give 3/4 and 1/2, so the outputs get 4 x 3/4 - 2 x 1/2 - 2 = 0, and -ln 3.
    perceptron = Perceptron(
        np.array([[ln3, 1]]), np.array([0, -1]), np.array([[4, 0], [-2, 0]]), np.array([-2, -ln3])
    )
    hidden, outputs = perceptron.activations(np.ones((1, 1)))
    assert [*hidden[0], *outputs[0]] == pytest.approx([0.75, 0.5, 0.5, 0.25])


def test_cells_keep_their_row_and_column(tmp_path):
    # One hidden node fires in the lower half (feature 10 is Y), and turns blue sky into water.
    hidden, output = np.zeros((19, 1), "f4"), np.zeros((1, 18), "f4")
    hidden[10], output[0, [0, 2]] = 1000, [-9, 9]
    Perceptron(hidden, np.float32([-500]), output, np.eye(18, dtype="f4")[0]).save(tmp_path / "w")

    labelling = PerceptronLabeller(tmp_path / "w.npz").label(np.zeros((256, 256, 3), np.uint8))

    assert (list("u" * 32 + "w" * 32) == glyphs(labelling.label_map).T).all()


def test_the_bundled_perceptron_has_the_shape_in_the_thesis():
    perceptron = Perceptron.load(MODELS["perceptron"].weights)
    assert [array.shape for array in perceptron] == [(19, 11), (11,), (11, 18), (18,)]


@pytest.fixture
def histogram(tmp_path):
    counts = np.zeros((6, 32, 32, 32), np.uint32)
    counts[:, 31, 31, 31] = [900_000, 10, 1, 1, 0, 1]  # Sky, water, snow, rock, vegetation, sand.
    counts[:2, 0, 0, 31] = [99_990, 10]  # Blue: a tenth of the sky, but half of the water.
    counts[0, 31, 0, 0] = 10  # Red: only sky, but one pixel in 100,000.
    counts[4, 0, 31, 0] = 5
    np.savez(tmp_path / "w", counts=counts)
    return HistogramLabeller(tmp_path / "w.npz")


@pytest.mark.parametrize(
    ("colour", "glyph"),
    [
        pytest.param((7, 0, 248), "w", id="by share, not by count"),
        pytest.param((0, 255, 0), "t", id="vegetation"),
        pytest.param((8, 0, 248), "?", id="an empty bin"),
        pytest.param((255, 0, 0), "?", id="not significant"),
    ],
)
def test_a_pixel_gets_its_likeliest_texture(histogram, colour, glyph):
    labelling = histogram.label(np.full((256, 256, 3), colour, np.uint8))
    assert set(glyphs(labelling.label_map).ravel()) == {glyph}


def test_a_cell_holds_the_shares_of_its_pixels(histogram):
    pixels = np.full((256, 256, 3), (0, 255, 0), np.uint8)
    pixels[4, 8:12] = (0, 0, 255)
    probabilities = histogram.label(pixels).probabilities
    assert probabilities[[2, 8], 1, 2].tolist() == [4 / 16, 12 / 16]
    assert probabilities[2].sum() == 4 / 16


@pytest.mark.parametrize("name", NAMES)
def test_bundled_weights_find_sky_above_foliage(name):
    labeller = MODELS[name].load()
    lake = labeller.label(open_picture(SAMPLES / "lake-sherburne.jpg").pixels)
    garden = labeller.label(open_picture(SAMPLES / "tea-gardens.jpg").pixels)

    assert lake.probabilities.shape == (18, 64, 64)
    assert lake.probabilities.dtype == np.float32
    np.testing.assert_allclose(lake.probabilities.sum(axis=0), 1, atol=1e-5)
    assert set(glyphs(lake.label_map).ravel()) <= set(MODELS[name].glyphs)
    assert np.isin(lake.label_map[:8], BUILT_IN.named("sky").members).mean() > 0.5
    assert np.isin(garden.label_map[40:], BUILT_IN.named("foliage").members).mean() > 0.5


def test_the_histogram_answers_to_the_six_textures_only():
    known = MODELS["histogram"].knows
    textures = ["sky", "water", "snow", "rock", "vegetation", "sand"]
    assert all(known(BUILT_IN.named(name)) for name in textures)
    assert not known(BUILT_IN.named("building"))


def test_they_need_only_numpy_and_load_only_on_demand():
    script = """
import sys
from sketchscape.labelling import MODELS
print([name for name in sys.modules if name.endswith((".perceptron", ".histogram", ".texture"))])
MODELS["perceptron"].load(), MODELS["histogram"].load()
print(sorted({"scipy", "skimage", "sklearn", "onnxruntime"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["[]"] * 2
