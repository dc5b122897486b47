"""The papers' variants and analyses, against values worked out on paper."""

import numpy as np
import pytest

from benchmarks.methods import error_models, regions
from benchmarks.methods.examples import agreed_labels
from benchmarks.methods.index import Index
from benchmarks.methods.intermediate_features import histogram_rankings, interpolated_precision
from benchmarks.methods.noisy_labels import confusion_counts, interleaved, randomised
from benchmarks.methods.page import fill
from benchmarks.methods.recognition import sensitivities
from sketchscape.grids import UNPAINTED
from sketchscape.labelling.features import cell_features
from sketchscape.labelling.perceptron import Perceptron
from sketchscape.pictures import open_picture
from sketchscape.sketching.text import parse_sketch


def index_of(*rows):
    return Index(np.array([parse_sketch(row).labels for row in rows]))


def test_sensitivity_is_the_slope_of_each_output_along_each_input():
    rng = np.random.default_rng(0)
    perceptron = Perceptron(*(rng.normal(size=shape) for shape in [(3, 4), 4, (4, 2), 2]))
    inputs = rng.random((5, 3))
    before = perceptron.activations(inputs)[1]
    rises = [perceptron.activations(inputs + step)[1] - before for step in 1e-7 * np.eye(3)]

    np.testing.assert_allclose(
        sensitivities(perceptron, inputs), np.stack(rises, 1) / 1e-7, atol=1e-6
    )


@pytest.fixture(scope="module")
def pixels(samples_folder):
    return open_picture(samples_folder / "lake-sherburne.jpg").pixels


def test_a_region_that_is_a_cells_window_has_that_cells_features(pixels):
    region = np.zeros((256, 256), bool)
    region[155:170, 35:50] = True
    of_region = regions.describe_region(pixels, region)
    [of_cell] = cell_features(pixels, np.array([40 * 64 + 10]))
    # The colours 128 pixels below are left out: they lie beyond the picture's edge.
    shared = np.r_[0:6, 9:19]
    np.testing.assert_allclose(of_region[shared], of_cell[shared], atol=1e-6)


def test_the_size_and_shape_of_a_rectangle(pixels):
    region = np.zeros((256, 256), bool)
    region[10:74, 100:116] = True
    # Its variances are 64^2/12 and 16^2/12, and it stands upright.
    roundness = 64 * 16 / (2 * np.pi * (64**2 + 16**2) / 12)
    expected = [1 / 64, 1 / 16, 1 / 4, 0.5, 1 - 16 / 64, roundness]
    assert regions.describe_region(pixels, region)[19:] == pytest.approx(expected)


def test_rand_redraws_each_label_by_what_it_turned_out_to_be():
    # Label 2 was given four times, and was truly 2 once and 3 three times. Label 5 was right.
    truths, given = np.array([[2, 3, 3, 3, 5, UNPAINTED], [2, 2, 2, 2, 5, 5]], np.uint8)
    maps = np.repeat(np.array([[2], [5], [7]], np.uint8), 10_000, axis=1)

    redrawn = randomised(maps, confusion_counts(truths, given), np.random.default_rng(0))

    assert np.bincount(redrawn[0]) / 10_000 == pytest.approx([0, 0, 0.25, 0.75], abs=0.02)
    assert (redrawn[1:] == maps[1:]).all()


def test_mod4_takes_one_cell_of_each_square_from_each_network():
    four = [np.full((1, 2, 4), label, np.uint8) for label in (1, 2, 3, 4)]
    assert interleaved(four).tolist() == [[[1, 2, 1, 2], [3, 4, 3, 4]]]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (error_models.random_errors, 0.25 * 0.55 + 0.75 * 0.45 / 9),
        (error_models.shared_parts_right, 0.25 + 0.75 * 0.45 / 9),
    ],
)
def test_a_simulated_rival_scores_as_the_thesis_derives(model, expected):
    goal = np.zeros((1000, 4), np.uint8)
    rivals = np.broadcast_to(np.arange(4, dtype=np.uint8), (50, 1000, 4))
    indexes = model(rivals, goal, 0.55, np.random.default_rng(0))
    assert np.mean(indexes == goal) == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("similarity", [0.2, 0.6])
def test_with_random_errors_the_goal_wins_just_when_r_passes_1_over_k(similarity):
    assert error_models.win_rate(error_models.random_errors, similarity, 0.04) == 0
    assert error_models.win_rate(error_models.random_errors, similarity, 0.18) == 1


def test_r_above_s_is_necessary_but_not_sufficient():
    assert error_models.similarity_bound(0.2) == pytest.approx(13 / 49)
    wins = [
        error_models.win_rate(error_models.shared_parts_right, 0.2, r) for r in (0.18, 0.22, 0.32)
    ]
    assert wins == [0, 0, 1]


def test_an_index_scores_m_over_n():
    scores = index_of("uuww", "ucwg", "s.g.").scores(parse_sketch("scw."))
    assert scores == pytest.approx([2 / 3, 1, 1 / 3])


def test_a_photo_scores_the_maximum_of_its_indexes():
    index, query = index_of("wwwg", "wwgg", "gggg"), parse_sketch("wwww")
    half, perfect = parse_sketch("ww.."), parse_sketch("wwww")

    assert index.rank(query, 2) == 3
    assert index.rank(query, 2, [(perfect, 2), (half, 2)]) == 1
    assert index.rank(query, 1, [(half, 1), (half, 1)]) == 2  # A sum would put it first.
    assert index.rank(query, 0, [(parse_sketch("gggg"), 0)]) == 1  # A poor example does no harm.


def test_retraining_uses_only_the_cells_on_which_all_examples_agree():
    sketches = [parse_sketch(row) for row in ("sswwwfft", "scwg.ggg", "sswwwfff")]
    assert (agreed_labels(sketches) == parse_sketch("ucw..gg.").labels).all()


def test_interpolated_precision():
    # The precisions at the four hits are 1, 2/4, 3/5 and 4/10.
    relevant = np.array([1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0], bool)
    assert interpolated_precision(relevant) == pytest.approx([1] * 3 + [0.6] * 5 + [0.4] * 3)


def test_histograms_rank_by_their_intersection():
    red, dark_red, blue = (255, 0, 0), (130, 0, 0), (0, 0, 255)
    rows = [[red] * 4, [dark_red] * 3 + [blue], [red] + [blue] * 3]
    pictures = np.array(rows, np.uint8)[:, None]

    assert histogram_rankings(pictures, (8, 8, 4))[0].tolist() == [0, 2, 1]
    assert histogram_rankings(pictures, (2, 1, 2))[0].tolist() == [0, 1, 2]


def test_filling_the_page_keeps_its_prose_and_other_tables():
    page = "One.\n<!-- a -->\nold\n<!-- end -->\nTwo.\n<!-- b -->\nkept\n<!-- end -->\n"
    assert fill(page, {"a": r"\1"}) == page.replace("old", "\n\\1\n")
    with pytest.raises(ValueError, match="no place for c"):
        fill(page, {"c": ""})
