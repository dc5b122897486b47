"""Fit the tolerant matcher to the bundled network, and write its tuning file."""

import argparse
from pathlib import Path

import numpy as np
import torch

from sketchscape.search.tolerant.tuning import TUNING_FILE, Tuning
from training.matcher import practice
from training.matcher.fit import Matcher, Trial, fit, recall


def save(tuning: Tuning, path: Path) -> None:
    tensors: dict[str, torch.Tensor] = {}
    for name, value in vars(tuning).items():
        if isinstance(value, list):
            tensors |= {f"{name}.{index}": layer for index, layer in enumerate(value)}
        else:
            tensors[name] = value
    np.savez(path, **{name: tensor.detach().numpy() for name, tensor in tensors.items()})


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.matcher", description=__doc__)
    parser.add_argument("data", type=Path, help="holds masked/ and unlabelled/")
    parser.add_argument("--work", type=Path, required=True, help="where `python -m training` ran")
    parser.add_argument("--steps", type=int, default=12_000, help="default: %(default)s")
    parser.add_argument("--out", type=Path, default=TUNING_FILE, help="default: the bundled file")
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    galleries = practice.load_galleries(options.data, options.work, held_out=False)
    held_out = practice.load_galleries(options.data, options.work, held_out=True)
    matcher = Matcher()
    trial = Trial(matcher.tuning(), galleries)
    losses = []
    for loss in fit(
        matcher, trial, practice.exercises(galleries, np.random.default_rng(0)), options.steps
    ):
        losses.append(loss)
        if len(losses) % 500 == 0:
            print(f"step {len(losses)}: loss {np.mean(losses[-500:]):.3f}", flush=True)

    tuning = matcher.tuning()
    save(tuning, options.out)
    print("held out    top 1  top 5 top 20   first pass: top 1 and 20")
    for style, shares in recall(
        tuning, Trial(tuning, held_out), practice.tests(held_out, np.random.default_rng(1))
    ).items():
        print(f"{style:<10}", *(f"{share:6.1%}" for share in shares))


if __name__ == "__main__":
    main()
