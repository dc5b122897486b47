"""What the student is taught: the head's labels, fitted to each photo's edges and to its mask."""

import logging
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sketchscape.grids import CELLS
from sketchscape.sketching.labels import LABELS
from training.colours import as_photos, cell_colours
from training.files import batches, load, new_array
from training.glyphs import RIGHT_LABELS, allowed
from training.head import TAGS
from training.photos import Photo, accuracy_by_source

MASK_TRUST = 0.85
"""The rest goes to the teacher, as the masks' outlines are rough."""
REACH = (-4, -2, 0, 2, 4)
"""How far off, in cells each way, the neighbours that vote on a cell lie."""

log = logging.getLogger(__name__)


def cache_targets(photos: list[Photo], pixels_path: Path, logits_path: Path, out: Path) -> None:
    """Store (photos, labels, 64, 64) probabilities, as square roots in 0..255."""
    pixels, logits = load(pixels_path), load(logits_path)
    held_out = {}
    with new_array(out, (len(photos), len(LABELS), CELLS, CELLS), np.uint8) as targets:
        for batch in batches(len(photos), 1):
            [photo] = photos[batch]
            [taught] = _follow_edges(logits[batch], pixels[batch])
            if photo.held_out:
                held_out[photo] = taught.argmax(0).byte().numpy()
            targets[batch] = (255 * _with_truth(taught, photo).sqrt()).round()
    log.info("teacher's cell accuracy, held out: %s", accuracy_by_source(held_out))


def _follow_edges(logits: Tensor, pixels: Tensor) -> Tensor:
    """Enlarge logits to 64x64 probabilities, in which nearby cells of one colour agree."""
    cells = cell_colours(as_photos(pixels).contiguous())
    smooth = functional.avg_pool2d(logits.float(), 3, 1, 1, count_include_pad=False)
    rough = functional.interpolate(smooth, CELLS, mode="bilinear").softmax(1)
    votes, total = torch.zeros_like(rough), torch.zeros_like(rough[:, :1])
    for colour, vote in zip(_neighbours(cells), _neighbours(rough), strict=True):
        weight = (-(colour - cells).square().sum(1, keepdim=True) / 0.006).exp()
        votes.addcmul_(weight, vote)
        total += weight
    return votes / total


def _neighbours(maps: Tensor) -> list[Tensor]:
    margin = max(REACH)
    padded = functional.pad(maps, [margin] * 4, "replicate")
    return [
        padded.narrow(2, margin + down, CELLS).narrow(3, margin + across, CELLS)
        for down, across in product(REACH, REACH)
    ]


def _with_truth(taught: Tensor, photo: Photo) -> Tensor:
    if photo.unmasked_outdoors:
        return taught
    if photo.mask_path:
        right = RIGHT_LABELS[torch.from_numpy(photo.mask()).long()].permute(2, 0, 1)
    else:
        right = allowed(TAGS["indoor"])
    within = functional.normalize((taught + 1e-6) * right, p=1, dim=0)
    return torch.lerp(taught, within, MASK_TRUST)
