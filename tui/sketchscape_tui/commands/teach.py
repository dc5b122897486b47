"""`sketchscape teach`, and the commands that list, rename and remove taught labels."""

from pathlib import Path
from typing import Annotated

import typer

from sketchscape import Label, Library
from sketchscape.sketching.colours import COLOURS
from sketchscape_tui.commands.messages import confirm, say
from sketchscape_tui.commands.options import DryRunOption, LibraryOption, YesOption, path
from sketchscape_tui.render.text import counted, printable


def teach(
    name: Annotated[str, typer.Argument(help="The new label's name.")],
    with_it: Annotated[
        Path, typer.Option("--with", parser=path, metavar="DIR", help="Photos that show it.")
    ],
    without_it: Annotated[
        Path | None,
        typer.Option(
            "--without",
            parser=path,
            metavar="DIR",
            help="Photos that do not. Default: the library.",
        ),
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Teach a new label from a few photos that show it."""
    with Library(library) as photos:
        label = photos.teach(name, with_it, without_it)
    say(f"Taught {label.name}. Paint it with {label.glyph}, or name it in --layout.")


def labels(library: LibraryOption = None) -> None:
    """List the labels and colours, with their letters."""
    with Library(library) as photos:
        vocabulary = photos.vocabulary
        taught = {entry.label.name: entry for entry in photos.taught()}
    for label in vocabulary.brushes:
        notes = [f"also {alias}" for alias in label.aliases]
        if isinstance(label, Label) and label.family:
            notes.append(f"any of {' '.join(vocabulary[code].glyph for code in label.family)}")
        if entry := taught.get(label.name):
            notes.append(f"taught from {counted(entry.photos, 'photo')}")
        print(printable(f"{label.glyph}  {label.name:<14}  {', '.join(notes)}".rstrip()))
    print("\nColours:", ", ".join(f"{colour.glyph} {colour.name}" for colour in COLOURS))


def rename(old: str, new: str, library: LibraryOption = None) -> None:
    """Rename a taught label."""
    with Library(library) as photos:
        label = photos.rename_label(old, new)
    say(f"Renamed {old} to {label.name}")


def unteach(
    name: str, dry_run: DryRunOption = False, yes: YesOption = False, library: LibraryOption = None
) -> None:
    """Remove a taught label, with its examples and strokes."""
    with Library(library) as photos:
        label = photos.vocabulary.names_only().named(name)
        # A built-in label has no entry, and remove_label explains why it stays.
        if entry := next((entry for entry in photos.taught() if entry.label == label), None):
            loss = f"{label.name} and its {counted(entry.photos, 'example')}"
            if entry.strokes:
                loss += f", {entry.strokes:,} of them painted"
            if dry_run:
                say(f"Would remove {loss}.")
                return
            if not yes:
                confirm(f"Remove {loss}?")
        photos.remove_label(name)
    say(f"Removed {name}")
