"""Keeping sketches on disk: those that the user saves, and the last one drawn."""

import os
import re
import threading
from contextlib import suppress
from pathlib import Path

from sketchscape.errors import SketchscapeError
from sketchscape.grids import UNPAINTED
from sketchscape.sketching.drawing import within
from sketchscape.sketching.labels import Label, Vocabulary
from sketchscape.sketching.sketch import Sketch
from sketchscape.sketching.text import format_sketch, parse_sketch
from sketchscape.textfiles import read_text

SUFFIX = ".sketch"


def write_sketch(sketch: Sketch, path: Path) -> None:
    """Write the file whole or not at all."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        partial.write_text(format_sketch(sketch), encoding="utf-8")
        partial.replace(target)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise SketchscapeError(f"{path}: {error.strerror}") from error


def _read_what_is_known(path: Path, vocabulary: Vocabulary) -> Sketch:
    """A taught label that was renamed or removed since costs only its own cells."""
    text = read_text(path)
    names = set(re.findall(r"^@label . (\S+)$", text, re.MULTILINE)) - set(vocabulary.by_name)
    spare_codes = range(UNPAINTED - 1, max(label.code for label in vocabulary), -1)
    gone = [Label(code, ".", name, "") for code, name in zip(spare_codes, names, strict=False)]
    return within(parse_sketch(text, Vocabulary([*vocabulary, *gone])), vocabulary)


class LastSketch:
    """The sketch that is on the canvas when the app next opens. It lives with the library."""

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self._writing = threading.Lock()
        self._path = folder / f"last{SUFFIX}"
        try:
            self.sketch = _read_what_is_known(self._path, vocabulary)
        except SketchscapeError:
            self.sketch = Sketch(vocabulary=vocabulary)

    def keep(self, sketch: Sketch) -> None:
        if sketch is not self.sketch:
            # A library that cannot be written to can still be searched.
            with self._writing, suppress(SketchscapeError, OSError):
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_sketch(sketch, self._path)
                self.sketch = sketch
