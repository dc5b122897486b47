"""Recall and labels on the two landscape datasets, with words off and then on."""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sketchscape import Library, Photo, Sketch, format_sketch, read_sketch
from sketchscape.evaluation import masks
from sketchscape.evaluation.dataset import count_cells, recall
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.sketching.simulate import simulate_sketch

WEAK_LABELS = ("soil", "dead-leaves", "snow")
STROKE_SETS = 3
"""Each photo that has a `memory` sketch is drawn this often in strokes, to narrow the error."""


def add_strokes(siftflow: Path, out: Path) -> None:
    """Link the dataset into `out` and add `strokes` styles, which any version can `evaluate`."""
    (out / "sketches").mkdir(parents=True)
    for folder in (siftflow / "photos", siftflow / "masks", *siftflow.glob("sketches/*/")):
        (out / folder.relative_to(siftflow)).symlink_to(folder.resolve())
    random = np.random.default_rng(0)
    for number in range(1, STROKE_SETS + 1):
        folder = out / "sketches" / f"strokes-{number}"
        folder.mkdir()
        for path in sorted(siftflow.glob("sketches/memory/*.sketch")):
            truth = masks.as_label_map(masks.read_mask(siftflow / "masks" / f"{path.stem}.png"))
            if not (sketch := simulate_sketch(truth, "strokes", random)).is_blank:
                (folder / path.name).write_text(format_sketch(sketch), encoding="utf-8")


def coverage(library: Library, sketches: list[tuple[Sketch, Photo]], name: str) -> str:
    """How many of the cells painted with a label have it in the photo's label map.

    A label that fired everywhere would cover them all, so it also gives the label's whole area.
    """
    code = BUILT_IN.named(name).code
    painted = np.array([sketch.labels == code for sketch, _ in sketches])
    found = np.array([library.label_map(photo) == code for _, photo in sketches])
    return (
        f"covers {found[painted].mean():.1%} of the cells where it is painted"
        f" ({painted.any(axis=(1, 2)).sum()} sketches), and {found.mean():.1%} of all cells"
    )


def score(library: Library, dataset: Path, photos: Mapping[str, Photo]) -> None:
    if (counts := count_cells(library, photos, dataset / "masks")).any():
        print(f"  cell accuracy {masks.cell_accuracy(counts):.1%}")
    for style in sorted(dataset.glob("sketches/*/")):
        sketches = [(read_sketch(path), photos[path.stem]) for path in style.glob("*.sketch")]
        shares = " / ".join(f"{share:.1%}" for share in recall(library, sketches).top.values())
        print(f"  {style.name:<10} {len(sketches)} sketches, top 1 / 5 / 20: {shares}")
        if style.name == "drawn":
            for name in WEAK_LABELS:
                print(f"  {name} {coverage(library, sketches, name)}")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.landscapes", description=__doc__)
    parser.add_argument("data", type=Path, help="holds siftflow/ and landscapes/")
    parser.add_argument("out", type=Path, help="a new folder, for siftflow with strokes sketches")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    add_strokes(options.data / "siftflow", options.out)
    for dataset in (options.out, options.data / "landscapes"):
        with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
            for words in (False, True):
                library.index(dataset / "photos", words=words, jobs=options.jobs)
                photos = {match.path.stem: match.photo for match in library.newest(len(library))}
                print(f"{dataset.name}, words {'on' if words else 'off'}", flush=True)
                score(library, dataset, photos)


if __name__ == "__main__":
    main()
