"""The region-based rival of Table 2.3: the features of the segment that holds a point."""

import numpy as np
from skimage import measure, segmentation

from benchmarks.methods.scenes import Scene
from sketchscape.grids import PIXELS, Bytes, Floats, Ints, Mask, stretch
from sketchscape.labelling import features
from sketchscape.labelling.texture import STATISTICS, cooccurrence, grey_levels

SIZE = ("Size", "Width", "Height")
SHAPE = ("Ith", "Iratio", "ISratio")
NAMES = features.NAMES + SIZE + SHAPE


def region_features(scene: Scene, cells: Ints) -> Floats:
    """The (cells, 25) features of the segments under some cells."""
    pixels = scene.picture.pixels
    segments = segmentation.felzenszwalb(pixels, scale=200, sigma=0.8, min_size=100)
    numbers, segment_of_cell = np.unique(stretch(segments).ravel()[cells], return_inverse=True)
    described = [describe_region(pixels, segments == number) for number in numbers]
    return np.reshape(described, (-1, len(NAMES)))[segment_of_cell]


def describe_region(pixels: Bytes, region: Mask) -> Floats:
    """The features of a (256, 256) region, in the order of NAMES and from 0 to 1."""
    y, x = np.nonzero(region)
    colours = [
        pixels[(y + offset).clip(0, PIXELS - 1), x].mean(axis=0) / 255
        for offset in (0, -features.REACH, features.REACH)
    ]
    location = np.array([x.mean(), y.mean()]) / (PIXELS - 1)
    size = [len(x) / PIXELS**2, (np.ptp(x) + 1) / PIXELS, (np.ptp(y) + 1) / PIXELS]
    box = np.s_[y.min() : y.max() + 1, x.min() : x.max() + 1]
    grey, inside = grey_levels(pixels[box]), region[box]
    texture = np.array([[_texture_down(grey.T, inside.T), _texture_down(grey, inside)]])
    parts = [*colours, location, features.unit_texture(texture)[0], size, _shape(inside)]
    return np.concatenate(parts, dtype=np.float32)


def _texture_down(grey: Bytes, inside: Mask) -> Floats:
    both = inside[:-1] & inside[1:]
    if not both.any():
        return np.zeros(len(STATISTICS), np.float32)
    return cooccurrence(grey[:-1][both][None], grey[1:][both][None]).ravel()


def _shape(inside: Mask) -> list[float]:
    """Direction, slenderness and roundness. The thesis says only that they come from moments."""
    [region] = measure.regionprops(inside.astype(np.uint8))
    # A pixel is a square rather than a point, which adds 1/12 to the variance along each axis.
    major, minor = np.array(region.inertia_tensor_eigvals) + 1 / 12
    roundness = region.area / (2 * np.pi * (major + minor))
    return [region.orientation / np.pi + 0.5, 1 - np.sqrt(minor / major), roundness]
