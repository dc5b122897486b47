"""What remembered finds do for their photos, and to the others, with simulated sketches."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sketchscape import Library, Photo, Sketch
from sketchscape.evaluation.masks import as_label_map, read_mask
from sketchscape.sketching.simulate import simulate_sketch

EXAMPLES = 3
QUERIES = 2

Sketches = dict[Photo, list[Sketch]]


def simulate(library: Library, masks: Path) -> Sketches:
    """Independent `memory` sketches of each photo: its examples, then its queries."""
    random = np.random.default_rng(0)
    sketches = {}
    for match in sorted(library.newest(len(library)), key=lambda match: match.path):
        truth = as_label_map(read_mask(masks / f"{match.path.stem}.png"))
        drawn = [simulate_sketch(truth, "memory", random) for _ in range(EXAMPLES + QUERIES)]
        if not any(sketch.is_blank for sketch in drawn):
            sketches[match.photo] = drawn
    return sketches


def hits(library: Library, sketches: Sketches, photos: Sequence[Photo]) -> list[bool]:
    return [
        library.search(query, 1)[0].photo == photo
        for photo in photos
        for query in sketches[photo][EXAMPLES:]
    ]


def study(library: Library, sketches: Sketches, parts: int) -> None:
    """Remember each of `parts` shares of the library in turn, and query it and the next share."""
    photos = list(sketches)
    shares = [photos[part::parts] for part in range(parts)]
    before = np.mean(hits(library, sketches, photos))
    own: list[list[bool]] = [[] for _ in range(EXAMPLES)]
    others: list[list[bool]] = [[] for _ in range(EXAMPLES)]
    for share, next_share in zip(shares, [*shares[1:], shares[0]], strict=True):
        for example in range(EXAMPLES):
            for photo in share:
                library.remember(sketches[photo][example], photo)
            if example in (0, EXAMPLES - 1):
                own[example] += hits(library, sketches, share)
                others[example] += hits(library, sketches, next_share)
        for photo in share:
            library.forget(photo)
    for example in (0, EXAMPLES - 1):
        after, rest = np.mean(own[example]), np.mean(others[example])
        print(
            f"1/{parts} remembered, {example + 1} finds each: top 1 {before:.1%} -> {after:.1%}"
            f" ({(after - before) / (1 - before):.0%} fewer misses),"
            f" other photos {100 * (rest - before):+.1f} points"
        )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.remembering", description=__doc__)
    parser.add_argument("dataset", type=Path, help="holds photos/ and masks/")
    dataset = parser.parse_args().dataset
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.index(dataset / "photos")
        sketches = simulate(library, dataset / "masks")
        for parts in (10, 2):
            study(library, sketches, parts)


if __name__ == "__main__":
    main()
