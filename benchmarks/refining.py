"""How well an example finds its photo, and how well "not people" keeps people out."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from sketchscape import Library, Query, parse_layout

_LAYOUTS = (
    "vehicle", "animal", "building", "grass", "snow", "water", "sky / .", ". / road",
    "sky / sand", "trees / grass", "building / vehicle / road", "sky / water",
)  # fmt: skip
_THINGS = 40


def write_copy(photo: Path, copy: Path, random: np.random.Generator) -> None:
    """Cut up to 15% off each side, and save it as a poor JPEG."""
    with Image.open(photo) as image:
        margins = random.uniform(0, 0.15, 4) * np.tile(image.size, 2)
        left, top, right, bottom = margins.round().astype(int).tolist()
        cropped = image.convert("RGB").crop((left, top, image.width - right, image.height - bottom))
    cropped.save(copy, quality=int(random.integers(40, 75)))


def copies_found(library: Library, count: int, scratch: Path) -> float:
    """The share of cropped and recompressed copies whose original comes first."""
    random = np.random.default_rng(0)
    paths = sorted(match.path for match in library.newest(len(library)))
    hits = []
    for index in random.permutation(len(paths))[:count]:
        write_copy(paths[index], copy := scratch / f"{index}.jpg", random)
        hits.append(library.search(Query(like=[copy]), 1)[0].path == paths[index])
    return float(np.mean(hits))


def people_in_top_ten(library: Library, boxes: Path) -> tuple[float, float]:
    """The mean number of photos with a person's box, without and with "not people".

    With words on, the queries are the commonest other things. With words off, they are layouts.
    """
    rows = map(json.loads, boxes.read_text(encoding="utf-8").splitlines())
    things = {row["photo"]: {box[0] for box in row["boxes"]} for row in rows}
    stems = [match.path.stem for match in library.newest(len(library))]
    counts = Counter(thing for stem in stems for thing in sorted(things[stem] - {"person"}))
    layouts = [f'"{thing}"' for thing, _ in counts.most_common(_THINGS)]
    sketches = [parse_layout(text) for text in (layouts if library.words_progress() else _LAYOUTS)]

    def with_people(without: list[str]) -> float:
        tops = (library.search(Query(sketch, without=without), 10) for sketch in sketches)
        return sum("person" in things[one.path.stem] for top in tops for one in top) / len(sketches)

    return with_people([]), with_people(["people"])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.refining", description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of photos")
    parser.add_argument("--boxes", type=Path, help="their boxes.jsonl, to measure 'not people'")
    parser.add_argument("--copies", type=int, default=0, help="how many to search with")
    parser.add_argument("--words", action="store_true")
    parser.add_argument("--work", type=Path, help="keeps the library for the next run")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(options.work or Path(scratch, "library")) as library,
    ):
        library.index(options.photos, words=options.words)
        print(f"{len(library):,} photos, words {'on' if options.words else 'off'}")
        if options.copies:
            found = copies_found(library, options.copies, Path(scratch))
            print(f"{found:.1%} of {options.copies} copies find their original first")
        if options.boxes:
            before, after = people_in_top_ten(library, options.boxes)
            print(f"photos with people in the top 10: {before:.2f}, and {after:.2f} with --not")


if __name__ == "__main__":
    main()
