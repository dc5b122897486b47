"""Showing how far a long job has got."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from sketchscape import Progress
from sketchscape_tui.commands.messages import say

_STAGES = {"waiting": "Waiting", "scanning": "Looking for photos", "labelling": "Labelling"}


def waiting_notice() -> Callable[[], None]:
    """A function that explains a wait the first time that it is called."""
    return cache(lambda: say("Waiting for another run that is changing this library."))


@contextmanager
def showing_progress() -> Iterator[Callable[[Progress], None]]:
    explain_wait = waiting_notice()
    if not sys.stderr.isatty():
        yield lambda progress: explain_wait() if progress.stage == "waiting" else None
        return

    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        "{task.description}",
        bars.BarColumn(),
        "{task.fields[count]}",
        bars.TimeRemainingColumn(compact=True),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task(_STAGES["scanning"], total=None, count="")

        def show(progress: Progress) -> None:
            count = f"{progress.done:,}"
            if progress.stage == "waiting":
                explain_wait()
            elif progress.total and progress.done:
                count += f" of {progress.total:,}, {bar.tasks[0].speed or 0:.0f} a second,"
            stage = _STAGES[progress.stage]
            bar.update(task, description=stage, count=count, total=progress.total)
            if progress.total:
                bar.update(task, completed=progress.done)

        yield show
