"""What colour says about a label, where no mask does. Photos are (n, 3, rows, columns) in 0..1."""

import torch
from torch import Tensor
from torch.nn import functional

from sketchscape.grids import CELLS, PIXELS
from sketchscape.labelling.network import SHADED
from training.glyphs import allowed, codes

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)
SHADOW_SHARE = 0.58
"""Shadow's part of a black cell. The rest stays with the thing in it, so that both match."""


def as_photos(pixels: Tensor) -> Tensor:
    """Turn uint8 (n, rows, columns, 3) into photos."""
    return pixels.permute(0, 3, 1, 2) / 255


def cell_colours(photos: Tensor) -> Tensor:
    """Reduce photos to the mean colour of each of their 64x64 cells."""
    return functional.avg_pool2d(photos, PIXELS // CELLS)


def normalise(photos: Tensor) -> Tensor:
    """Scale photos as the pretrained networks expect."""
    mean, std = torch.tensor([IMAGENET_MEAN, IMAGENET_STD])[..., None, None]
    return (photos - mean) / std


def brightness(photos: Tensor) -> Tensor:
    """The (n, 1, rows, columns) luma."""
    return functional.conv2d(photos, torch.tensor([0.299, 0.587, 0.114]).view(1, 3, 1, 1))


def add_shadow(probabilities: Tensor, cells: Tensor) -> Tensor:
    """Give shadow its share of very dark ground. A night sky or a black dog is not shadow."""
    ground = allowed(SHADED)
    darkness = torch.sigmoid((27.5 - 255 * brightness(cells)) / 3.5)
    moved = probabilities * ground * (SHADOW_SHARE * darkness)
    return probabilities - moved + allowed("x") * moved.sum(1, keepdim=True)


def split_by_colour(probabilities: Tensor, cells: Tensor) -> Tensor:
    """Let each cell's colour decide between labels that the masks do not tell apart."""
    split = probabilities.clone()
    red, green, blue = cells.unbind(1)
    light = cells.amax(1) + 0.1
    blueness, redness = (blue - red) / light, (red - green) / light
    _share(split, "uc", 20 * (blueness - 0.2).clamp(-0.15, 0.3), trust=0.5, limit=4)
    whiteness = brightness(cells)[:, 0] - 0.48 + 0.5 * blueness.clamp(max=0)
    _share(split, "nm", 12 * whiteness.clamp(-0.15, 0.35), trust=0.6, limit=9)
    _share(split, "og", 20 * (redness - 0.05).clamp(-0.08, 0.12), trust=1, limit=9)
    _wither(split, cells)
    return split


def _share(probabilities: Tensor, pair: str, evidence: Tensor, trust: float, limit: float) -> None:
    """Share out two labels anew, by `evidence` for the first and the teacher's own log odds."""
    first, second = (probabilities[:, code] for code in codes(pair))
    total = first + second
    odds = ((first + 1e-5) / (second + 1e-5)).log().clamp(-limit, limit)
    first[:] = total * torch.sigmoid(evidence + trust * odds)
    second[:] = total - first


def _wither(probabilities: Tensor, cells: Tensor) -> None:
    """Foliage is dead leaves where it is yellow to red, or merely brown if the teacher agrees."""
    trees, grass, dead = (probabilities[:, code] for code in codes("tgd"))
    foliage = trees + grass + dead
    believed = dead / (foliage + 1e-5)
    of_grass = grass / (trees + grass + 1e-5)

    red, green, blue = cells.unbind(1)
    warm = torch.sigmoid(50 * (red - green) - 2 + 2 * believed)
    vivid = torch.sigmoid(20 * (red - blue) - 4.5 + 3 * believed)
    # A dry meadow or a field of wheat is still grass first.
    dead[:] = foliage * warm * vivid * (0.75 - 0.45 * of_grass + 0.2 * believed)
    grass[:] = (foliage - dead) * of_grass
    trees[:] = (foliage - dead) * (1 - of_grass)
