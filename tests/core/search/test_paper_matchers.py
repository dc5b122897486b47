"""The two papers' matchers, against scores worked out on paper and by counting letters."""

import shutil

import pytest

from sketchscape import Library
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.sketching.mix import parse_mix
from sketchscape.sketching.text import parse_sketch

# Each letter is a quarter of the photo.
MAPS = {"beam": "uwwa", "bridge": "cwtg", "dam-1": "rrrn", "fog": "awwu"}


@pytest.fixture(scope="module")
def known(samples_folder, tmp_path_factory):
    """Four photos whose label maps are corrected to MAPS."""
    folder = tmp_path_factory.mktemp("photos")
    paths = {stem: shutil.copy(samples_folder / f"{stem}.jpg", folder) for stem in MAPS}
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.index(folder, labeller="histogram", jobs=1)
        for stem, letters in MAPS.items():
            library.correct(library.photo(paths[stem]), parse_sketch(letters).labels)
        yield library


def scores(matches):
    by_stem = {match.path.stem: match.score for match in matches}
    return [by_stem[stem] for stem in MAPS]


def as_scores(squared_distances):
    return pytest.approx([1 - (distance / 2) ** 0.5 for distance in squared_distances], abs=1e-5)


@pytest.mark.parametrize(
    ("sketch", "expected"),
    [("uwwa", [1, 1 / 4, 0, 2 / 4]), ("s.ff", [1 / 3, 1, 0, 0]), ("...n", [0, 0, 1, 0])],
)
def test_exact_is_m_over_n(known, sketch, expected):
    matches = known.search(parse_sketch(sketch), matcher="exact")
    assert scores(matches) == pytest.approx(expected, abs=1e-5)


def test_proportions_by_example_is_the_squared_distance_over_six_textures(known):
    # In quarters of sky, water, snow, rock, vegetation and sand, the query is (1, 2, 0, 0, 0, 1),
    # bridge is (1, 1, 0, 0, 2, 0) and dam-1 is (0, 0, 1, 3, 0, 0). Places do not count.
    matches = known.search(parse_sketch(MAPS["beam"]), matcher="proportions")
    assert scores(matches) == as_scores([0, 6 / 16, 16 / 16, 0])


@pytest.mark.parametrize(
    ("mix", "distances"),
    [
        ("vegetation=50", [0.25, 0, 0.25, 0.25]),
        ("water=40,sand=20", [0.0125, 0.0625, 0.2, 0.0125]),
    ],
)
def test_a_mix_leaves_the_other_features_free(known, mix, distances):
    assert scores(known.search(parse_mix(mix))) == as_scores(distances)


@pytest.mark.parametrize("labeller", ["perceptron", "histogram"])
def test_a_library_of_real_photos_ranks_as_a_count_of_cells_does(
    labeller, samples_folder, tmp_path
):
    with Library(tmp_path) as library:
        library.index(samples_folder, labeller=labeller, exclude=["[d-z]*.jpg"], jobs=1)
        expected = []
        for match in library.newest(len(library)):
            cells = "".join(BUILT_IN[code].glyph for code in library.label_map(match.photo).flat)
            top, bottom = cells[:1024], cells[-1024:]
            expected.append((top.count("u") + top.count("c") + bottom.count("w")) / 2048)

        matches = library.search(parse_sketch("s\n.\n.\nw"), top=10, matcher="exact")

    assert [match.score for match in matches] == pytest.approx(sorted(expected)[:-11:-1], abs=1e-5)
