"""Go on from a fitted tuning: its two networks, its edges, and the credit for the weak labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from sketchscape.search.tolerant.tuning import Tuning
from sketchscape.sketching.labels import MEMBERSHIP
from training.glyphs import allowed
from training.matcher.descent import descend
from training.matcher.fit import CREDIT_PRICE, MOST_CREDIT, Trial, batch_loss
from training.matcher.practice import Exercise, Gallery
from training.refining.targets import WEAK_LABELS

_IS_FITTED = allowed("".join(WEAK_LABELS)).flatten().bool() & torch.tensor(MEMBERSHIP == 0)
"""(brushes, labels): where a weak label is a look-alike of the brush."""


def fine_tune(
    start: Tuning, galleries: list[Gallery], exercises: Iterator[Exercise], steps: int
) -> Tuning:
    own = in_torch(start)
    held = torch.stack([own.credit, own.credit_if_painted])
    logits = nn.Parameter((held / MOST_CREDIT).logit(0.02))
    fitted = nn.ParameterList([logits, own.kinds, *own.emphasis_layers, *own.extent_layers])
    trial = Trial(own, galleries)

    def tuning() -> Tuning:
        credit, if_painted = torch.where(_IS_FITTED, MOST_CREDIT * logits.sigmoid(), held)
        return replace(own, credit=credit, credit_if_painted=if_painted)

    def loss_at(step: int) -> Tensor:
        current = tuning()
        if step % 100 == 99:
            trial.summarise(current)
        price = CREDIT_PRICE * (MOST_CREDIT * logits.sigmoid()).square().sum()
        return price + batch_loss(current, trial, exercises)

    descend(fitted, [logits], loss_at, steps, rate=0.0012, decay=0)
    return tuning()


def in_torch(tuning: Tuning) -> Tuning:
    """A copy whose layers and `kinds` are parameters."""
    fields: dict[str, Any] = {
        name: [nn.Parameter(torch.tensor(layer)) for layer in value]
        if isinstance(value, list)
        else torch.tensor(value)
        for name, value in vars(tuning).items()
    }
    return replace(Tuning(**fields), kinds=nn.Parameter(fields["kinds"]))
