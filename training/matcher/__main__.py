"""Fit the tolerant matcher to the bundled network, and write its tuning file."""

import argparse
from pathlib import Path

import numpy as np
import torch

from sketchscape.search.tolerant.tuning import TUNING_FILE, bundled_tuning
from training.matcher import practice
from training.matcher.descent import print_recall, save
from training.matcher.fine_tuning import fine_tune
from training.matcher.fit import Matcher, Trial, fit, ranks

STEPS = 12_000
FINE_TUNING_STEPS = 1400


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.matcher", description=__doc__)
    parser.add_argument("data", type=Path, help="holds masked/ and unlabelled/")
    start = parser.add_mutually_exclusive_group(required=True)
    start.add_argument("--work", type=Path, help="fit afresh; where `python -m training` ran")
    start.add_argument(
        "--fine-tune", action="store_true", help="go on from the bundled file, with more strokes"
    )
    parser.add_argument("--steps", type=int, help=f"default: {STEPS}, or {FINE_TUNING_STEPS}")
    parser.add_argument("--out", type=Path, default=TUNING_FILE, help="default: the bundled file")
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    galleries = practice.load_galleries(options.data, options.work, held_out=False)
    styles = practice.SPARSE_STYLES if options.fine_tune else practice.USUAL_STYLES
    exercises = practice.exercises(galleries, styles, np.random.default_rng(0))
    if options.fine_tune:
        steps = options.steps or FINE_TUNING_STEPS
        tuning = fine_tune(bundled_tuning(), galleries, exercises, steps)
    else:
        matcher = Matcher()
        fit(matcher, Trial(matcher.tuning(), galleries), exercises, options.steps or STEPS)
        tuning = matcher.tuning()
    save(vars(tuning), options.out)
    held_out = practice.load_galleries(options.data, options.work, held_out=True)
    tests = practice.tests(held_out, np.random.default_rng(1))
    print_recall(ranks(tuning, Trial(tuning, held_out), tests))


if __name__ == "__main__":
    main()
