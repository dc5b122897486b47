"""Gradient descent on the matcher's own code, so that each sketch picks out its photo."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from sketchscape.grids import BLOCKS, PATCHES
from sketchscape.search.tolerant import evidence
from sketchscape.search.tolerant.alignment import SHIFTS, ZOOMS, Alignment
from sketchscape.search.tolerant.emphasis import (
    colour_emphasis,
    emphasis,
    gaussian_blur,
    surroundings,
)
from sketchscape.search.tolerant.extents import GAPS
from sketchscape.search.tolerant.tuning import Tuning
from sketchscape.sketching.colours import NAMED_COLOURS
from sketchscape.sketching.labels import BUILT_IN, LABELS, MEMBERSHIP
from training.matcher.practice import Exercise, Gallery

HIDDEN = 64
KINDS = 6
EXTENT_CUES = 11
BATCH = 12
STRATA = torch.cat([torch.arange(16), torch.logspace(4, 10, 25, base=2).long()])
"""Bounds on places in the first pass. One photo from each stratum stands for all of it."""
MOST_CREDIT = 0.8
"""For a look-alike, so that the label that was painted always counts for more."""
CREDIT_PRICE = 0.004
"""Keeps labels that seldom meet from becoming look-alikes. Colours, in few sketches, pay more."""


def _layers(inputs: int, outputs: int, loudness: float) -> nn.ParameterList:
    shapes = (inputs, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, outputs)
    scales = inputs**-0.5, HIDDEN**-0.5, loudness
    return nn.ParameterList(
        torch.randn(shape) * scale for shape, scale in zip(shapes, scales, strict=True)
    )


class Matcher(nn.Module):
    """Unconstrained parameters, from which a Tuning follows."""

    def __init__(self) -> None:
        super().__init__()
        cues = surroundings(np.ones((1, PATCHES**2), np.float32)).shape[-1]
        self.members = torch.tensor(MEMBERSHIP).bool()
        self.credits = nn.Parameter(torch.full((2, *MEMBERSHIP.shape), -3.0))
        self.salience = nn.Parameter(torch.zeros(len(LABELS)))
        self.kinds = nn.Parameter(0.3 * torch.randn(KINDS, len(LABELS)))
        self.colour_credit = nn.Parameter(torch.full((len(NAMED_COLOURS),) * 2, -3.0))
        # The logs of the single numbers, which `tuning` names.
        self.logs = nn.Parameter(torch.tensor([0.005, 1.0, 0.1, 0.9, 0.8, 2.0]).log())
        self.emphasis_layers = _layers(cues, 4, 0.05)
        self.extent_layers = _layers(EXTENT_CUES, 2 * GAPS, 0.15)

    def tuning(self) -> Tuning:
        floor, coarse, zoom, rows, columns, colour = self.logs.exp()
        shifts = torch.tensor(SHIFTS)
        zooms, downs, acrosses = torch.meshgrid(
            torch.tensor(ZOOMS).log(), shifts, shifts, indexing="ij"
        )
        distances = (zooms / zoom) ** 2 + (downs / rows) ** 2 + (acrosses / columns) ** 2
        # Heavy tails, since a sketch is now and then far off.
        placements = -3 * torch.log1p(distances.flatten() / 4)
        credit, credit_if_painted = torch.where(
            self.members, 1, MOST_CREDIT * self.credits.sigmoid()
        )
        return Tuning(
            credit=credit,
            credit_if_painted=credit_if_painted,
            salience=self.salience.exp(),
            kinds=self.kinds,
            floor=floor,
            coarse_blur=gaussian_blur(coarse, BLOCKS, torch),
            emphasis_layers=list(self.emphasis_layers),
            extent_layers=list(self.extent_layers),
            placement_cost=-placements.log_softmax(0),
            colour_credit=(MOST_CREDIT * self.colour_credit.sigmoid()).fill_diagonal_(1),
            colour_weight=colour,
        )


class Trial:
    """The two passes of a search, in torch."""

    def __init__(self, tuning: Tuning, galleries: list[Gallery]) -> None:
        self.probabilities = [torch.tensor(gallery.probabilities) for gallery in galleries]
        self.colour_maps = [torch.tensor(gallery.colour_maps).float() for gallery in galleries]
        self.summarise(tuning)

    @torch.no_grad()
    def summarise(self, tuning: Tuning) -> None:
        self.absences = [
            evidence.coarse_absence(tuning, evidence.credit_for(tuning.credit, photos), torch)
            .transpose(0, 1)
            .contiguous()
            for photos in self.probabilities
        ]
        self.colour_absences = [
            evidence.colour_absence(tuning, maps, torch) for maps in self.colour_maps
        ]

    def costs(self, tuning: Tuning, exercise: Exercise, rivals: Tensor) -> tuple[Tensor, Tensor]:
        """The first pass's cost of every photo, and the full costs of the goal and its rivals."""
        gallery, regions = exercise.gallery, exercise.sketch.label_regions()
        codes = [label.code for label in regions]
        weights = emphasis(tuning, regions, torch)
        rough: Tensor = sum(
            self.absences[gallery][code] @ row
            for code, row in zip(codes, weights.on_coarse_absence, strict=True)
        )
        if colours := exercise.sketch.colour_regions():
            named, on_colours = (
                [colour.code for colour in colours],
                colour_emphasis(tuning, colours, torch),
            )
            rough = rough + (self.colour_absences[gallery][:, named] * on_colours.detach()).sum(
                (1, 2)
            )
        order = rough.detach().clone()
        order[exercise.goal] = -torch.inf
        chosen = order.argsort()[rivals]
        probabilities = self.probabilities[gallery][chosen]
        painted = [BUILT_IN.named(brush.name) for brush in regions]
        labels = torch.stack(
            [evidence.label_weights(tuning, one, painted, torch) for one in painted]
        )
        credit = evidence.credit_for(labels, probabilities).swapaxes(0, 1)
        model = evidence.EvidenceModel(tuning, labels, weights.shares, torch)
        seen = model.evidence(probabilities, credit)
        full = Alignment(tuning, weights, torch).cost(seen)
        if colours:
            absences = evidence.colour_absence(tuning, self.colour_maps[gallery][chosen], torch)
            full = full + (absences[:, named] * on_colours).sum((1, 2))
        return rough, full


