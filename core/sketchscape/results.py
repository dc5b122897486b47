"""What a search gives back."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Photo:
    """One file in a library."""

    id: int
    """Shared by exact copies. It changes when the photo is edited or labelled again."""
    path: Path
    width: int
    height: int
    """The upright size, in pixels."""
    file_size: int
    taken: datetime
    """By the camera's clock, or else the file's."""
    offline: bool
    """Whether its folder could not be reached at the last refresh."""
    fingerprint: bytes = field(repr=False)
    """A hash of the file, by which a library knows that this is one of its own."""


@dataclass(frozen=True, slots=True)
class Match:
    """One place in a ranking."""

    photo: Photo
    score: float
    """From 0 to 1; higher is better."""
    remembered: bool = False
    """Whether a remembered find raised it."""

    @property
    def path(self) -> Path:
        return self.photo.path
