"""`sketchscape basket`: the marked photos, and collecting them in a folder."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sketchscape import Library, SketchscapeError
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import (
    JsonOption,
    LibraryOption,
    NullOption,
    check_one_format,
    hand_down,
    path,
    with_wildcards,
)
from sketchscape_tui.commands.progress import ProgressBar
from sketchscape_tui.commands.rankings import photo_json, print_paths
from sketchscape_tui.render.text import counted

PhotosArgument = Annotated[list[Path], typer.Argument(parser=path, metavar="PHOTO...")]
FolderArgument = Annotated[
    Path, typer.Argument(parser=path, metavar="DIR", help="It is made if need be.")
]

app = typer.Typer(name="basket")


@app.callback(invoke_without_command=True)
def basket(
    context: typer.Context,
    as_json: JsonOption = False,
    null: NullOption = False,
    library: LibraryOption = None,
) -> None:
    """List the photos that you marked, or collect them in a folder."""
    if context.invoked_subcommand is None:
        list_photos(as_json, null, library)
    else:
        hand_down(context)


@app.command("list")
def list_photos(
    as_json: JsonOption = False, null: NullOption = False, library: LibraryOption = None
) -> None:
    """Print their paths, in the order of marking."""
    check_one_format(as_json, null)
    with Library(library) as known:
        photos = known.basket.photos()
    if not photos:
        say("The basket is empty.")
    if as_json:
        print(json.dumps([photo_json(photo) for photo in photos]))
    else:
        print_paths((photo.path for photo in photos), null=null)


@app.command()
def add(photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Mark some photos of the library."""
    with Library(library) as known:
        known.basket.add(*map(known.photo, with_wildcards(photos)))
        say(f"The basket holds {counted(len(known.basket), 'photo')}.")


@app.command()
def remove(photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Unmark some photos. They stay in the library and on disk."""
    with Library(library) as known:
        known.basket.remove(*map(known.photo, with_wildcards(photos)))
        say(f"The basket holds {counted(len(known.basket), 'photo')}.")


@app.command()
def clear(library: LibraryOption = None) -> None:
    """Unmark them all."""
    with Library(library) as known:
        count = len(known.basket)
        known.basket.clear()
    say(f"Took {counted(count, 'photo')} out of the basket.")


@app.command()
def copy(folder: FolderArgument, library: LibraryOption = None) -> None:
    """Copy them into a folder. No file is overwritten."""
    _collect(folder, library, as_links=False)


@app.command()
def link(folder: FolderArgument, library: LibraryOption = None) -> None:
    """Make symbolic links to them in a folder. No file is overwritten."""
    _collect(folder, library, as_links=True)


def _collect(folder: Path, library: Path | None, *, as_links: bool) -> None:
    with Library(library) as known, ProgressBar() as bar:
        if not known.basket:
            raise SketchscapeError(
                "the basket is empty; mark photos in the app, or use 'basket add'"
            )
        on_progress = partial(bar.update, "Collecting")
        export = known.basket.copy_to(folder, link=as_links, on_progress=on_progress)
    for photo, cause in export.failed:
        say(f"{photo}: {cause}")
    done = f"{'Linked' if as_links else 'Copied'} {counted(len(export.written), 'photo')}"
    present = f"; {len(export.present):,} already there" if export.present else ""
    say(f"{done} into {folder}{present}.")
    if export.failed:
        raise typer.Exit(1)
