from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import uniform_filter
from skimage.feature import graycomatrix, graycoprops

from sketchscape.labelling.features import NAMES, cell_features
from sketchscape.labelling.texture import LEVELS, grey_levels, window_texture
from sketchscape.pictures import open_picture

SAMPLES = Path(__file__).parents[3] / "sample_library"


@pytest.fixture(scope="module")
def pixels():
    return open_picture(SAMPLES / "lake-sherburne.jpg").pixels


def reference_texture(window):
    """The (2, 4) statistics by scikit-image, whose ASM is the thesis's energy."""
    matrix = graycomatrix(window, [1], [0, np.pi / 2], levels=LEVELS, normed=True)
    names = ("ASM", "entropy", "contrast", "correlation")
    texture = np.concatenate([graycoprops(matrix, name) for name in names]).T
    # It means to give 1 where either side of the pairs is flat, but rounding can hide that.
    flat = [np.count_nonzero(matrix.sum(axis=side)[:, 0], axis=0) == 1 for side in (0, 1)]
    texture[flat[0] | flat[1], 3] = 1
    return texture


def test_texture_equals_scikit_images(pixels):
    # More windows than one batch holds: those of a photo, then noise, flat, and stripes.
    tiles = grey_levels(pixels)[:255, :255].reshape(17, 15, 17, 15).swapaxes(1, 2)
    noise = np.random.default_rng(0).integers(LEVELS, size=(15, 15))
    stripes = np.tile(np.arange(15) % 2 * 31, (15, 1))
    windows = np.array([*tiles.reshape(-1, 15, 15), noise, np.full((15, 15), 29), stripes], "u1")

    expected = np.array([reference_texture(window) for window in windows])

    np.testing.assert_allclose(window_texture(windows), expected, rtol=1e-5, atol=1e-5)


def test_colours_are_window_means_here_above_and_below(pixels):
    means = uniform_filter(pixels / 255, (15, 15, 1))
    rows = np.arange(2, 256, 4)
    places = (rows, np.maximum(rows - 128, 0), np.minimum(rows + 128, 255))
    expected = np.concatenate([means[place, 2::4] for place in places], axis=-1)

    np.testing.assert_allclose(cell_features(pixels)[:, :9], expected.reshape(-1, 9), atol=1e-6)


def test_a_cell_has_the_place_and_texture_of_its_centre(pixels):
    # Row 40 and column 10 is the pixel (162, 42).
    features = dict(zip(NAMES, cell_features(pixels, np.array([40 * 64 + 10]))[0], strict=True))
    across, down = reference_texture(grey_levels(pixels)[155:170, 35:50].copy())

    assert (features["X"], features["Y"]) == pytest.approx((42 / 255, 162 / 255))
    assert features["energy 0°"] == pytest.approx(across[0])
    assert features["entropy 90°"] == pytest.approx(down[1] / np.log(1024))
    assert features["contrast 0°"] == pytest.approx(across[2] ** 0.5 / 31)
    assert features["correlation 90°"] == pytest.approx((down[3] + 1) / 2)


def test_there_are_19_features_from_0_to_1(pixels):
    checks = np.indices((256, 256, 3))[:2].sum(axis=0) % 2 * 255
    for picture in (pixels, np.zeros_like(pixels), np.full_like(pixels, 255), checks.astype("u1")):
        features = cell_features(picture)
        assert features.shape == (4096, 19)
        assert 0 <= features.min() <= features.max() <= 1
