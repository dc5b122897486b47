import numpy as np
from PIL import Image

from sketchscape.grids import UNPAINTED
from sketchscape.labelling.histogram import HistogramLabeller
from sketchscape.labelling.perceptron import PerceptronLabeller
from sketchscape.sketching.labels import BUILT_IN
from training.papers import make_weights, teaching_map, texture_counts
from training.photos import find_photos

CODE = {label.glyph: label.code for label in BUILT_IN}


def test_the_mask_decides_the_class_and_the_network_only_the_label_within_it():
    cells = [
        # The mask's class, the network's opinion, and what is taught.
        (1, {"w": 0.9, "c": 0.07, "u": 0.03}, CODE["c"]),
        (4, {"u": 1}, CODE["w"]),
        (10, {"x": 0.6, "t": 0.4}, CODE["x"]),
        (0, {"n": 0.8, "m": 0.2}, CODE["n"]),
        (0, {"n": 0.6, "m": 0.4}, UNPAINTED),
    ]
    classes, opinions, expected = zip(*cells, strict=True)
    probabilities = np.zeros((18, 1, len(cells)), np.float32)
    for column, opinion in enumerate(opinions):
        probabilities[[CODE[glyph] for glyph in opinion], 0, column] = list(opinion.values())

    assert teaching_map(probabilities, np.array([classes], np.uint8)).tolist() == [[*expected]]


def test_each_texture_counts_the_pixels_of_all_its_members():
    labels = np.full((64, 64), CODE["b"], np.uint8)
    labels[0, :4] = [CODE[glyph] for glyph in "ucga"]

    counts = texture_counts(np.full((256, 256, 3), (8, 16, 255), np.uint8), labels)

    assert counts[:, 1, 2, 31].tolist() == [32, 0, 0, 0, 16, 16]
    assert counts.sum() == 64


def test_both_labellers_learn_what_a_mask_shows(tmp_path):
    # The colours are wrong on purpose: only the mask can teach green water under blue sand.
    pixels = np.repeat(np.array([[[90, 90, 250]], [[90, 250, 90]]], np.uint8), 128, 0).repeat(
        256, 1
    )
    mask = np.repeat(np.array([[8], [4]], np.uint8), 128, 0).repeat(256, 1)
    for path, image in (("photos/a.jpg", pixels), ("masks/a.png", mask)):
        (file := tmp_path / "masked" / "made-up" / path).parent.mkdir(parents=True)
        Image.fromarray(image).save(file)

    make_weights(find_photos(tmp_path), tmp_path)

    for labeller, weights in ((PerceptronLabeller, "perceptron"), (HistogramLabeller, "histogram")):
        label_map = labeller(tmp_path / f"{weights}.npz").label(pixels).label_map
        assert (label_map[:24] == CODE["a"]).all()
        assert (label_map[40:] == CODE["w"]).all()
