"""What each patch should be: the network's view, amended by the words model, masks and boxes."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sketchscape.labelling import words
from sketchscape.sketching.labels import LABELS
from training.files import batches, new_array
from training.glyphs import RIGHT_LABELS, allowed, codes
from training.photos import Photo
from training.refining.activations import SIDE, enlarge
from training.refining.examples import Box, Examples


class WeakLabel(NamedTuple):
    """A label that few masks show, and how the words model is asked about it."""

    phrases: str
    weight: float
    """Of the words model's log odds, beside the network's own."""
    threshold: float
    """The sum of the two at which half of MOST_MOVED goes to the label."""


WEAK_LABELS = {
    "o": WeakLabel(
        "soil, bare earth, dirt, mud, a ploughed field, a dirt road, dirt track, dry brown ground,"
        " red earth, cracked dry mud, barren ground, barren plain, gravel, volcanic soil,"
        " bare field, hiking trail",
        weight=2.0,
        threshold=-5.2,
    ),
    "d": WeakLabel(
        "autumn leaves, autumn trees, fall foliage, fallen leaves, dead leaves,"
        " orange and red autumn forest, dry brown bracken",
        weight=0.5,
        threshold=-2.5,
    ),
}
OTHER_PHRASES = (
    "grass, green field, meadow, a wheat field, flowers, moss, dry grass, trees, green forest,"
    " pine trees, bushes, green leaves, bare branches, tree trunk, sand, beach, sand dunes, rock,"
    " cliff, stones, boulders, canyon, mountain, hills, snow, ice, asphalt road, pavement, water,"
    " sea, river, lake, sky, clouds, sunset, building, wall, wood, person, animal, vehicle, floor"
)
SHARPNESS = 100
"""Turns cosines between embeddings into logits."""
MOST_MOVED = 0.7
"""The rest stays with the label that was there, so that a sketch with that one still matches."""
BOXED_WORDS = {
    "e": "person",
    "v": "bicycle car motorcycle airplane bus train truck boat",
    "z": "bird cat dog horse sheep cow elephant bear zebra giraffe",
}


def cache_targets(examples: Examples, out: Path) -> None:
    """Store float16 (photos, labels, 32, 32) probabilities, with none moved to shadow."""
    count = len(examples.photos)
    with new_array(out, (count, len(LABELS), SIDE, SIDE), np.float16) as targets:
        for batch in batches(count, 32):
            rows = range(count)[batch]
            logits = examples.activations(rows).logits(examples.layers)
            for row, target in zip(
                rows, with_weak_labels(logits, examples.regions(rows)), strict=True
            ):
                photo = examples.photos[row]
                if photo.mask_path:
                    targets[row] = with_mask(target, photo)
                elif photo.source == "boxed":
                    targets[row] = with_boxes(target, examples.boxes[photo.path.stem])
                else:
                    targets[row] = target


def words_odds(regions: Tensor, glyph: str) -> Tensor:
    """From (photos, 8, 8, 768) to the (photos, 1, 32, 32) zero-shot log odds of a weak label."""
    rivals = [OTHER_PHRASES, *(one.phrases for key, one in WEAK_LABELS.items() if key != glyph)]

    def score(phrases: str) -> Tensor:
        vectors = torch.tensor(np.stack([words.embed_phrase(one) for one in phrases.split(", ")]))
        return (SHARPNESS * functional.normalize(regions, dim=-1) @ vectors.T).logsumexp(-1)

    return enlarge((score(WEAK_LABELS[glyph].phrases) - score(", ".join(rivals)))[:, None])


def with_weak_labels(logits: Tensor, regions: Tensor) -> Tensor:
    """The network's probabilities, with more for each weak label where the two models see it."""
    probabilities = logits.softmax(1)
    for glyph, (_, weight, threshold) in WEAK_LABELS.items():
        own = probabilities[:, codes(glyph)].logit(1e-7)
        moved = MOST_MOVED * torch.sigmoid(own + weight * words_odds(regions, glyph) - threshold)
        probabilities = probabilities.lerp(allowed(glyph), moved)
    return probabilities


def _restricted(probabilities: Tensor, right: Tensor) -> Tensor:
    return functional.normalize((probabilities + 1e-6) * right, p=1, dim=0)


def with_mask(probabilities: Tensor, photo: Photo) -> Tensor:
    mask = torch.from_numpy(photo.mask()[::2, ::2]).long()
    return _restricted(probabilities, RIGHT_LABELS[mask].permute(2, 0, 1))


def with_boxes(probabilities: Tensor, boxes: list[Box]) -> Tensor:
    """A thing surely fills the middle of its box and seldom a corner. Smaller ones lie on top."""
    places = (torch.arange(SIDE) + 0.25) / SIDE
    possible = (1 - allowed("".join(BOXED_WORDS))).repeat(1, SIDE, SIDE)
    things = []
    for word, x, y, width, height in sorted(boxes, key=lambda box: -box[3] * box[4]):
        glyph = next((key for key, names in BOXED_WORDS.items() if word in names.split()), "?")
        down, across = 2 * (places[:, None] - y) / height, 2 * (places - x) / width
        inside = torch.maximum(down.abs(), across.abs()) < 1
        possible[codes(glyph)[0], inside] = 1
        things.append((glyph, 0.9 * inside * torch.exp(-1.5 * (down**2 + across**2) ** 2)))
    target = _restricted(probabilities, possible)
    for glyph, share in things:
        # A table's or a bench's box holds much else, so it counts for less.
        target = target.lerp(allowed(glyph), share * (0.5 if glyph == "?" else 1))
    return target
