"""How well a taught label, or a lifted patch, finds its concept."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import draw

from sketchscape import Brush, Filters, Library, Sketch
from sketchscape.grids import CELLS, Mask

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


_PATCH_MARGIN = 4
"""A patch is the box round a stroke, and this many cells more on each side."""


def stroke(ends: tuple[int, ...], thickness: int = 3) -> Mask:
    line = np.zeros((CELLS, CELLS), bool)
    line[draw.line(*ends)] = True
    thick: Mask = ndimage.maximum_filter(line, size=thickness)
    return thick


def precisions(
    library: Library, examples: Path, photos: Path, name: str
) -> tuple[float, float, float]:
    """From one patch (the mean of three, each alone), from three strokes, and from the folder."""

    def precision(brush: Brush) -> float:
        """The share of the best 10, for a canvas full of the brush, that show the concept."""
        sketch = Sketch.of([(brush, np.ones((CELLS, CELLS), bool))])
        best = library.search(sketch, 10, filters=Filters(photos))
        return sum(match.path.name.startswith(f"{examples.name}_") for match in best) / 10

    by_photos = precision(library.teach(name, examples))
    library.remove_label(name)
    library.index(examples)  # Strokes and patches are drawn on the library's own photos.
    by_patch = []
    for path, ends in zip(sorted(examples.iterdir()), STROKES[examples.name], strict=False):
        photo, yes = library.photo(path), stroke(ends)
        by_patch.append(precision(library.patch(photo, stroke(ends, 2 * _PATCH_MARGIN + 1))))
        label = library.teach_strokes(name, photo, yes, np.zeros_like(yes))
    by_strokes = precision(label)
    library.remove_label(name)
    library.remove_folder(examples)
    return float(np.mean(by_patch)), by_strokes, by_photos


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.teaching", description=__doc__)
    parser.add_argument("concepts", type=Path, help="holds photos/ and teach/NAME/")
    parser.add_argument("--words", action="store_true")
    parser.add_argument("--work", type=Path, help="keeps the library for the next run")
    parser.add_argument("--name", help="for every label, so that its own name cannot help")
    options = parser.parse_args()
    photos, folders = options.concepts / "photos", sorted(options.concepts.glob("teach/*/"))
    with tempfile.TemporaryDirectory() as scratch, Library(options.work or scratch) as library:
        library.index(photos, words=options.words)
        rows = {
            folder.name: precisions(library, folder, photos, options.name or folder.name)
            for folder in folders
        }
    print(f"{'precision at 10':<16}{'1 patch':>11}{'3 strokes':>11}{'10 photos':>11}")
    for name, row in [*rows.items(), ("mean", np.mean(list(rows.values()), axis=0))]:
        print(f"{name:<16}" + "".join(f"{share:11.0%}" for share in row))


if __name__ == "__main__":
    main()
