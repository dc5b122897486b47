"""Files that a stage leaves behind: whole or absent, so that a stopped run can resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sketchscape.grids import Scalar


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` once the block has succeeded."""
    partial = path.with_name(f".partial-{path.name}")
    yield partial
    partial.replace(path)


@contextmanager
def new_array(path: Path, shape: tuple[int, ...], dtype: type[Scalar]) -> Iterator[NDArray[Scalar]]:
    """Yield a zeroed array on disk, which becomes `path` once the block has succeeded."""
    with replacing(path) as partial:
        array = np.lib.format.open_memmap(partial, "w+", dtype, shape)
        yield array
        array.flush()


def load(path: Path) -> Tensor:
    """Map a stored array into memory. Writing to it leaves the file as it is."""
    return torch.from_numpy(np.load(path, mmap_mode="c"))


def batches(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
