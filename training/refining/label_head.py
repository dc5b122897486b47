"""Fit the label head, which improves the built-in labels where words are on.

It never sees the network's probabilities. Those are much better on the photos that the network
was trained on than on others, so the head would learn to trust them too far.
"""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchscape.atomic import atomic_write
from sketchscape.grids import PATCHES
from sketchscape.labelling.base import FEATURES
from sketchscape.labelling.words.label_head import Weights, patch_logits
from sketchscape.sketching.labels import LABELS
from training.files import load
from training.refining.examples import Examples

SHARES = {
    **{"siftflow": 45, "msrc": 6, "coco": 6, "hyta": 0.3, "unlabelled": 18, "boxed": 20},
    **{"rock": 1, "sand": 1, "snow": 2, "soil": 1},
}
COMPONENTS = 384
HIDDEN = 96
BLOCKS = 2
STEPS = 2500
BATCH = 16
DROPOUT = 0.2
"""The share of a photo's input channels that is hidden from the head."""
WITHOUT_FEATURES = 0.25
"""The share of photos whose features are hidden, so that the head has a view of its own."""

log = logging.getLogger(__name__)


class Head(nn.Module):
    """The head's parameters. It reads tokens through their partly whitened principal components."""

    def __init__(self, tokens: Tensor) -> None:
        super().__init__()
        self.mean = tokens.mean(0)
        variances, axes = torch.linalg.eigh(tokens.T.cov())
        components = axes[:, -COMPONENTS:] / variances[-COMPONENTS:] ** 0.25
        self.components = components / (tokens @ components).var(0).mean().sqrt()

        def layer(*shape: int, gain: float = 0.6) -> Tensor:
            return gain * torch.randn(shape) / shape[-2] ** 0.5

        offsets = torch.arange(PATCHES)[:, None] - torch.arange(PATCHES)
        self.values = nn.ParameterDict(
            {
                "tokens": layer(COMPONENTS, HIDDEN),
                "scene": layer(COMPONENTS, HIDDEN, gain=0.2),
                "features": layer(FEATURES, HIDDEN),
                "rows": torch.zeros(PATCHES, 1, HIDDEN),
                # Blurs to start with: one block looks up, and the next looks down.
                "down": torch.stack([_blur(offsets + (-1) ** n, 1.5) for n in range(BLOCKS)]),
                "across": torch.stack([_blur(offsets, 1 + 3 * n) for n in range(BLOCKS)]),
                "inner": layer(BLOCKS, 3 * HIDDEN, HIDDEN),
                "outer": layer(BLOCKS, HIDDEN, HIDDEN),
                "labels": layer(HIDDEN, len(LABELS)),
                "labels_bias": torch.zeros(len(LABELS)),
            }
        )

    def centred_weights(self) -> Weights:
        """For tokens from which `mean` has been taken."""
        own = Weights(**self.values)
        return replace(own, tokens=self.components @ own.tokens, scene=self.components @ own.scene)

    def weights(self) -> Weights:
        centred = self.centred_weights()
        return replace(centred, rows=centred.rows - self.mean @ (centred.tokens + centred.scene))


def _blur(offsets: Tensor, deviation: float) -> Tensor:
    return (-0.5 * (offsets / deviation) ** 2).softmax(1)


def fit_label_head(examples: Examples, targets_path: Path) -> Weights:
    torch.manual_seed(0)
    targets = load(targets_path)
    sample = examples.tokens(examples.draw(SHARES, 600).tolist())
    head = Head(sample[:, 1::3, 1::3].flatten(0, 2))
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, STEPS, pct_start=0.1)
    for step, batch in enumerate(examples.draw(SHARES, STEPS * BATCH).view(STEPS, BATCH)):
        rows = batch.tolist()
        tokens = examples.tokens(rows).sub_(head.mean).mul_(_kept(len(head.mean), DROPOUT))
        features = examples.activations(rows).features(examples.layers).permute(0, 2, 3, 1)
        features *= _kept(FEATURES, DROPOUT) * (torch.rand(BATCH, 1, 1, 1) > WITHOUT_FEATURES)
        target = functional.avg_pool2d(targets[batch].float(), 2).permute(0, 2, 3, 1)
        with torch.autocast("cpu", torch.bfloat16):
            logits = patch_logits(head.centred_weights(), tokens.flatten(1, 2), features, torch)
        loss = -(target * logits.float().log_softmax(-1)).sum(-1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            log.info("label head, step %d: loss %.3f", step, loss.item())
    return head.weights()


def _kept(channels: int, dropout: float) -> Tensor:
    """Dropout that hides the same channels all over a photo."""
    return functional.dropout(torch.ones(BATCH, 1, 1, channels), dropout)


def save(weights: Weights, out: Path) -> None:
    with atomic_write(out) as file:
        np.savez(file, **{name: one.detach().half().numpy() for name, one in vars(weights).items()})
