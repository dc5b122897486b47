"""Fit the weak labels' rows of the network's last layers again. All else stays as it is."""

import logging
from pathlib import Path

import torch
from torch import Tensor

from sketchscape.grids import PATCHES
from training.files import load
from training.glyphs import codes
from training.refining.activations import SIDE, Layers, enlarge
from training.refining.examples import Examples
from training.refining.targets import WEAK_LABELS

SHARES = {
    **{"siftflow": 25, "msrc": 4, "coco": 2, "hyta": 0, "unlabelled": 55, "boxed": 6},
    **{"rock": 2, "sand": 2, "snow": 2, "soil": 2},
}
PHOTOS = 8000
"""Drawn by SHARES. Each gives CELLS_EACH cells."""
CELLS_EACH = 64
STEPS = 3000
BATCH = 2048

log = logging.getLogger(__name__)


def fit_last_layers(examples: Examples, targets_path: Path) -> Layers:
    torch.manual_seed(0)
    inputs, targets = _sample_cells(examples, load(targets_path))
    return _fit(examples.layers, inputs, targets)


def _sample_cells(examples: Examples, targets: Tensor) -> list[Tensor]:
    """What both layers read in random cells, and those cells' targets."""
    # (patches, cells): enlarging is linear, so it can be done for the sampled cells alone.
    shares = enlarge(torch.eye(PATCHES**2).view(1, -1, PATCHES, PATCHES))[0].flatten(1)
    samples = []
    for rows in examples.draw(SHARES, PHOTOS).split(16):
        seen, cells = examples.activations(rows.tolist()), torch.randperm(SIDE**2)[:CELLS_EACH]
        coarse = seen.coarse.flatten(2) @ shares[:, cells]
        fine, target = (maps.flatten(2)[..., cells] for maps in (seen.fine, targets[rows]))
        samples.append(torch.cat([coarse, fine, target.float()], 1).mT.flatten(0, 1))
    return list(torch.cat(samples).tensor_split([-targets.shape[1]], 1))


def _fit(layers: Layers, inputs: Tensor, targets: Tensor) -> Layers:
    weak = codes("".join(WEAK_LABELS))
    coarse, fine = (layers[f"{name}.weight"] for name in ("labels16", "labels4"))
    logits = inputs @ torch.cat([coarse, fine], 1).flatten(1).T
    logits += layers["labels16.bias"] + layers["labels4.bias"]
    mean, spread = inputs.mean(0), inputs.std(0) + 0.01

    change = torch.nn.Linear(inputs.shape[1], len(weak))
    for values in change.parameters():
        torch.nn.init.zeros_(values)
    optimiser = torch.optim.AdamW(change.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, STEPS, pct_start=0.1)
    for step, batch in enumerate(torch.randint(len(inputs), (STEPS, BATCH))):
        changes = change((inputs[batch] - mean) / spread)
        changed = logits[batch].index_add(1, torch.tensor(weak), changes)
        loss = -(targets[batch] * changed.log_softmax(1)).sum(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 1000 == 0:
            log.info("last layers, step %d: loss %.3f", step, loss.item())

    fitted = {name: values.clone() for name, values in layers.items()}
    weight = change.weight.detach() / spread
    on_coarse, on_fine = weight[..., None, None].tensor_split([coarse.shape[1]], 1)
    fitted["labels16.weight"][weak] += on_coarse
    fitted["labels4.weight"][weak] += on_fine
    fitted["labels4.bias"][weak] += change.bias.detach() - weight @ mean
    return fitted
