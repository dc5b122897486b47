"""Photos with masks, and points sampled from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchscape.evaluation import masks
from sketchscape.grids import CELLS, UNPAINTED, Bytes, Floats, Ints, Mask
from sketchscape.labelling.features import cell_features
from sketchscape.labelling.perceptron import Perceptron
from sketchscape.pictures import Picture, open_picture
from sketchscape.sketching.labels import FAMILIES


@dataclass(frozen=True, eq=False)
class Scene:
    """A photo of a folder that holds photos/ and masks/."""

    path: Path

    @cached_property
    def picture(self) -> Picture:
        return open_picture(self.path)

    @cached_property
    def mask(self) -> Bytes:
        return masks.read_mask(self.path.parents[1] / "masks" / f"{self.path.stem}.png")

    @cached_property
    def brushes(self) -> Bytes:
        """The mask as a perfect sketch."""
        return masks.as_label_map(self.mask)

    @cached_property
    def truth(self) -> Bytes:
        """One label for each class of the mask, or UNPAINTED. All sky is blue-sky."""
        truth = self.brushes.copy()
        for family in FAMILIES:
            truth[truth == family.code] = family.members[0]
        return truth

    @cached_property
    def dark(self) -> Mask:
        return masks.dark_cells(self.picture.image)

    @cached_property
    def features(self) -> Floats:
        """The (4096, 19) features of its cells."""
        return pixel_features(self, np.arange(CELLS**2))


class Points(NamedTuple):
    """Training or testing data."""

    features: Floats
    labels: Bytes

    def recognised(self, perceptron: Perceptron) -> float:
        return float(np.mean(perceptron.predict(self.features) == self.labels))


Sample = list[tuple[Scene, Ints]]
"""Some flat cell numbers in each of several scenes."""


def scenes_in(folder: Path) -> list[Scene]:
    return [Scene(path) for path in sorted(folder.glob("photos/*.jpg"))]


def sample_cells(scenes: Iterable[Scene], each: int) -> Sample:
    """Choose labelled cells at random."""
    random = np.random.default_rng(0)
    labelled = ((scene, np.flatnonzero(scene.truth != UNPAINTED)) for scene in scenes)
    return [(scene, random.permutation(cells)[:each]) for scene, cells in labelled]


def pixel_features(scene: Scene, cells: Ints) -> Floats:
    return cell_features(scene.picture.pixels, cells)


def points_of(sample: Sample, describe: Callable[[Scene, Ints], Floats] = pixel_features) -> Points:
    return joined([Points(describe(scene, at), scene.truth.ravel()[at]) for scene, at in sample])


def joined(parts: Sequence[Points]) -> Points:
    return Points(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def label_maps(perceptron: Perceptron, scenes: Iterable[Scene]) -> Bytes:
    """The (scenes, 64, 64) index images."""
    return np.reshape([perceptron.predict(scene.features) for scene in scenes], (-1, CELLS, CELLS))


def cell_accuracy(scenes: Iterable[Scene], maps: Iterable[Bytes]) -> float:
    pairs = zip(scenes, maps, strict=True)
    counts = [masks.confusion(scene.mask, label_map, scene.dark) for scene, label_map in pairs]
    return masks.cell_accuracy(np.sum(counts, axis=0))
