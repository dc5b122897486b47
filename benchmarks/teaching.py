"""How well taught labels find their concept, and how much sooner than indexing again."""

import argparse
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import draw

from sketchscape import Filters, Library, parse_layout
from sketchscape.grids import CELLS, Mask
from sketchscape.search.snapshot import Snapshots
from sketchscape.storage.database import Database

# One stroke over the thing in each concept's first three examples, placed by a model that looked
# at them (model-labelled): the row and column of one end, then of the other.
STROKES = {
    "bamboo-forest": [(8, 36, 36, 58), (8, 8, 48, 8), (4, 28, 30, 30)],
    "bridge": [(20, 14, 4, 44), (6, 16, 18, 60), (34, 24, 34, 48)],
    "cemetery": [(43, 26, 42, 54), (30, 36, 33, 62), (30, 14, 30, 52)],
    "corn-field": [(38, 4, 38, 60), (54, 4, 54, 60), (36, 24, 40, 60)],
    "lighthouse": [(17, 43, 32, 43), (6, 50, 30, 50), (26, 7, 38, 7)],
    "railroad-track": [(28, 10, 60, 32), (56, 4, 54, 36), (60, 6, 52, 32)],
}


def stroke(ends: tuple[int, ...]) -> Mask:
    line = np.zeros((CELLS, CELLS), bool)
    line[draw.line(*ends)] = True
    thick: Mask = ndimage.maximum_filter(line, size=3)
    return thick


def precision(library: Library, concept: str, photos: Path) -> float:
    """The share of the best 10, for a canvas full of the label, that are named after it."""
    best = library.search(parse_layout(concept, library.vocabulary), 10, filters=Filters(photos))
    return sum(match.path.name.startswith(f"{concept}_") for match in best) / 10


def time_applying(library: Path) -> float:
    """Seconds to work out and save where the taught label is in every photo."""
    for folder in library.glob("derived/taught-*"):
        shutil.rmtree(folder)
    with closing(Database(library)) as database:
        start = time.perf_counter()
        Snapshots(database).save()
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.teaching", description=__doc__)
    parser.add_argument("concepts", type=Path, help="holds photos/ and teach/NAME/")
    concepts = parser.parse_args().concepts
    photos, examples = concepts / "photos", sorted(concepts.glob("teach/*/"))
    by_photos, by_strokes, teaching, applying = [], [], [], []
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        start = time.perf_counter()
        library.index(photos)
        indexing = time.perf_counter() - start
        for folder in examples:
            start = time.perf_counter()
            library.teach(folder.name, folder)
            teaching.append(time.perf_counter() - start)
            applying.append(time_applying(library.folder))
            by_photos.append(precision(library, folder.name, photos))
            library.remove_label(folder.name)
        for folder in examples:
            library.index(folder)  # since strokes are painted on the library's own photos
            for path, ends in zip(sorted(folder.iterdir()), STROKES[folder.name], strict=False):
                yes = stroke(ends)
                library.teach_strokes(folder.name, library.photo(path), yes, np.zeros_like(yes))
            by_strokes.append(precision(library, folder.name, photos))
            library.remove_folder(folder)

    print(f"{'precision at 10':<16} 10 photos  3 strokes")
    names = [*(folder.name for folder in examples), "mean"]
    columns = ([*shares, np.mean(shares)] for shares in (by_photos, by_strokes))
    for name, photo_share, stroke_share in zip(names, *columns, strict=True):
        print(f"{name:<16} {photo_share:9.0%} {stroke_share:10.0%}")
    print(
        f"indexing {indexing:.2f} s; teaching {np.median(teaching):.2f} s, of which applying"
        f" {np.median(applying):.3f} s: {indexing / np.median(applying):.0f}x sooner than indexing"
    )


if __name__ == "__main__":
    main()
