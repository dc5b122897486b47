"""Keep the vision tower's outputs for a folder of photos, so that each fit need not run it.

    python -m training.words_cache PHOTOS CACHE

CACHE gets names.txt, with each photo's path below PHOTOS, and tokens.npy, regions.npy and
whole.npy in float16, with a row for each. Run it again to resume.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.format import open_memmap
from numpy.typing import NDArray

from sketchscape.labelling import words
from sketchscape.labelling.words.encoding import REGION_SIDE, TOKEN_SIDE, WIDTH
from sketchscape.pictures import open_picture

_SHAPES = {
    "tokens": (TOKEN_SIDE, TOKEN_SIDE, WIDTH),
    "regions": (REGION_SIDE, REGION_SIDE, WIDTH),
    "whole": (WIDTH,),
}


class Cached(NamedTuple):
    """The fields of `words.Encoding` for many photos, memory-mapped."""

    names: list[str]
    tokens: NDArray[np.float16]
    regions: NDArray[np.float16]
    whole: NDArray[np.float16]


def load(cache: Path) -> Cached:
    names = (cache / "names.txt").read_text(encoding="utf-8").splitlines()
    return Cached(names, *(np.load(cache / f"{field}.npy", mmap_mode="r") for field in _SHAPES))


def write(photos: Path, cache: Path) -> None:
    """names.txt is written last, so a cache that has it is complete."""
    paths = sorted(photos.rglob("*.jpg"))
    cache.mkdir(parents=True, exist_ok=True)
    arrays = [
        _open(cache / f"{field}.npy", (len(paths), *shape)) for field, shape in _SHAPES.items()
    ]
    for row in np.flatnonzero(~arrays[-1].any(axis=1)):
        for array, values in zip(
            arrays, words.encode_picture(open_picture(paths[row])), strict=True
        ):
            array[row] = values
    names = "".join(f"{path.relative_to(photos).as_posix()}\n" for path in paths)
    (cache / "names.txt").write_text(names, encoding="utf-8")


def _open(path: Path, shape: tuple[int, ...]) -> NDArray[Any]:
    return open_memmap(path, "r+" if path.exists() else "w+", np.float16, shape)


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.words_cache", description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("cache", type=Path)
    options = parser.parse_args()
    write(options.photos, options.cache)


if __name__ == "__main__":
    main()
