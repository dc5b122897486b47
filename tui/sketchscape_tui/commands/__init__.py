"""The `sketchscape` command. Each subcommand imports its heavy parts only when it runs."""

import sys
from typing import Annotated

import typer

from sketchscape.errors import SketchscapeError
from sketchscape_tui.commands import (
    draw,
    evaluate,
    index,
    label,
    prune,
    remember,
    search,
    status,
    teach,
)
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import LibraryOption
from sketchscape_tui.render.look import recognise_terminal

app = typer.Typer(
    name="sketchscape",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    draw.draw,
    index.index,
    search.search,
    label.label,
    remember.remember,
    remember.forget,
    teach.teach,
    teach.labels,
    teach.rename,
    teach.unteach,
    evaluate.evaluate,
    status.status,
    prune.prune,
    prune.remove,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("sketchscape", version("sketchscape"))
        raise typer.Exit


@app.callback(invoke_without_command=True)
def sketchscape(
    context: typer.Context,
    library: LibraryOption = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find a photo from a sketch of what is where in it.

    Run `sketchscape index ~/Pictures` once, then `sketchscape` to paint.
    """
    if context.invoked_subcommand is None:
        draw.draw(library=library)
    elif library is not None:
        context.default_map = {context.invoked_subcommand: {"library": library}}


def main() -> None:
    """Run the command line, with one line instead of a traceback for what users can cause."""
    recognise_terminal()
    try:
        app(prog_name="sketchscape")
    except SketchscapeError as error:
        say(f"sketchscape: {error}")
        sys.exit(1)
    except OSError as error:
        say(
            f"sketchscape: {error.filename}: {error.strerror}"
            if error.filename
            else f"sketchscape: {error}"
        )
        sys.exit(1)
