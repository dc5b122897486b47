"""`sketchscape draw`, and the bare `sketchscape`: the app."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from sketchscape.errors import SketchscapeError
from sketchscape_tui.commands.options import LibraryOption


def draw(
    folder: Annotated[
        Path | None, typer.Argument(help="Index this folder meanwhile, and search only there.")
    ] = None,
    sketch: Annotated[Path | None, typer.Option(help="Begin with this .sketch file.")] = None,
    ascii_only: Annotated[bool, typer.Option("--ascii", help="Draw with ASCII alone.")] = False,
    library: LibraryOption = None,
) -> None:
    """Paint a scene and watch your photos re-rank. Prints the path of the one you pick."""
    from platformdirs import user_config_path
    from rich.console import Console

    from sketchscape import Library
    from sketchscape.sketching.text import read_sketch
    from sketchscape_tui.app import terminal
    from sketchscape_tui.app.application import SketchscapeApp
    from sketchscape_tui.app.keymap import Keymap
    from sketchscape_tui.render.look import Look
    from sketchscape_tui.render.text import printable

    if folder is not None and not os.path.isdir(folder):
        raise SketchscapeError(f"{folder}: no such folder")
    keymap = Keymap.load(user_config_path("sketchscape") / "keys.toml")
    with Library(library) as photos:
        vocabulary = photos.vocabulary  # so that a damaged library is reported before the app opens
        first = read_sketch(sketch, vocabulary) if sketch else None
        with terminal.whole_terminal():
            look = Look.of(Console(stderr=True), ascii_only)
            app = SketchscapeApp(photos, look, keymap, folder and folder.resolve(), first)
            pick = terminal.run(app)
    if pick and pick.warning:
        typer.echo(printable(pick.warning), err=True)
    for path in pick.paths if pick else ():
        typer.echo(printable(path) if sys.stdout.isatty() else os.fsencode(path))
    raise typer.Exit(app.return_code or 0)
