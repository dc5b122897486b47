"""`sketchscape evaluate`: score a labeller and a matcher on a dataset."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import (
    JsonOption,
    LabellerOption,
    MatcherOption,
    path,
)
from sketchscape_tui.commands.progress import showing_progress
from sketchscape_tui.render.text import counted, printable

if TYPE_CHECKING:
    from sketchscape.evaluation.dataset import Evaluation


def evaluate(
    dataset: Annotated[
        Path, typer.Argument(parser=path, help="Holds photos/, and masks/ or sketches/STYLE/.")
    ],
    labeller: LabellerOption = None,
    matcher: MatcherOption = None,
    distractors: Annotated[
        list[Path] | None,
        typer.Option(parser=path, metavar="DIR", help="More photos to hide the goals among."),
    ] = None,
    as_json: JsonOption = False,
    # Every command takes it, so that scripts need no exception for this one.
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Measure labelling and recall on a dataset. Your library is not used or changed."""
    from sketchscape.evaluation.dataset import evaluate

    with showing_progress() as show:
        scores = evaluate(
            dataset,
            labeller=labeller,
            matcher=matcher,
            distractors=distractors or (),
            on_progress=show,
        )
    for problem in scores.problems:
        say(f"{problem.path}: {problem.cause}")
    if as_json:
        print(json.dumps(asdict(scores), default=str))
    else:
        _print_tables(scores)


def _print_tables(scores: "Evaluation") -> None:
    from sketchscape.evaluation.dataset import CUTOFFS

    print(counted(scores.photos, "photo"))
    if scores.cell_accuracy is not None:
        print(f"\ncell accuracy {scores.cell_accuracy:.1%}\n\n{'label':<12}{'IoU':>8}")
        for name, iou in scores.iou.items():
            print(f"{name:<12}{iou:>8.1%}")
    if scores.recall:
        print(f"\n{'style':<16}{'sketches':>8}", *(f"{f'top {k}':>7}" for k in CUTOFFS))
        for style, recall in scores.recall.items():
            shares = (f"{recall.top[cutoff]:>7.1%}" for cutoff in CUTOFFS)
            print(f"{printable(style):<16}{recall.sketches:>8}", *shares)
