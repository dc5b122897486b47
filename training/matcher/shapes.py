"""Fit the network that compares shapes, on top of the bundled tuning. Run it again to resume."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageEnhance, ImageOps
from torch import Tensor, nn

from sketchscape import Sketch
from sketchscape.atomic import atomic_write
from sketchscape.evaluation.masks import as_label_map
from sketchscape.grids import CELLS, PIXELS, Bytes
from sketchscape.pictures import Picture, open_picture
from sketchscape.search.tolerant.emphasis import Emphasis
from sketchscape.search.tolerant.evidence import Evidence
from sketchscape.search.tolerant.shapes import Shapes, corrections
from sketchscape.search.tolerant.tuning import (
    SHAPE_TUNING_FILE,
    ShapeTuning,
    bundled_tuning,
    tuning_id,
)
from sketchscape.sketching.simulate import STYLES
from training.matcher import practice
from training.matcher.descent import descend, print_recall, random_rivals, save, surprise
from training.matcher.fine_tuning import in_torch
from training.matcher.fit import Outcome, Trial
from training.matcher.practice import Exercise, Gallery
from training.photos import Photo, find_photos

ROUNDS = 12
SKETCHES_A_ROUND = 16_000
STEPS = 30_000
BATCH = 24
HIDDEN = 64
DEPTH = 2
PRACTICE_STYLES = [*STYLES, *3 * ["memory", "strokes"], *5 * ["boxes"]]
STRATA = torch.tensor([*range(9), 10, 13, 17, 24, 34, 51, 81, 128])
"""Bounds on places by full cost, among the best of the first pass."""
EASY_LEAD, EASY_KEPT = 6, 0.2
"""A goal that leads by so many nats teaches little, so only a share of those is kept."""
DRIFT_PRICE = 0.003
"""Keeps the corrections about 0, since the ranking alone would not mind a shift in all of them."""

Contests = dict[int, tuple[Tensor, Tensor]]
"""By the number of labels, (sketches, photos) costs and (sketches, labels, photos, cues) cues."""


class Corrector(nn.Module):
    def __init__(self, cues: int) -> None:
        super().__init__()

        def layer(*shape: int) -> Tensor:
            return 0.6 * torch.randn(shape) / shape[-2] ** 0.5

        blocks = {name: layer(DEPTH, HIDDEN, HIDDEN) for name in ("own", "shared", "outer")}
        ends = {"first": layer(cues, HIDDEN), "last": 0.003 * torch.randn(HIDDEN)}
        self.values = nn.ParameterDict(blocks | ends)
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        """Scales the costs in the loss, so that the corrections need not."""


def varied(photo: Photo, random: np.random.Generator) -> tuple[Picture, Bytes]:
    """A cropped, softened and perhaps mirrored photo, with its mask, so that none is memorised."""
    size = random.uniform(0.7, 1, 2)
    corner = random.uniform(0, 1 - size)
    is_mirrored, side = random.random() < 0.5, int(random.integers(90, PIXELS))

    def cropped(image: Image.Image, side: int, method: Image.Resampling) -> Image.Image:
        left, top, right, bottom = np.append(corner, corner + size) * np.tile(image.size, 2)
        part = image.resize((side, side), method, (left, top, right, bottom))
        return ImageOps.mirror(part) if is_mirrored else part

    assert photo.mask_path
    with Image.open(photo.mask_path) as mask:
        truth = as_label_map(np.asarray(cropped(mask, CELLS, Image.Resampling.NEAREST)))
    image = cropped(open_picture(photo.path).image, side, Image.Resampling.BILINEAR)
    return Picture(ImageEnhance.Color(image).enhance(random.uniform(0.3, 1.4)), side, side), truth


def searches(
    galleries: list[Gallery], asked: Iterable[Exercise]
) -> Iterator[tuple[Exercise, Outcome]]:
    tuning = in_torch(bundled_tuning())
    trial = Trial(tuning, galleries)
    for exercise in asked:
        uncoloured = replace(exercise, sketch=Sketch(exercise.sketch.labels))
        with torch.inference_mode():
            outcome = trial.search(tuning, uncoloured, torch.arange(STRATA[-1]))
        yield exercise, outcome


def cues_of(outcome: Outcome, photos: Tensor) -> Tensor:
    credit, edges, omissions = outcome.evidence
    evidence = Evidence(credit[:, photos].numpy(), edges[photos].numpy(), omissions[photos].numpy())
    shapes = Shapes(Emphasis(*(weights.numpy() for weights in outcome.emphasis)))
    return torch.from_numpy(shapes.cues(evidence, outcome.placements[photos].numpy()))


def play_round(photos: list[Photo], landscapes: Gallery, seed: int) -> Contests:
    """Search new variations of the photos, and keep each goal with a sample of its rivals."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    pictures, truths = zip(*(varied(photo, random) for photo in photos), strict=True)
    galleries = [replace(practice.labelled(pictures), truths=dict(enumerate(truths))), landscapes]
    asked = islice(practice.exercises(galleries, PRACTICE_STYLES, random), SKETCHES_A_ROUND)
    kept = defaultdict(list)
    for exercise, outcome in searches(galleries, asked):
        rough, full = outcome.rough, outcome.full
        # A goal that was worse than all of its rivals would teach that the worst photo is right.
        is_lost = (rough < rough[exercise.goal]).sum() >= len(full)
        is_easy = full[1:].min() - full[0] > EASY_LEAD and random.random() > EASY_KEPT
        if not (is_lost or is_easy):
            order = torch.cat([torch.tensor([0]), 1 + full[1:].argsort()])
            chosen = order[random_rivals(STRATA)]
            cues = cues_of(outcome, chosen).bfloat16()
            kept[len(cues)].append((full[chosen], cues))
    return {
        labels: (torch.stack([one[0] for one in own]), torch.stack([one[1] for one in own]))
        for labels, own in kept.items()
    }


