"""`sketchscape index`: add folders to the library, or refresh them."""

import time
from pathlib import Path
from typing import Annotated

import typer

from sketchscape import Library
from sketchscape.indexing.reports import IndexReport
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import LabellerOption, LibraryOption, path
from sketchscape_tui.commands.process import INTERRUPTED
from sketchscape_tui.commands.progress import showing_progress
from sketchscape_tui.render.text import counted


def index(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[FOLDER]...", parser=path)
    ] = None,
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
        raise typer.Exit(INTERRUPTED) from None
    if report == IndexReport():
        say("No photos found." if folders else "No photos yet: run `sketchscape index FOLDER`.")
    else:
        _summarise(report, time.monotonic() - start)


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
