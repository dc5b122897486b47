"""An endless supply of varied crops, each with what the student should say about it."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from sketchscape.grids import CELLS, PATCHES, PIXELS
from sketchscape.labelling.base import FEATURES
from training.cameras import rephotograph
from training.colours import as_photos, cell_colours, split_by_colour
from training.files import load, new_array
from training.glyphs import allowed
from training.photos import Photo
from training.synthetic import make_page

PAGES = 1200
SHARES = {
    **{"siftflow": 27, "msrc": 6, "coco": 6, "hyta": 0.3, "unlabelled": 36},
    **{"snow": 5, "sand": 3, "rock": 3, "soil": 1.5, "indoor": 8, "pages": 4},
}
"""How often each source is drawn."""
SMALL = ("snow", "sand", "rock", "soil", "indoor")
"""The sources whose photos are only about 128 pixels wide."""
BACKDROPS = ("unlabelled", "snow", "sand")
FIGURES = "evz"


View = tuple[Tensor, Tensor, Tensor]
"""uint8 (3, 256, 256) pixels, (labels, 64, 64) probabilities and (64, 16, 16) features."""


def cache_pixels(photos: list[Photo], out: Path) -> None:
    """Store every photo as uint8 (256, 256, 3)."""
    with new_array(out, (len(photos), PIXELS, PIXELS, 3), np.uint8) as pixels:
        for row, photo in zip(pixels, photos, strict=True):
            with Image.open(photo.path) as image:
                row[:] = image.convert("RGB").resize((PIXELS, PIXELS), Image.Resampling.LANCZOS)


def cache_pages(photos: list[Photo], pixels_path: Path, out: Path) -> None:
    """Store uint8 (pages, 256, 256, 3) made-up screenshots and documents."""
    chance, pixels = random.Random(0), load(pixels_path).numpy()
    numbers = [number for number, photo in enumerate(photos) if photo.mask_path is None]
    with new_array(out, (PAGES, PIXELS, PIXELS, 3), np.uint8) as pages:
        for page in pages:
            page[:] = make_page(chance, lambda: Image.fromarray(pixels[chance.choice(numbers)]))


class Crops:
    def __init__(self, photos: list[Photo], work: Path, seed: int) -> None:
        self.chance = random.Random(seed)
        self.pixels, self.pages, self.targets, self.features = (
            torch.from_numpy(np.load(work / f"{name}.npy"))
            for name in ("photos", "pages", "targets", "features")
        )
        self.numbers = defaultdict(list, pages=list(range(PAGES)))
        for number, photo in enumerate(photos):
            if not photo.held_out:
                self.numbers[photo.source].append(number)
        for number in self.numbers["msrc"] + self.numbers["coco"]:
            share = allowed(FIGURES).flatten()[self.targets[number].argmax(0)].mean()
            if 0.08 < share < 0.5:
                self.numbers["figures"].append(number)

    def batch(self, size: int) -> tuple[Tensor, Tensor, Tensor]:
        """Photos in 0..1, their probabilities, and their features, which are 0 for pages."""
        sources = self.chance.choices(list(SHARES), list(SHARES.values()), k=size)
        pixels, probabilities, features = map(
            torch.stack, zip(*map(self._example, sources), strict=True)
        )
        photos = as_photos(pixels)
        cells = cell_colours(photos).contiguous()
        return photos, split_by_colour(probabilities, cells), features

    def _example(self, source: str) -> tuple[Tensor, Tensor, Tensor]:
        """Pixels as (256, 256, 3), probabilities and features."""
        # A small photo is sharp only in a mosaic. Blur must not come to mean snow or indoors.
        mosaic = source in SMALL and self.chance.random() < 0.25
        if mosaic:
            tiles = zip(*(self._view(source, shrink=2) for _ in range(4)), strict=True)
            pixels, probabilities, features = map(_two_by_two, tiles)
        else:
            pixels, probabilities, features = self._view(source)
        if source in BACKDROPS and self.chance.random() < 0.12:
            self._add_figure((pixels, probabilities, features))
        image = Image.fromarray(pixels.permute(1, 2, 0).numpy())
        image = rephotograph(image, self.chance, soft=source in SMALL and not mosaic)
        return torch.from_numpy(np.array(image)), probabilities, features

    def _add_figure(self, scene: View) -> None:
        """Paste in the people, vehicles and animals of another photo: landscapes have few."""
        shrink = self.chance.choice([2, 2, 4])
        figure = self._view("figures", shrink)
        outline = (figure[1] * allowed(FIGURES)).sum(0)[None, None]
        room = 1 - 1 / shrink
        top, left = (self.chance.randint(least, int(room * PATCHES)) for least in (4, 0))
        for maps, patch in zip(scene, figure, strict=True):
            scale, side = maps.shape[-1] // PATCHES, patch.shape[-1]
            inside = functional.interpolate(outline, side, mode="bilinear")[0] > 0.6
            region = maps.narrow(1, top * scale, side).narrow(2, left * scale, side)
            region[:] = patch.where(inside, region)

    def _view(self, source: str, shrink: int = 1) -> View:
        number = self.chance.choice(self.numbers[source])
        if source == "pages":
            pixels = self.pages[number]
            probabilities = allowed("?").expand(-1, CELLS, CELLS)
            features = torch.zeros(FEATURES, 1, 1)
        else:
            pixels = self.pixels[number]
            probabilities = self.targets[number].float().square()
            features = self.features[number].float()

        left, top, width, height = self._window(least=0.75 if source in SMALL else 0.45)
        box = (left * PIXELS, top * PIXELS, (left + width) * PIXELS, (top + height) * PIXELS)
        size = (PIXELS // shrink,) * 2
        image = Image.fromarray(pixels.numpy()).resize(size, Image.Resampling.BICUBIC, box)
        mirror = source != "pages" and self.chance.random() < 0.5
        if mirror:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        across = [-width if mirror else width, 0, 2 * left + width - 1]
        window = torch.tensor([across, [0, height, 2 * top + height - 1]])
        probabilities = _resample(probabilities, window, CELLS // shrink)
        return (
            torch.from_numpy(np.array(image)).permute(2, 0, 1),
            probabilities / probabilities.sum(0),
            _resample(features, window, PATCHES // shrink),
        )

    def _window(self, least: float) -> tuple[float, float, float, float]:
        """Left, top, width and height in 0..1. Unequal sides stand for other aspect ratios."""
        width, height = (min(1.0, self.chance.uniform(least, 1.2)) for _ in range(2))
        return self.chance.uniform(0, 1 - width), self.chance.uniform(0, 1 - height), width, height


def _resample(maps: Tensor, window: Tensor, side: int) -> Tensor:
    grid = functional.affine_grid(window[None], [1, 1, side, side], align_corners=False)
    return functional.grid_sample(maps[None], grid, padding_mode="border", align_corners=False)[0]


def _two_by_two(tiles: tuple[Tensor, ...]) -> Tensor:
    return torch.cat([torch.cat(tiles[:2], -1), torch.cat(tiles[2:], -1)], -2)
