"""The teacher's head: labels from DINOv2's tokens, learned from masks, tags and named clusters."""

import logging
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchscape.evaluation.masks import MASK_CLASSES
from sketchscape.grids import stretch
from sketchscape.sketching.labels import LABELS
from training import clusters
from training.colours import as_photos, normalise
from training.files import batches, load, new_array
from training.glyphs import allowed_table, codes
from training.photos import Photo
from training.teacher import SIDE

SPLIT = 3
"""The head labels 3x3 parts of each patch, since a token knows where its edges run."""
TAGS = {
    "indoor": "?ez",
    "snow": "nucwmrtbev",
    "sand": "aucmrotgbevz",
    "rock": "rucwmaotge",
    "soil": "oucrtgpbev",
}
"""The labels that can be right somewhere in a tagged photo, likeliest first."""
WEIGHTS = {"unlabelled": 0.5, "coco": 2.0} | dict.fromkeys(TAGS, 0.3)
"""How much a source's patches count, where it is not 1."""
STEPS = 2500
BATCH = 1024

log = logging.getLogger(__name__)


class Head(nn.Module):
    """A patch's token, its photo's token and its colours to (..., 3 * 3, labels) logits."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.patch = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 512))
        self.photo = nn.Sequential(nn.Dropout(0.5), nn.Linear(width, 16), nn.Linear(16, 512))
        self.colours = nn.Linear(3 * SPLIT**2, 512)
        self.out = nn.Sequential(nn.GELU(), nn.Linear(512, SPLIT**2 * len(LABELS)))

    def forward(self, patch: Tensor, photo: Tensor, colours: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self.patch(patch.float()) + self.photo(photo.float()) + self.colours(colours)
            logits: Tensor = self.out(hidden)
        return torch.unflatten(logits.float(), -1, (SPLIT**2, len(LABELS)))


def cache_logits(photos: list[Photo], pixels_path: Path, tokens_path: Path, out: Path) -> None:
    """Fit the head, and store its float16 (photos, labels, 60, 60) logits."""
    torch.manual_seed(0)
    pixels, tokens = load(pixels_path), load(tokens_path)
    colours = torch.cat([_part_colours(pixels[batch]) for batch in batches(len(photos), 32)])
    head = _fit(photos, tokens, colours).eval()
    shape = (len(photos), len(LABELS), SIDE * SPLIT, SIDE * SPLIT)
    with new_array(out, shape, np.float16) as logits, torch.inference_mode():
        for batch in batches(len(photos), 8):
            parts = head(tokens[batch, 1:], tokens[batch, :1], colours[batch])
            maps = parts.permute(0, 3, 2, 1).flatten(1, 2).unflatten(2, (SIDE, SIDE))
            logits[batch] = functional.pixel_shuffle(maps, SPLIT).half()


def _by_patch(maps: Tensor) -> Tensor:
    """Regroup (n, channels, 60, 60) as (n, 20 * 20, channels * 3 * 3)."""
    return functional.pixel_unshuffle(maps, SPLIT).flatten(2).mT


def _part_colours(pixels: Tensor) -> Tensor:
    photos = normalise(as_photos(pixels))
    return _by_patch(functional.interpolate(photos, SIDE * SPLIT, mode="bilinear", antialias=True))


def _evidence(photos: list[Photo], tokens: Tensor) -> tuple[list[str], Tensor]:
    """Sets of labels, and the (photos, 20 * 20, 3 * 3) number of the set that holds each part's."""
    names = clusters.read_names()
    sets = [*(kind.right for kind in MASK_CLASSES), *TAGS.values(), *names]
    named = torch.tensor(
        [len(sets) - len(names) + n if name else 0 for n, name in enumerate(names)]
    )
    nearest = clusters.assign(tokens)
    numbers = named[nearest].where(nearest >= 0, 0)[..., None].repeat(1, 1, SPLIT**2)
    for number, photo in enumerate(photos):
        if photo.source in TAGS:
            vague = (numbers[number] == 0) | (photo.source == "indoor")
            numbers[number, vague] = sets.index(TAGS[photo.source])
        elif photo.held_out:
            numbers[number] = 0
        elif photo.mask_path:
            mask = torch.from_numpy(stretch(photo.mask(), SIDE * SPLIT))
            numbers[number] = _by_patch(mask[None, None])[0]
    return sets, numbers


def _fit(photos: list[Photo], tokens: Tensor, colours: Tensor) -> Head:
    sets, numbers = _evidence(photos, tokens)
    right = allowed_table(sets)
    likeliest = torch.tensor([codes(glyphs or "?")[0] for glyphs in sets])
    # Any label of a set will do, but a pull towards its first settles what nothing else does.
    pull = torch.tensor([0.3 * bool(glyphs) for glyphs in sets])
    pull[: len(MASK_CLASSES) + len(TAGS)] *= 0.1
    pull[[sets.index(TAGS[tag]) for tag in TAGS if tag != "indoor"]] = 0

    known = (numbers > 0).any(-1)
    weights = torch.tensor([WEIGHTS.get(photo.source, 1.0) for photo in photos])
    draws = (known * weights[:, None]).flatten().multinomial(STEPS * BATCH, replacement=True)

    head = Head(tokens.shape[-1])
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, STEPS, pct_start=0.1)
    for step, batch in enumerate(draws.view(STEPS, BATCH)):
        photo, patch = batch // SIDE**2, batch % SIDE**2
        logits = head(tokens[photo, 1 + patch], tokens[photo, 0], colours[photo, patch])
        truth, scores = numbers[photo, patch], logits.softmax(-1) + 1e-8
        in_set = (scores * right[truth]).sum(-1).log()
        first = scores.gather(-1, likeliest[truth][..., None])[..., 0].log()
        loss = -(in_set + pull[truth] * first).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            log.info("head step %d: loss %.3f", step, loss.item())
    return head
