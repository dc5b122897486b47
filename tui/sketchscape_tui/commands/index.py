"""`sketchscape index`: add folders to the library, or refresh them."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated

import typer

from sketchscape import Library
from sketchscape.indexing.reports import IndexReport, Progress
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import LabellerOption, LibraryOption
from sketchscape_tui.render.text import counted

_INTERRUPTED = 130
_STAGES = {"waiting": "Waiting", "scanning": "Looking for photos", "labelling": "Labelling"}


def index(
    folders: Annotated[list[str] | None, typer.Argument(metavar="[FOLDER]...")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="Photos at a time. Default: one a core."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Leave out matching files and folders, from now on."),
    ] = None,
    clear_excludes: Annotated[
        bool, typer.Option("--clear-excludes", help="Forget the excludes given earlier.")
    ] = False,
    labeller: LabellerOption = None,
    relabel: Annotated[
        bool, typer.Option("--relabel", help="Let --labeller replace the library's labeller.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Add folders of photos to the library. With none, refresh those that it knows."""
    if relabel and labeller is None:
        raise typer.BadParameter("--relabel goes with --labeller")
    start = time.monotonic()
    try:
        with Library(library) as photos, showing_progress() as show:
            report = photos.index(
                *folders or (),
                jobs=jobs,
                exclude=exclude or (),
                clear_excludes=clear_excludes,
                labeller=labeller,
                relabel=relabel,
                on_progress=show,
            )
    except KeyboardInterrupt:
        say("Stopped. What was read is kept, and `sketchscape index` carries on from there.")
        raise typer.Exit(_INTERRUPTED) from None
    if report == IndexReport():
        say("No photos found." if folders else "No photos yet: run `sketchscape index FOLDER`.")
    else:
        _summarise(report, time.monotonic() - start)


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


def _summarise(report: IndexReport, seconds: float) -> None:
    for problem in report.problems:
        say(f"{problem.path}: {problem.cause}")
    others = {
        "moved or copied": report.recognised,
        "unchanged": report.unchanged,
        "removed": report.removed,
        "unreadable": len(report.problems) + report.skipped,
    }
    counts = ", ".join(f"{count:,} {what}" for what, count in others.items() if count)
    say(
        f"Labelled {counted(report.labelled, 'photo')} in {seconds:.1f} s{counts and '; '}{counts}."
    )
    if report.skipped:
        say("`sketchscape status` lists the unreadable files.")
    if report.offline:
        say(
            f"{counted(report.offline, 'photo')} offline, and searchable until `sketchscape prune`."
        )
