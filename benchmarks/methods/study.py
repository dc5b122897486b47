"""What the experiments share: their photos, and libraries made by the product itself."""

import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.methods.scenes import Sample, Scene, sample_cells, scenes_in
from sketchscape.grids import Bytes
from sketchscape.labelling import DEFAULT_LABELLER
from sketchscape.library import Library
from sketchscape.results import Photo
from sketchscape.sketching.sketch import Sketch
from training.photos import find_photos

POINTS = 30
"""From each photo. The thesis took 975 from 33."""
TRAINING_PHOTOS = 330


@dataclass(frozen=True)
class Indexed:
    library: Library
    photos: dict[str, Photo]
    """By stem."""
    rate: float
    """The photos indexed in a second, on all cores."""

    def label_maps(self, scenes: list[Scene]) -> Bytes:
        return np.array([self.library.label_map(self.photos[scene.path.stem]) for scene in scenes])

    def rank(self, sketch: Sketch, goal: Scene) -> float:
        """The goal's place under the default matcher, from 1; infinite below the top 10."""
        stems = [match.path.stem for match in self.library.search(sketch, top=10)]
        return stems.index(goal.path.stem) + 1 if goal.path.stem in stems else np.inf


class Study(ExitStack):
    """Makes each thing when it is first asked for, and removes the libraries on exit."""

    def __init__(self, data: Path, images: Path) -> None:
        super().__init__()
        self.data = data
        self.images = images
        self._indexed: dict[tuple[str, str], Indexed] = {}

    @cached_property
    def scenes(self) -> list[Scene]:
        """The photos to recognise and to search."""
        return scenes_in(self.data / "eval/siftflow")

    @cached_property
    def training(self) -> Sample:
        """Points of other photos, in random order."""
        scenes = scenes_in(self.data / "train/masked/siftflow")
        order = np.random.default_rng(0).permutation(len(scenes))[:TRAINING_PHOTOS]
        return sample_cells([scenes[number] for number in order], POINTS)

    @cached_property
    def examples(self) -> list[Scene]:
        """The tenth of the training photos that the default network did not learn from."""
        photos = find_photos(self.data / "train", ["masked"])
        return [Scene(one.path) for one in photos if one.source == "siftflow" and one.held_out]

    def indexed(self, labeller: str = DEFAULT_LABELLER, dataset: str = "siftflow") -> Indexed:
        if (labeller, dataset) not in self._indexed:
            library = self.enter_context(Library(self.enter_context(TemporaryDirectory())))
            start = time.perf_counter()
            library.index(self.data / "eval" / dataset / "photos", labeller=labeller)
            rate = len(library) / (time.perf_counter() - start)
            photos = {match.path.stem: match.photo for match in library.newest(len(library))}
            self._indexed[labeller, dataset] = Indexed(library, photos, rate)
        return self._indexed[labeller, dataset]
