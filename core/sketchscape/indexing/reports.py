"""What indexing tells its caller."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Problem:
    """A file or folder that could not be read."""

    path: Path
    cause: str


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Literal["waiting", "scanning", "labelling"]
    """A run waits while another one has the library."""
    done: int = 0
    """The files found so far, or those read so far."""
    total: int | None = None
    """The files to read, once that is known."""


@dataclass(slots=True)
class IndexReport:
    """What one run did, in numbers of files."""

    labelled: int = 0
    recognised: int = 0
    """Moved, copied or touched: the library had their content already."""
    unchanged: int = 0
    removed: int = 0
    offline: int = 0
    """Out of reach and kept, in the whole library."""
    problems: list[Problem] = field(default_factory=list)
    skipped: int = 0
    """Found damaged by an earlier run, and not changed since."""
    stopped: bool = False
    """Whether `stop` ended it early."""


@dataclass(frozen=True, slots=True)
class Folder:
    """An indexed folder, or the part of one that is dropped."""

    path: Path
    photos: int
    """Its files in the library, less those of any indexed folder inside it."""
    offline: int = 0
    excludes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Status:
    """What a library holds, as of its last refresh."""

    location: Path
    size: int
    """Bytes on disk."""
    labeller: str | None
    photos: int
    offline: int
    outdated: int
    """Labelled by another model than the library now uses."""
    folders: tuple[Folder, ...]
    problems: tuple[Problem, ...]


def to_path(path: bytes) -> Path:
    return Path(os.fsdecode(path))
