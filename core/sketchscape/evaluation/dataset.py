"""Scoring a labeller and a matcher on a folder of photos/, masks/ and sketches/STYLE/."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchscape.errors import SketchscapeError, located
from sketchscape.evaluation import masks
from sketchscape.grids import Ints
from sketchscape.indexing.reports import Problem, Progress
from sketchscape.library import Library
from sketchscape.pictures import open_picture
from sketchscape.results import Photo
from sketchscape.sketching.filters import Filters
from sketchscape.sketching.sketch import Sketch
from sketchscape.sketching.text import read_sketch

CUTOFFS = (1, 5, 20)


@dataclass(frozen=True)
class Recall:
    sketches: int
    top: dict[int, float]
    """For each of CUTOFFS, the share of sketches whose photo ranked at least that high."""


@dataclass(frozen=True)
class Evaluation:
    photos: int
    cell_accuracy: float | None
    """None without masks."""
    iou: dict[str, float]
    """By mask class."""
    recall: dict[str, Recall]
    """By sketch style."""
    problems: Sequence[Problem]
    """The photos that could not be read. Their sketches count as misses."""


def evaluate(
    dataset: str | os.PathLike[str],
    *,
    labeller: str | None = None,
    matcher: str | None = None,
    distractors: Iterable[Path] = (),
    on_progress: Callable[[Progress], None] | None = None,
) -> Evaluation:
    """Index a dataset, with any folders of distractors, into a throwaway library and score it."""
    dataset = Path(dataset)
    folder = dataset / "photos"
    if not folder.is_dir():
        raise SketchscapeError(f"{folder}: no such folder; a dataset holds photos/")
    stems = {path.stem for path in folder.iterdir()}
    styles = {
        style.name: sketches
        for style in sorted(dataset.glob("sketches/*/"))
        if (sketches := _read_sketches(style, stems))
    }
    if not styles and not (dataset / "masks").is_dir():
        raise SketchscapeError(f"{dataset}: has neither masks/ nor sketches/STYLE/ to score")
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        report = library.index(folder, *distractors, labeller=labeller, on_progress=on_progress)
        matches = library.newest(max(len(library), 1), Filters(folder=folder))
        photos = {match.path.stem: match.photo for match in matches}
        counts = count_cells(library, photos, dataset / "masks")
        return Evaluation(
            photos=len(library),
            cell_accuracy=masks.cell_accuracy(counts) if counts.any() else None,
            iou=masks.intersections_over_unions(counts),
            recall={
                style: recall(
                    library,
                    [(sketch, photos.get(stem)) for stem, sketch in sketches.items()],
                    matcher,
                )
                for style, sketches in styles.items()
            },
            problems=report.problems,
        )


def count_cells(library: Library, photos: Mapping[str, Photo], folder: Path) -> Ints:
    """The confusion table of all the photos, by stem, that have a mask in a folder."""
    counts = np.zeros(masks.RIGHT_LABELS.shape, np.int64)
    for stem, photo in photos.items():
        if (path := folder / f"{stem}.png").exists():
            with located(str(photo.path)):
                dark = masks.dark_cells(open_picture(photo.path).image)
            counts += masks.confusion(masks.read_mask(path), library.label_map(photo), dark)
    return counts


def recall(
    library: Library, queries: Sequence[tuple[Sketch, Photo | None]], matcher: str | None = None
) -> Recall:
    """How often each sketch finds the photo that it is paired with."""
    ranks = np.full(len(queries), np.inf)
    for index, (sketch, goal) in enumerate(queries):
        if goal and not sketch.is_blank:
            found = [match.photo for match in library.search(sketch, max(CUTOFFS), matcher)]
            if goal in found:
                ranks[index] = found.index(goal) + 1
    return Recall(len(queries), {cutoff: float(np.mean(ranks <= cutoff)) for cutoff in CUTOFFS})


def _read_sketches(style: Path, stems: set[str]) -> dict[str, Sketch]:
    paths = sorted(style.glob("[!.]*.sketch"))
    if stray := next((path for path in paths if path.stem not in stems), None):
        raise SketchscapeError(f"{stray}: there is no photo named {stray.stem}")
    return {path.stem: read_sketch(path) for path in paths}
