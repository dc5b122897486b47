"""`sketchscape remember` and `forget`: which photo a sketch meant."""

from pathlib import Path
from typing import Annotated

import typer

from sketchscape import Library, read_query
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import LibraryOption, path
from sketchscape_tui.render.text import counted


def remember(
    sketch: Annotated[Path, typer.Argument(parser=path, metavar="SKETCH", help="A .sketch file.")],
    photo: Annotated[
        Path,
        typer.Argument(
            parser=path, metavar="PHOTO", help="The photo in the library that it meant."
        ),
    ],
    library: LibraryOption = None,
) -> None:
    """Remember that a sketch meant a photo. Similar sketches then find it sooner."""
    with Library(library) as photos:
        photos.remember(read_query(sketch, photos.vocabulary).sketch, photos.photo(photo))
    say(f"Remembered {photo}")


def forget(
    paths: Annotated[list[Path], typer.Argument(parser=path, metavar="[SKETCH] PHOTO")],
    library: LibraryOption = None,
) -> None:
    """Forget one or all of the sketches remembered for a photo."""
    *sketches, photo = paths
    if len(sketches) > 1:
        raise typer.BadParameter("give one photo, with at most one sketch before it")
    with Library(library) as photos:
        sketch = read_query(sketches[0], photos.vocabulary).sketch if sketches else None
        count = photos.forget(photos.photo(photo), sketch)
    say(f"Forgot {counted(count, 'find')} of {photo}")
