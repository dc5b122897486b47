import numpy as np
import pytest

from sketchscape.labelling import MODELS, words
from sketchscape.labelling.words.label_head import combine, improve
from sketchscape.pictures import open_picture
from sketchscape.sketching.labels import BUILT_IN, LABELS
from tests.core.labelling.test_network import SIGHTINGS, picture_of, share


def code(name):
    return BUILT_IN.named(name).code


def before_and_after(picture):
    own = MODELS["network"].load().label(picture.pixels)
    return own, improve(own, words.encode_picture(picture).tokens)


def test_the_head_names_a_thing_and_the_network_keeps_its_edge():
    probabilities = np.zeros((len(LABELS), 64, 64), np.float32)
    probabilities[code("cloud"), :30] = 1
    probabilities[[code("sand"), code("snow")], 30:] = [[[0.7]], [[0.3]]]
    logits = np.zeros((16, 16, len(LABELS)), np.float32)
    logits[..., code("snow")] = 3
    label_map = combine(probabilities, logits).argmax(axis=0)
    assert (label_map[:30] == code("cloud")).all()
    assert (label_map[30:] == code("snow")).all()


@pytest.mark.parametrize(("seen", "shadow"), [("rock", 0.58), ("animal", 0)])
def test_dark_ground_is_shadow_but_a_dark_animal_is_not(seen, shadow):
    probabilities = np.zeros((len(LABELS), 64, 64), np.float32)
    probabilities[[code("shadow"), code("trees")]] = [[[0.58]], [[0.42]]]
    logits = np.zeros((16, 16, len(LABELS)), np.float32)
    logits[..., code(seen)] = 40
    combined = combine(probabilities, logits)
    np.testing.assert_allclose(combined[code("shadow")], shadow, atol=0.01)
    np.testing.assert_allclose(combined[code(seen)], 1 - shadow, atol=0.01)


@pytest.mark.usefixtures("tiny_words")
def test_tokens_that_mean_nothing_leave_most_labels_alone(samples_folder):
    own, improved = before_and_after(open_picture(samples_folder / "lake-sherburne.jpg"))
    assert improved.probabilities.dtype == np.float32
    np.testing.assert_allclose(improved.probabilities.sum(axis=0), 1, atol=1e-4)
    assert (improved.label_map == own.label_map).mean() > 0.8


@pytest.mark.slow
@pytest.mark.usefixtures("real_words")
@pytest.mark.parametrize("name", SIGHTINGS)
def test_finds_each_label_where_it_is(name):
    photo, region = SIGHTINGS[name]
    _, improved = before_and_after(picture_of(photo))
    assert share(improved.label_map[region], name) > 0.5
