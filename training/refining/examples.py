"""The training photos, with what the network and the words model make of each."""

import json
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training import words_cache
from training.photos import find_photos
from training.refining.activations import Activations, cache_activations, read_layers

FOLDERS = (
    "masked",
    *(f"tagged/{tag}" for tag in ("rock", "sand", "snow", "soil")),
    "unlabelled",
    "boxed",
)

Box = tuple[str, float, float, float, float]
"""A word, then a centre's x and y, a width and a height, as shares of the photo."""

log = logging.getLogger(__name__)


class Examples:
    """Runs both models on the photos, unless `work` has their outputs already."""

    def __init__(self, data: Path, network: Path, work: Path) -> None:
        self.photos = find_photos(data, FOLDERS)
        self.layers = read_layers(network)
        lines = (data / "boxed" / "boxes.jsonl").read_text(encoding="utf-8").splitlines()
        self.boxes: dict[str, list[Box]] = {
            entry["photo"]: entry["boxes"] for entry in map(json.loads, lines)
        }
        if not (activations := work / "activations.npy").exists():
            log.info("making %s", activations)
            cache_activations(self.photos, network, activations)
        self._records = np.load(activations, mmap_mode="r")
        caches = [_encodings(data / folder, work / "words" / folder) for folder in FOLDERS]
        self._tokens = [tokens for cache in caches for tokens in cache.tokens]
        self._regions = [regions for cache in caches for regions in cache.regions]

    def activations(self, rows: Sequence[int]) -> Activations:
        return Activations.of(self._records, rows)

    def tokens(self, rows: Sequence[int]) -> Tensor:
        """(rows, 14, 14, 768)."""
        return torch.from_numpy(np.stack([self._tokens[row] for row in rows])).float()

    def regions(self, rows: Sequence[int]) -> Tensor:
        """(rows, 8, 8, 768)."""
        return torch.from_numpy(np.stack([self._regions[row] for row in rows])).float()

    def draw(self, shares: Mapping[str, float], count: int) -> Tensor:
        """Random rows, none of them held out, with each source's share of the draws."""
        sizes = Counter(photo.source for photo in self.photos)
        weights = [
            0 if photo.held_out else shares[photo.source] / sizes[photo.source]
            for photo in self.photos
        ]
        return torch.tensor(weights).multinomial(count, replacement=True)


def _encodings(photos: Path, cache: Path) -> words_cache.Cached:
    if not (cache / "names.txt").exists():
        log.info("making %s", cache)
        words_cache.write(photos, cache)
    return words_cache.load(cache)
