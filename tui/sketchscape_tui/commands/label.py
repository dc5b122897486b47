"""`sketchscape label`: write photos' label maps as sketch files."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sketchscape import Library, PictureError, SketchscapeError, format_sketch, label_photo
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import LabellerOption, LibraryOption
from sketchscape_tui.render.text import counted


def label(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", readable=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where each STEM.sketch goes.")],
    labeller: LabellerOption = None,
    library: LibraryOption = None,
) -> None:
    """Write each photo's 64x64 label map as a sketch file."""
    from concurrent.futures import ThreadPoolExecutor

    by_stem: dict[str, Path] = {}
    for photo in photos:
        # Many disks do not tell A.sketch from a.sketch.
        if (other := by_stem.setdefault(photo.stem.casefold(), photo)) != photo:
            raise SketchscapeError(
                f"{other} and {photo} would both be written to {photo.stem}.sketch"
            )
    if labeller is None:
        with Library(library) as known:
            labeller = known.labeller

    def write(photo: Path) -> bool:
        try:
            sketch = label_photo(photo, labeller)
        except PictureError as error:
            say(error)
            return False
        out.mkdir(parents=True, exist_ok=True)
        (out / f"{photo.stem}.sketch").write_text(format_sketch(sketch))
        return True

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        written = sum(threads.map(write, by_stem.values()))
    if not written:
        raise typer.Exit(1)
    say(f"Wrote {counted(written, 'label map')} to {out}")
