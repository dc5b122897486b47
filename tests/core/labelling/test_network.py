import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import skimage
from PIL import Image, ImageDraw, ImageEnhance

from sketchscape.labelling import MODELS
from sketchscape.locations import sample_photos
from sketchscape.pictures import open_picture
from sketchscape.sketching.labels import BUILT_IN, LABELS

NETWORK = MODELS["network"]
SCIKIT_PHOTOS = Path(skimage.__file__).parent / "data"
"""The samples have no close-ups of people, vehicles or food."""

# A photo, and the rows and columns of its 64x64 map in which the label must prevail.
SIGHTINGS = {
    "blue-sky": ("kutub-minar.jpg", np.s_[:20, :20]),
    "cloud": ("mont-st-michel.jpg", np.s_[:16]),
    "water": ("opera-house.jpg", np.s_[54:]),
    "mountain": ("aitzgorri.jpg", np.s_[12:22, 16:48]),
    "rock": ("navajo.jpg", np.s_[8:56]),
    "snow": ("igloo.jpg", np.s_[56:, 8:56]),
    "sand": ("extreme-desert-hike.jpg", np.s_[44:, :40]),
    "soil": ("giraffe.jpg", np.s_[60:, 44:]),
    "trees": ("neuschwanstein-castle.jpg", np.s_[48:]),
    "grass": ("chateau-de-chambord.jpg", np.s_[46:]),
    "dead-leaves": ("aitzgorri.jpg", np.s_[26:34, 2:14]),
    "shadow": ("after-the-rain.jpg", np.s_[54:]),
    "road": ("gateway-of-india.jpg", np.s_[56:, :32]),
    "building": ("colosseum.jpg", np.s_[20:50, 16:48]),
    "person": ("camera.png", np.s_[20:50, 4:24]),
    "vehicle": ("motorcycle_left.png", np.s_[26:44, 16:52]),
    "animal": ("horse.jpg", np.s_[20:38, 12:36]),
    "other": ("coffee.png", np.s_[:]),
}


def picture_of(name):
    return open_picture((SCIKIT_PHOTOS if name.endswith(".png") else sample_photos()) / name)


def pixels_of(name):
    return picture_of(name).pixels


def label(pixels):
    return NETWORK.load().label(np.asarray(pixels))


def share(label_map, name):
    return np.isin(label_map, BUILT_IN.named(name).members).mean()


def test_gives_probabilities_and_features():
    labelling = label(pixels_of("lake-sherburne.jpg"))
    assert labelling.probabilities.shape == (len(LABELS), 64, 64)
    assert [part.shape for part in labelling.features] == [(16, 16, 64), (960,)]
    assert labelling.probabilities.dtype == labelling.features.patches.dtype == np.float32
    assert labelling.probabilities.min() >= 0
    np.testing.assert_allclose(labelling.probabilities.sum(axis=0), 1, atol=1e-4)
    assert 0.4 < np.square(labelling.features.patches).mean() < 1.5


def test_the_id_still_names_the_features_that_libraries_hold():
    """If the features change, give the network a new `features_id` and save a new reference."""
    rows, columns = np.indices((256, 256))
    squares = (rows // 32 ^ columns // 32) * 36
    pixels = np.stack([columns, rows * columns // 256, squares], axis=-1).astype(np.uint8)
    patches, scene = label(pixels).features
    with np.load(Path(__file__).parents[2] / "data" / f"{NETWORK.id}.npz") as reference:
        np.testing.assert_allclose(patches[::5, ::5], reference["patches"], atol=2e-3)
        np.testing.assert_allclose(scene, reference["scene"], atol=2e-3)


@pytest.mark.parametrize("name", [label.name for label in LABELS])
def test_finds_each_label_where_it_is(name):
    photo, region = SIGHTINGS[name]
    assert share(label(pixels_of(photo)).label_map[region], name) > 0.5


@pytest.mark.parametrize("photo", ["singaporean-cityscape.jpg", "golden-temple.jpg"])
def test_a_reflection_is_water(photo):
    assert share(label(pixels_of(photo)).label_map[48:], "water") > 0.9


def test_a_dark_sunset_sky_is_sky():
    assert share(label(pixels_of("after-the-rain.jpg")).label_map[:40], "sky") > 0.95


def test_a_silhouette_matches_both_shadow_and_what_it_hides():
    cliff = label(pixels_of("coastal-cliff.jpg"))
    shadow = BUILT_IN.named("shadow").code
    in_shadow = cliff.probabilities[:, cliff.label_map == shadow].mean(axis=1)
    assert 0.4 < in_shadow[shadow] < 0.6
    assert sum(in_shadow[BUILT_IN.named(name).code] for name in ("rock", "mountain")) > 0.3


@pytest.mark.parametrize(
    ("enhancer", "factor"),
    [(ImageEnhance.Color, 0), (ImageEnhance.Sharpness, 0), (ImageEnhance.Brightness, 0.7)],
)
def test_an_edit_keeps_the_layout(enhancer, factor):
    edited = enhancer(Image.fromarray(pixels_of("opera-house.jpg"))).enhance(factor)
    label_map = label(edited).label_map
    assert share(label_map[:16], "sky") > 0.9
    assert share(label_map[54:], "water") > 0.9


def page_of_text(size, paper, ink, margin):
    page = Image.new("RGB", size, paper)
    lines = [f"{n}. The quick brown fox jumps over the lazy dog, and runs on." for n in range(24)]
    ImageDraw.Draw(page).text((margin, 120), "\n".join(lines), ink, font_size=22, spacing=12)
    return page


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#1e1e2e", "#cdd6f4")])
def test_a_screenshot_is_other(paper, ink):
    screen = page_of_text((1920, 1080), paper, ink, margin=400)
    screen.paste("#3584e4", (0, 0, 1920, 70))
    screen.paste("#808890", (0, 70, 320, 1080))
    assert share(label(screen.resize((256, 256))).label_map, "other") > 0.95


def test_a_document_is_other():
    letter = page_of_text((850, 1100), "#faf7f0", "#202020", margin=100)
    assert share(label(letter.resize((256, 256))).label_map, "other") > 0.95
    assert share(label(pixels_of("page.png")).label_map, "other") > 0.95


def test_hardly_any_of_an_outdoor_photo_is_other():
    photos = sorted(sample_photos().glob("*.jpg"))
    assert np.mean([share(label(pixels_of(p.name)).label_map, "other") for p in photos]) < 0.01


def test_features_tell_apart_things_that_share_a_label():
    def buildings(photo):
        labelling = label(pixels_of(photo))
        inside = labelling.label_map[2::4, 2::4] == BUILT_IN.named("building").code
        mean = labelling.features.patches[inside].mean(axis=0)
        return mean / np.linalg.norm(mean)

    castle = buildings("chateau-de-chambord.jpg")
    assert castle @ buildings("schwerin-palace.jpg") > castle @ buildings("dam-3.jpg")


def test_loading_leaves_no_telemetry_files(tmp_path):
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    program = "from sketchscape.labelling import MODELS; MODELS['network'].load()"
    subprocess.run(
        [sys.executable, "-c", program], env=environment | {"HOME": str(tmp_path)}, check=True
    )
    assert not list(tmp_path.iterdir())


def test_the_weights_are_small_and_hold_no_paths():
    weights = NETWORK.weights.read_bytes()
    assert len(weights) <= 25_000_000
    assert b"site-packages" not in weights