def fit_shapes(rounds: list[Contests], steps: int) -> ShapeTuning:
    torch.manual_seed(0)
    groups = [group for contests in rounds for group in contests.values()]
    order = torch.tensor([float(len(costs)) for costs, _ in groups]).multinomial(steps, True)
    model = Corrector(groups[0][1].shape[-1])

    def loss_at(step: int) -> Tensor:
        costs, cues = groups[order[step]]
        rows = torch.randint(len(costs), (BATCH,))
        with torch.autocast("cpu", torch.bfloat16):
            by_label = corrections(ShapeTuning(**model.values), cues[rows].swapaxes(0, 1), torch)
        corrected = by_label.float().sum(0)
        drift = DRIFT_PRICE * corrected.mean(-1).square()
        return (surprise(model.sharpness * (costs[rows] + corrected), STRATA) + drift).mean()

    descend(model, [model.sharpness], loss_at, steps, rate=0.002, decay=0.1)
    return ShapeTuning(**model.values)


@torch.no_grad()
def ranks(tuning: ShapeTuning, galleries: list[Gallery]) -> Iterator[tuple[str, int, int]]:
    for test, outcome in searches(galleries, practice.tests(galleries, np.random.default_rng(1))):
        rough, plain = outcome.rough, outcome.full
        cues = cues_of(outcome, torch.arange(len(plain)))
        corrected = plain + corrections(tuning, cues, torch).sum(0)
        for name, costs in ((test.style, plain), (f"{test.style}, shapes", corrected)):
            yield name, int((costs < costs[0]).sum()), int((rough < rough[test.goal]).sum())


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.matcher.shapes", description=__doc__)
    parser.add_argument("data", type=Path, help="holds masked/ and unlabelled/")
    parser.add_argument("--work", type=Path, required=True, help="keeps the rounds, in 3 GB")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="default: %(default)s")
    parser.add_argument("--steps", type=int, default=STEPS, help="default: %(default)s")
    parser.add_argument("--out", type=Path, default=SHAPE_TUNING_FILE, help="default: bundled")
    options = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    options.work.mkdir(parents=True, exist_ok=True)
    # A round holds the costs of one tuning, so another tuning must not resume from it.
    paths = [options.work / f"shapes-{tuning_id()}-{number}.pt" for number in range(options.rounds)]
    if not all(path.exists() for path in paths):
        masked = find_photos(options.data, ["masked"])
        photos = [photo for photo in masked if not practice.is_held_out(photo)]
        _, landscapes = practice.load_galleries(options.data, None, held_out=False)
        for seed, path in enumerate(paths):
            if not path.exists():
                print(f"making {path}", flush=True)
                with atomic_write(path) as file:
                    torch.save(play_round(photos, landscapes, seed), file)
    tuning = fit_shapes([torch.load(path) for path in paths], options.steps)
    save(vars(tuning), options.out)
    print_recall(ranks(tuning, practice.load_galleries(options.data, None, held_out=True)))


if __name__ == "__main__":
    main()
