"""The things that the search screen asks the user to type."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.message import Message

from sketchscape.errors import SketchscapeError
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.layout import parse_layout
from sketchscape.sketching.mix import Mix, parse_mix
from sketchscape.sketching.text import read_sketch
from sketchscape_tui.app.asking import Ask, complete_path, complete_word, typed_path
from sketchscape_tui.app.canvas import Canvas
from sketchscape_tui.app.sketch_files import SUFFIX, write_sketch
from sketchscape_tui.render.text import short_path

_complete_sketch = partial(complete_path, suffix=SUFFIX)


@dataclass
class MixTyped(Message):
    """Sent through the canvas, so that it arrives after the end of any half-typed layout."""

    mix: Mix


def words(canvas: Canvas) -> Ask:
    """A layout, which appears on the canvas as it is typed, or a mix."""
    vocabulary = canvas.editor.sketch.vocabulary
    names = [label.name for label in (*vocabulary.brushes, *COLOURS)]
    complete = partial(complete_word, words=names)

    def accept(text: str) -> None:
        if "=" in text:
            mix = parse_mix(text, vocabulary)
            canvas.propose(None)
            canvas.post_message(MixTyped(mix))
        elif text:
            canvas.load(parse_layout(text, vocabulary))

    def follow(text: str | None) -> None:
        with suppress(SketchscapeError):  # it is only half typed
            canvas.propose(parse_layout(complete(text) or text, vocabulary) if text else None)

    hint = "Top to bottom: orange sky / mountain trees / water · or shares: water=40"
    return Ask("Find", hint, accept, complete=complete, follow=follow)


def open_sketch(canvas: Canvas) -> Ask:
    def accept(text: str) -> None:
        path = typed_path(text)
        path = path if os.path.isfile(path) else _with_suffix(path)
        canvas.load(read_sketch(path, canvas.editor.sketch.vocabulary))

    return Ask("Open", f"A {SUFFIX} file. Tab completes.", accept, complete=_complete_sketch)


def save_sketch(canvas: Canvas, say: Callable[[str], None]) -> Ask:
    warned_about: set[Path] = set()

    def accept(text: str) -> None:
        path = _with_suffix(typed_path(text))
        if os.path.lexists(path) and path not in warned_about:
            warned_about.add(path)
            raise SketchscapeError(f"{path.name} exists. Press Enter again to replace it.")
        write_sketch(canvas.shown, path)
        say(f"Saved {short_path(path)}")

    return Ask("Save as", f"{SUFFIX} is added to the name.", accept, complete=_complete_sketch)


def folder(add: Callable[[Path], None]) -> Ask:
    def accept(text: str) -> None:
        path = typed_path(text)
        if not os.path.isdir(path):
            raise SketchscapeError(f"{short_path(path)}: no such folder")
        add(path.resolve())

    hint = "Such as ~/Pictures. Tab completes. Photos are only read, never changed."
    return Ask("Add folder", hint, accept, complete=complete_path)


def _with_suffix(path: Path) -> Path:
    """So that no answer can name a photo."""
    return path if path.suffix.lower() == SUFFIX else Path(f"{path}{SUFFIX}")
