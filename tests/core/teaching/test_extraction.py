import numpy as np
import pytest

from sketchscape.errors import SketchscapeError
from sketchscape.teaching.extraction import (
    discriminant_space,
    extract,
    negative_ratios,
    principal_space,
)
from sketchscape.teaching.som import ratio_weights, self_organise


def floats(values):
    return np.array(values, np.float32)


def scenes(features, seed=0):
    """Ten photos whose first 80 of 256 vectors show one object, and thirty without it."""
    rng = np.random.default_rng(seed)
    thing, *backgrounds = rng.normal(scale=6, size=(7, features))

    def photo(has_thing):
        means = np.repeat(rng.choice(backgrounds, 2), 128, axis=0)
        means[: 80 * has_thing] = thing
        return floats(rng.normal(means, 0.5))

    return [photo(True) for _ in range(10)], np.concatenate([photo(False) for _ in range(30)])


@pytest.mark.parametrize("features", [4, 64])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("principal", [False, True])
def test_it_finds_the_planted_object(features, weighted, principal):
    positives, negatives = scenes(features)
    space = principal_space(np.concatenate(positives), 4) if principal else None

    chosen = extract(positives, negatives, space=space, weighted=weighted).chosen().reshape(10, -1)

    assert chosen[:, :80].mean() > 0.75
    assert chosen[:, :80].sum() > 0.75 * chosen.sum()


def test_nothing_is_chosen_when_the_negatives_look_the_same():
    positives, _ = scenes(4)
    assert not extract(positives, np.concatenate(positives), weighted=False).chosen().any()


def test_the_criterion_is_nc_over_pc_times_tp_over_tn():
    positive = np.repeat([0, 1, 2], [10, 20, 70])
    negative = np.repeat([0, 1, 2], [5, 20, 175])
    # 5/10 x 100/200, 20/20 x 100/200, 175/70 x 100/200
    assert negative_ratios(positive, negative, 3).tolist() == [0.25, 0.5, 1.25]


def test_the_discriminant_axis_is_fishers():
    # Within each group the variances are 4 and 1/4, and the means differ by (1, 1),
    # so the axis is along (1/4, 4), scaled by 1 / sqrt(17/4).
    group = floats([[2, 0.5], [2, -0.5], [-2, 0.5], [-2, -0.5]])
    space = discriminant_space(np.concatenate([group, group + 1]), np.repeat([0, 1], 4))
    assert np.abs(space.axes.T) == pytest.approx(floats([[0.1213, 1.9403]]), abs=2e-3)


def test_principal_axes_are_ordered_and_whitened_and_constant_ones_dropped():
    vectors = floats([[1, 3, 7], [1, -3, 7], [-1, 3, 7], [-1, -3, 7]])
    # The sample variances are 12 and 4/3.
    expected = floats([[0, (3 / 4) ** 0.5], [12**-0.5, 0], [0, 0]])
    assert np.abs(principal_space(vectors).axes) == pytest.approx(expected, abs=1e-6)


def test_the_map_settles_on_the_means_of_clear_clusters():
    points = floats([[0], [2], [100], [104], [200], [206]])
    centres, members = self_organise(points, 3)
    assert centres[members].ravel().tolist() == [1, 1, 102, 102, 203, 203]


def test_ratio_weights_follow_the_formula():
    photos = np.repeat([0, 1, 2], [9, 4, 2])
    weights = ratio_weights(photos, np.zeros(15, int), 2)
    assert weights[:2].tolist() == [[1 + 3 / 4, 1], [1 + 2 / 4, 1]]


def test_weighting_spreads_each_cluster_over_more_photos():
    rng = np.random.default_rng(0)
    photos = np.repeat(np.arange(12), 200)
    points = floats(rng.normal(rng.normal(size=(12, 3))[photos], 0.5))

    def pairs(**weighting):
        return len(set(zip(photos, self_organise(points, 17, **weighting)[1], strict=True)))

    assert pairs(photos=photos) > pairs()


def test_the_weighted_map_settles():
    rng = np.random.default_rng(0)
    photos = np.repeat(np.arange(12), 200)
    points = floats(rng.normal(rng.normal(size=(12, 3))[photos], 0.5))

    centres, members = self_organise(points, 17, photos=photos)

    apart = np.linalg.norm(points[:, None] - centres, axis=2)
    again = (apart * ratio_weights(photos, members, 17)[photos]).argmin(axis=1)
    assert np.mean(again == members) > 0.98


def test_copies_of_one_photo_and_constant_features_are_fine():
    positives, negatives = scenes(4)
    photo, negatives = (np.pad(vectors, ((0, 0), (0, 1))) for vectors in (positives[0], negatives))
    assert np.isfinite(extract([photo, photo], negatives).centres).all()


@pytest.mark.parametrize(
    ("positives", "negatives", "message"),
    [
        ([], np.eye(3), "both with and without"),
        ([np.eye(3)] * 2, np.empty((0, 3)), "both with and without"),
        ([np.eye(3)], np.eye(3), "at least two"),
        ([np.ones((9, 3))] * 2, np.eye(3), "blank"),
    ],
)
def test_useless_examples_are_refused(positives, negatives, message):
    with pytest.raises(SketchscapeError, match=message):
        extract([floats(photo) for photo in positives], floats(negatives))
