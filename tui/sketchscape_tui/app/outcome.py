"""What the app hands back to the command that ran it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Pick:
    paths: list[Path]
    warning: str | None = None
