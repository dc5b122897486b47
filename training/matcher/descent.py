"""What the fits for labels and for words have in common."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sketchscape.search.tolerant.alignment import SHIFTS, ZOOMS

STRATA = torch.cat([torch.arange(16), torch.logspace(4, 10, 25, base=2).long()])
"""Bounds on places in the first pass. One photo from each stratum stands for all of it."""
_QUICK_RATE = 0.02
_REPORT_EVERY = 500


def random_layers(inputs: int, hidden: int, outputs: int, loudness: float) -> nn.ParameterList:
    shapes = (inputs, hidden), (hidden, hidden), (hidden, outputs)
    scales = inputs**-0.5, hidden**-0.5, loudness
    return nn.ParameterList(
        torch.randn(shape) * scale for shape, scale in zip(shapes, scales, strict=True)
    )


def placement_costs(zoom: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """Minus the log of how likely each placement is, given the usual slip of each kind."""
    shifts = torch.tensor(SHIFTS)
    zooms, downs, acrosses = torch.meshgrid(
        torch.tensor(ZOOMS).log(), shifts, shifts, indexing="ij"
    )
    distances = (zooms / zoom) ** 2 + (downs / rows) ** 2 + (acrosses / columns) ** 2
    # Heavy tails, since a sketch is now and then far off.
    return -(-3 * torch.log1p(distances.flatten() / 4)).log_softmax(0)


def random_rivals(strata: Tensor = STRATA) -> Tensor:
    """One place from each stratum. The first is the goal's."""
    return strata[:-1] + (torch.rand(len(strata) - 1) * strata.diff()).long()


def surprise(costs: Tensor, strata: Tensor = STRATA) -> Tensor:
    """From the costs of `random_rivals`, minus the log of the goal's share of all the odds."""
    return costs[..., 0] + (strata.diff().log() - costs).logsumexp(-1)


def descend(
    model: nn.Module,
    quick: Sequence[nn.Parameter],
    loss_at: Callable[[int], Tensor],
    steps: int,
    rate: float,
    decay: float,
) -> None:
    """Minimise each step's loss. The `quick` parameters learn faster, and do not decay."""
    others = [one for one in model.parameters() if all(one is not other for other in quick)]
    groups = [{"params": quick}, {"params": others, "weight_decay": decay}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    rates = [_QUICK_RATE, rate]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, steps, pct_start=0.1)
    losses = []
    for step in range(steps):
        loss = loss_at(step)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % _REPORT_EVERY == 0:
            print(f"step {len(losses)}: loss {np.mean(losses[-_REPORT_EVERY:]):.3f}", flush=True)


def save(fields: Mapping[str, Tensor | list[Tensor]], path: Path) -> None:
    """A network's layers are stored as NAME.0, NAME.1 and so on."""
    tensors: dict[str, Tensor] = {}
    for name, value in fields.items():
        if isinstance(value, list):
            tensors |= {f"{name}.{index}": layer for index, layer in enumerate(value)}
        else:
            tensors[name] = value
    np.savez(path, **{name: tensor.detach().numpy() for name, tensor in tensors.items()})


def print_recall(ranks: Iterable[tuple[str, int, int]]) -> None:
    """Take each test's style, and how many photos beat its goal in full and in the first pass."""
    hits = defaultdict(list)
    for style, rank, rough_rank in ranks:
        hits[style].append((rank < 1, rank < 5, rank < 20, rough_rank < 1, rough_rank < 20))
    print(f"{'held out':<18}  top 1  top 5 top 20   first pass: top 1 and 20")
    for style, rows in sorted(hits.items()):
        print(f"{style:<18}", *(f"{share:6.1%}" for share in np.mean(rows, axis=0)))