def fit(
    matcher: Matcher, trial: Trial, exercises: Iterator[Exercise], steps: int
) -> Iterator[float]:
    """Yield each step's loss."""
    quick = [matcher.credits, matcher.salience, matcher.colour_credit, matcher.logs]
    layers = [matcher.kinds, *matcher.emphasis_layers, *matcher.extent_layers]
    groups = [
        {"params": quick},
        {"params": layers, "weight_decay": 0.02},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [0.02, 0.006], steps, pct_start=0.1)
    for step in range(steps):
        tuning = matcher.tuning()
        if step % 100 == 99:
            trial.summarise(tuning)
        credits = torch.stack([tuning.credit, tuning.credit_if_painted])[:, ~matcher.members]
        colour_credits = tuning.colour_credit.triu(1) + tuning.colour_credit.tril(-1)
        loss = BATCH * CREDIT_PRICE * (credits.square().sum() + 20 * colour_credits.square().sum())
        for exercise in islice(exercises, BATCH):
            sizes = STRATA.diff()
            rough, full = trial.costs(
                tuning, exercise, STRATA[:-1] + (torch.rand(len(sizes)) * sizes).long()
            )
            loss += 0.5 * (rough[exercise.goal] + (-rough).logsumexp(0))
            loss += full[0] + (sizes.log() - full).logsumexp(0)
        optimiser.zero_grad()
        (loss / BATCH).backward()
        nn.utils.clip_grad_norm_(matcher.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        yield loss.item() / BATCH


@torch.no_grad()
def recall(tuning: Tuning, trial: Trial, tests: Iterable[Exercise]) -> dict[str, tuple[float, ...]]:
    """For each style, top 1, 5 and 20, then the first pass's top 1 and 20."""
    hits = defaultdict(list)
    for test in tests:
        rough, full = trial.costs(tuning, test, torch.arange(300))
        rank, rough_rank = int((full < full[0]).sum()), int((rough < rough[test.goal]).sum())
        hits[test.style].append((rank < 1, rank < 5, rank < 20, rough_rank < 1, rough_rank < 20))
    return {style: tuple(np.mean(rows, axis=0)) for style, rows in hits.items()}
