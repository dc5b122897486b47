"""Keeping sketches on disk: those that the user saves, and the last one drawn."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from sketchscape.errors import SketchscapeError
from sketchscape.labels import Vocabulary
from sketchscape.sketching.sketch import Sketch
from sketchscape.sketching.text import format_sketch, read_sketch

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


class LastSketch:
    """The sketch that is on the canvas when the app next opens. It lives with the library."""

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self._writing = threading.Lock()
        self._path = folder / f"last{SUFFIX}"
        try:
            self.sketch = read_sketch(self._path, vocabulary)
        except SketchscapeError:
            self.sketch = Sketch(vocabulary=vocabulary)

    def keep(self, sketch: Sketch) -> None:
        if sketch is not self.sketch:
            # A library that cannot be written to can still be searched.
            with self._writing, suppress(SketchscapeError, OSError):
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_sketch(sketch, self._path)
                self.sketch = sketch
