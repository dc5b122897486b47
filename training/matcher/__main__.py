"""Fit the tolerant matcher to the bundled network, and write its tuning file."""

import argparse
from pathlib import Path

import numpy as np
import torch

from sketchscape.search.tolerant.tuning import TUNING_FILE
from training.matcher import practice
from training.matcher.descent import print_recall, save
from training.matcher.fit import Matcher, Trial, fit, ranks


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
    fit(matcher, trial, practice.exercises(galleries, np.random.default_rng(0)), options.steps)
    tuning = matcher.tuning()
    save(vars(tuning), options.out)
    tests = practice.tests(held_out, np.random.default_rng(1))
    print_recall(ranks(tuning, Trial(tuning, held_out), tests))


if __name__ == "__main__":
    main()
