"""The training folder: which photos it holds, and what is known about each. Needs no torch."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from sketchscape.evaluation.masks import cell_accuracy, confusion, dark_cells, read_mask
from sketchscape.grids import CELLS, Bytes

SCENERY = ("masked", "tagged", "unlabelled")
"""The folders that the network is distilled on."""


@dataclass(frozen=True, slots=True)
class Photo:
    path: Path
    source: str
    """Its folder under masked/ or tagged/, or "unlabelled" or "boxed"."""
    mask_path: Path | None

    @property
    def held_out(self) -> bool:
        """Whether it is in the tenth of the masked and boxed photos that nothing learns from."""
        has_truth = self.mask_path is not None or self.source == "boxed"
        return has_truth and zlib.crc32(self.path.stem.encode()) % 10 == 0

    @property
    def unmasked_outdoors(self) -> bool:
        return self.mask_path is None and self.source != "indoor"

    def mask(self) -> Bytes:
        """Its (64, 64) mask classes, which are all 0, not labelled, if it has no mask."""
        return read_mask(self.mask_path) if self.mask_path else np.zeros((CELLS, CELLS), np.uint8)


def find_photos(data: Path, folders: Iterable[str] = SCENERY) -> list[Photo]:
    """List the photos in the order that every cached array follows."""
    photos = []
    for folder in folders:
        for path in sorted((data / folder).rglob("*.jpg")):
            source = path.parents[1] if path.parent.name == "photos" else path.parent
            mask_path = source / "masks" / f"{path.stem}.png" if folder == "masked" else None
            photos.append(Photo(path, source.name, mask_path))
    return photos


def accuracy_by_source(label_maps: dict[Photo, Bytes]) -> str:
    """One line with the cell accuracy of these photos' label maps."""
    counts = defaultdict(list)
    for photo, label_map in label_maps.items():
        with Image.open(photo.path) as image:
            counts[photo.source].append(confusion(photo.mask(), label_map, dark_cells(image)))
    return ", ".join(
        f"{source} {cell_accuracy(np.sum(tables, axis=0)):.1%}" for source, tables in counts.items()
    )
