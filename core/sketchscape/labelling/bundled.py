"""Files of fitted numbers that come with the package."""

from functools import cache
from pathlib import Path

import numpy as np
import xxhash

from sketchscape.grids import Floats


def load_arrays(path: Path) -> dict[str, Floats]:
    """The arrays of an .npz file, by name, in single precision however they are stored."""
    with np.load(path) as arrays:
        return {name: arrays[name].astype(np.float32) for name in sorted(arrays)}


@cache
def file_id(path: Path) -> str:
    """Changes with the file, and so tells when what was worked out from it is outdated."""
    return xxhash.xxh3_64_hexdigest(path.read_bytes())[:8]
