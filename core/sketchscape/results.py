"""What a search takes besides its query, and what it gives back."""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Filters:
    """Which photos a search may return. The default lets all through."""

    folder: Path | None = None
    """Only photos in or below this folder."""
    since: date | None = None
    until: date | None = None
    """The first and the last day taken."""
    orientation: Literal["portrait", "landscape"] | None = None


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
