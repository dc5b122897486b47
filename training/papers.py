"""Make the weights of the two papers' labellers: `python -m training.papers DATA/train`.

The masks lack some labels, so the bundled network chooses among a mask's right labels, and labels
the photos that have no mask. It needs no torch.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sketchscape.evaluation.masks import RIGHT_LABELS
from sketchscape.grids import PIXELS, UNPAINTED, Bytes, Floats, Ints, stretch
from sketchscape.labelling import MODELS, WEIGHTS
from sketchscape.labelling.base import Labeller
from sketchscape.labelling.features import cell_features
from sketchscape.labelling.histogram import BINS, colour_bins
from sketchscape.pictures import open_picture
from sketchscape.sketching.labels import BUILT_IN, OTHER, TEXTURES
from training.backpropagation import train
from training.photos import Photo, find_photos

CELLS_OF_MASKED = 48
CELLS_OF_UNMASKED = 6
SHARE_OF_OTHER = 0.25
"""The method is meant for outdoor scenes, so most cells of indoor things are passed over."""
ITERATIONS = 1500
SURE = 0.7
"""The probability from which the network's word is taken where no mask speaks."""

_SHADOW = BUILT_IN.named("shadow").code


def teaching_map(probabilities: Floats, mask: Bytes) -> Bytes:
    """The (64, 64) labels to learn, UNPAINTED where neither the mask nor the network is sure."""
    likeliest = probabilities.argmax(axis=0)
    is_shadow = likeliest == _SHADOW
    labels = np.where((probabilities.max(axis=0) >= SURE) | is_shadow, likeliest, UNPAINTED)
    right = np.where(RIGHT_LABELS[mask], np.moveaxis(probabilities, 0, -1), -1).argmax(axis=-1)
    return np.where((mask > 0) & ~is_shadow, right, labels).astype(np.uint8)


def texture_counts(pixels: Bytes, labels: Bytes) -> Ints:
    """The (6, 32, 32, 32) colour histograms of a picture's textures, given its (64, 64) labels."""
    bins, labels = colour_bins(pixels), stretch(labels, PIXELS)
    counts = [np.bincount(bins[t.cells_in(labels)], minlength=BINS**3) for t in TEXTURES]
    return np.reshape(counts, (-1, BINS, BINS, BINS))


def gather(photos: Iterable[Photo], network: Labeller) -> tuple[Floats, Bytes, Ints]:
    """Sample features and labels for the perceptron, and count every texture's colours."""
    random = np.random.default_rng(0)
    features, labels = [], []
    counts = np.zeros((len(TEXTURES), BINS, BINS, BINS), np.int64)
    for photo in photos:
        pixels = open_picture(photo.path).pixels
        taught = teaching_map(network.label(pixels).probabilities, photo.mask())
        counts += texture_counts(pixels, taught)
        cells = random.permutation(np.flatnonzero(taught != UNPAINTED))
        cells = cells[: CELLS_OF_MASKED if photo.mask_path else CELLS_OF_UNMASKED]
        is_other = taught.ravel()[cells] == OTHER.code
        cells = cells[~is_other | (random.random(len(cells)) < SHARE_OF_OTHER)]
        features.append(cell_features(pixels, cells))
        labels.append(taught.ravel()[cells])
    return np.concatenate(features), np.concatenate(labels), counts


def make_weights(photos: Iterable[Photo], out: Path, iterations: int = ITERATIONS) -> None:
    features, labels, counts = gather(photos, MODELS["network"].load())
    np.savez_compressed(out / "histogram.npz", counts=counts.astype(np.uint32))
    train(features, labels, iterations=iterations).perceptron.save(out / "perceptron.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of training photos")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where to write the weights")
    arguments = parser.parse_args()
    if not (found := find_photos(arguments.data)):
        parser.error(f"no photos in {arguments.data}")
    make_weights(found, arguments.out)
