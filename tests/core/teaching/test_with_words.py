"""Teaching, patches, examples and things left out, with the real words model."""

import shutil

import numpy as np
import pytest

from sketchscape import Filters, Library, Query, Sketch, Word, parse_layout
from sketchscape.locations import MODELS_VARIABLE

EVERYWHERE = np.ones((64, 64), bool)
NOWHERE = ~EVERYWHERE
STEMS = (
    "windmill-1 windmill-2 windmill-3 windmill-4 windmill-5 red-pyramid bent-pyramid meidum-pyramid"
    " horse camels giraffe polar-bear igloo fog tea-gardens colosseum roman-colosseum taj-mahal"
    " lake-sherburne sunset dam-1 dam-2 bridge eiffel-tower"
)

pytestmark = pytest.mark.usefixtures("real_words")


def box(top, left, bottom, right):
    cells = NOWHERE.copy()
    cells[top:bottom, left:right] = True
    return cells


@pytest.fixture(scope="module")
def indexed(real_words_source, samples_folder, tmp_path_factory):
    """A library in which "x1" was taught before words were turned on."""
    root = tmp_path_factory.mktemp("with-words")
    (root / "photos").mkdir()
    for stem in STEMS.split():
        shutil.copy(samples_folder / f"{stem}.jpg", root / "photos")
    with pytest.MonkeyPatch.context() as patch, Library(root / "library") as library:
        patch.setenv(MODELS_VARIABLE, str(real_words_source))
        library.index(root / "photos")
        mill = library.photo(root / "photos/windmill-1.jpg")
        library.teach_strokes("x1", mill, box(16, 24, 48, 40), NOWHERE)
        without_words = best(library, library.brush("x1"), 24)
        library.index(words=True)
    return root, without_words


@pytest.fixture
def library(indexed, tmp_path):
    with Library(shutil.copytree(indexed[0] / "library", tmp_path / "library")) as library:
        yield library


@pytest.fixture
def photo(library, indexed):
    return lambda stem: library.photo(indexed[0] / f"photos/{stem}.jpg")


def best(library, brush, top):
    return [match.path.stem for match in library.search(Sketch.of([(brush, EVERYWHERE)]), top)]


def test_an_earlier_label_is_refitted_with_words_and_works_again_without(library, indexed):
    with_words = best(library, library.brush("x1"), 24)
    assert all("windmill" in stem for stem in with_words[:4])
    assert with_words != indexed[1]
    library.index(words=False)
    assert best(library, library.brush("x1"), 24) == indexed[1]


def test_a_patch_finds_its_kind_even_without_its_photo(library, photo, samples, samples_folder):
    lifted = library.patch(photo("red-pyramid"), box(24, 12, 44, 52))
    giza = samples.photo(samples_folder / "great-pyramid-of-giza.jpg")
    for patch in (lifted, samples.patch(giza, box(8, 8, 56, 56))):
        assert all("pyramid" in stem for stem in best(library, patch, 3))


def test_strokes_refine_a_word(library, photo):
    library.teach_strokes("my pet", photo("camels"), box(24, 16, 48, 48), NOWHERE)
    library.teach_strokes("my pet", photo("horse"), NOWHERE, EVERYWHERE)
    ranking = best(library, Word("my pet"), 24)
    assert ranking == best(library, library.vocabulary.named("my pet"), 24)
    assert ranking[0] == "camels"
    assert ranking.index("horse") > 3


@pytest.mark.parametrize("sentence", ["Rex", "Rex, on a sunny day"])
def test_a_sentence_can_name_a_taught_label(library, photo, sentence):
    library.teach_strokes("rex", photo("red-pyramid"), box(24, 12, 44, 52), NOWHERE)
    assert "pyramid" in library.search(Query(about=sentence), 1)[0].path.stem


def test_an_example_from_outside_finds_what_it_shows(library, samples_folder):
    matches = library.search(Query(like=samples_folder / "windmill-6.jpg"), 4)
    assert all("windmill" in match.path.stem for match in matches)


def test_a_word_that_is_left_out_goes_far_down(library):
    sketch = parse_layout("sky / building / grass")
    plain, without = (library.search(Query(sketch, without=out), 8) for out in ((), "windmill"))
    assert any("windmill" in match.path.stem for match in plain)
    assert not any("windmill" in match.path.stem for match in without)


def test_a_label_is_left_out_of_photos_that_have_no_words_yet(library, samples_folder, tmp_path):
    (new := tmp_path / "new").mkdir()
    shutil.copy(samples_folder / "windmill-6.jpg", new)
    query = Query(without="sky", filters=Filters(folder=new))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(MODELS_VARIABLE, str(tmp_path / "no-models"))
        library.index(new)
        assert library.search(query)[0].score < 0.1
    assert library.search(query)[0].score < 0.1


def test_a_find_keeps_to_its_word(library, photo):
    sketch, other = parse_layout('sky / "unicorn"'), parse_layout('sky / "teapot"')
    library.remember(sketch, photo("dam-1"))
    assert library.search(sketch, 1)[0].photo == photo("dam-1")
    assert library.search(other, 1)[0].photo != photo("dam-1")
    assert library.forget(photo("dam-1"), other) == 0
