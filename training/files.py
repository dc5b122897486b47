"""Files that a stage leaves behind: whole or absent, so that a stopped run can resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike, NDArray
from torch import Tensor

from sketchscape.atomic import atomic_write


@contextmanager
def new_array(path: Path, shape: tuple[int, ...], dtype: DTypeLike) -> Iterator[NDArray[Any]]:
    """Yield a zeroed array on disk, which becomes `path` once the block has succeeded."""
    with atomic_write(path) as draft:
        array = np.lib.format.open_memmap(draft.name, "w+", dtype, shape)
        yield array
        array.flush()


def load(path: Path) -> Tensor:
    """Map a stored array into memory. Writing to it leaves the file as it is."""
    return torch.from_numpy(np.load(path, mmap_mode="c"))


def batches(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
