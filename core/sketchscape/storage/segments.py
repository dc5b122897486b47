"""Named arrays over some photos, and the memory-mapped files that hold them."""

import mmap
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sketchscape.atomic import atomic_write
from sketchscape.grids import Ints

Segment: TypeAlias = Mapping[str, NDArray[Any]]
"""Photos are the last axis of each array. Their rising ids are under "id"."""

# Each file is given this time, so that any later write to it shows without reading it.
_SEAL_NS = 10**18
_READ_AHEAD_BYTES = 512 << 10


class MappedSegment(dict[str, NDArray[Any]]):
    """A segment in a file. A damaged one raises OSError or ValueError."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            check_seal(file)
            np.lib.format.read_magic(file)
            *_, fields = np.lib.format.read_array_header_1_0(file)
            start = file.tell()  # First, since on Windows mapping a file moves its position.
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        record = np.frombuffer(self._map, fields, 1, start).reshape(())
        super().__init__({name: record[name] for name in fields.names or ()})
        self._offsets = {name: start + field[1] for name, field in (fields.fields or {}).items()}
        self._is_asked_for = {
            name: np.zeros(array.shape[:-1], bool) for name, array in self.items()
        }
        for name, array in self.items():
            if array.ndim == 1 and array.itemsize <= 8:  # Every search reads these.
                self.read_ahead(name)

    def read_ahead(self, name: str, index: Any = ...) -> None:
        """Have the system fetch some rows of an array in the background, once."""
        is_asked_for = self._is_asked_for[name]
        if sys.platform == "win32" or is_asked_for[index].all():
            return
        before = is_asked_for.copy()
        is_asked_for[index] = True
        edges = np.flatnonzero(np.diff((is_asked_for != before).ravel(), prepend=0, append=0))
        row_bytes = self[name].shape[-1] * self[name].itemsize
        for start, stop in (self._offsets[name] + edges * row_bytes).reshape(-1, 2).tolist():
            start -= start % mmap.PAGESIZE
            # Linux may cut one request down to the disk's read-ahead size.
            for part in range(start, stop, _READ_AHEAD_BYTES):
                self._map.madvise(mmap.MADV_WILLNEED, part, min(stop - part, _READ_AHEAD_BYTES))


def read_ahead(segments: Iterable[Segment], name: str, index: Any = ...) -> None:
    """Announce a scan of `segment[name][index]`, where the index leaves out the photos' axis.

    With a cold file cache, the disk then fetches just those rows, of all the segments at once.
    """
    for segment in segments:
        if isinstance(segment, MappedSegment):
            segment.read_ahead(name, index)


def merge(ids: Ints, parts: Iterable[Segment]) -> Segment | None:
    """Gather the photos with some rising ids, holding one part at a time. A later part counts."""
    if not len(ids):
        return None
    whole: dict[str, NDArray[Any]] = {}
    for part in parts:
        # The file of an earlier version may have arrays that are no longer built.
        whole = {name: whole[name] for name in whole if name in part} or {
            name: np.empty((*array.shape[:-1], len(ids)), array.dtype)
            for name, array in part.items()
        }
        for source, target in _runs(part["id"], ids):
            for name, array in whole.items():
                array[..., target] = part[name][..., source]
    return whole


def _runs(source: Ints, target: Ints) -> Iterator[tuple[slice, slice]]:
    """Where the ids that are in both stand in each. Slices copy far sooner than index arrays."""
    _, here, there = np.intersect1d(source, target, assume_unique=True, return_indices=True)
    starts = np.flatnonzero((np.diff(here, prepend=-2) != 1) | (np.diff(there, prepend=-2) != 1))
    for start, length in zip(starts, np.diff(starts, append=len(here)), strict=True):
        yield slice(here[start], here[start] + length), slice(there[start], there[start] + length)


def write_segment(path: Path, segment: Segment) -> None:
    """Write one .npy record with a field for each array.

    If another process has written that file meanwhile, this raises FileExistsError.
    """
    fields = [(name, array.dtype.str, array.shape) for name, array in segment.items()]
    with sealed_write(path, replace=False) as file:
        header = {"descr": fields, "fortran_order": False, "shape": ()}
        np.lib.format.write_array_header_1_0(file, header)
        for array in segment.values():
            file.write(array.data)


@contextmanager
def sealed_write(path: Path, *, replace: bool = True) -> Iterator[BinaryIO]:
    """Write a private file of derived/, whole or not at all, for `check_seal` to accept."""
    path.parent.parent.mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with atomic_write(path, 0o600, replace=replace) as file:
        yield file
    os.utime(path, ns=(_SEAL_NS, _SEAL_NS))


def check_seal(file: BinaryIO) -> None:
    """Raise ValueError if anything has written to a file since `sealed_write`."""
    if os.fstat(file.fileno()).st_mtime_ns != _SEAL_NS:
        raise ValueError(f"{file.name} has been changed")
