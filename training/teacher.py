"""DINOv2-small's view of every photo, computed once."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import Dinov2Model

from sketchscape.labelling.base import FEATURES
from training.colours import as_photos, normalise
from training.files import batches, load, new_array

TEACHER = "facebook/dinov2-small"
SIDE = 20
"""Patches along each side of a photo."""
PATCH_PIXELS = 14
WIDTH = 384
LAYERS = (12, 9)
"""The last layer knows what a thing is. An earlier one keeps more of its texture."""


@torch.inference_mode()
def cache_tokens(pixels_path: Path, out: Path) -> None:
    """Store float16 (photos, 1 + 20 * 20, 768) tokens: the whole photo's, then each patch's."""
    pixels = load(pixels_path)
    model = Dinov2Model.from_pretrained(TEACHER, dtype=torch.bfloat16)
    with new_array(out, (len(pixels), 1 + SIDE**2, len(LAYERS) * WIDTH), np.float16) as tokens:
        for batch in batches(len(pixels), 4):
            photos = normalise(as_photos(pixels[batch]))
            photos = functional.interpolate(photos, SIDE * PATCH_PIXELS, mode="bicubic")
            states = model(photos.bfloat16(), output_hidden_states=True).hidden_states
            tokens[batch] = torch.cat([model.layernorm(states[n]) for n in LAYERS], -1).half()


def patches(tokens: Tensor) -> Tensor:
    """The last layer's (..., 20 * 20, 384) patch features."""
    return tokens[..., 1:, :WIDTH]


def cache_features(tokens_path: Path, out: Path) -> None:
    """Store float16 (photos, 64, 20, 20) principal components, with a mean square of 1."""
    tokens = load(tokens_path)
    sample = patches(tokens[::4, ::7]).flatten(0, 1).float()
    mean = sample.mean(0)
    variances, axes = torch.linalg.eigh(sample.T.cov())
    projection = axes[:, -FEATURES:].flip(1) / variances[-FEATURES:].mean().sqrt()
    with new_array(out, (len(tokens), FEATURES, SIDE, SIDE), np.float16) as features:
        for batch in batches(len(tokens), 32):
            reduced = (patches(tokens[batch]) - mean) @ projection
            features[batch] = reduced.mT.unflatten(2, (SIDE, SIDE))
