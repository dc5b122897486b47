"""What is there again when the app next opens: the last query, and the recent words."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.sketching.brushes import GLYPHS, Brush, Word
from sketchscape.sketching.query import Query
from sketchscape.textfiles import read_text, write_text


class Autosave:
    """Keeps two files in the library's folder. One that cannot be read or written is ignored."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._words_path = library.folder / "recent-words.txt"
        self._writing = threading.Lock()
        self.query = library.last_query()
        self.words: list[Brush] = []
        with suppress(SketchscapeError):
            lines = (line.partition(" ") for line in read_text(self._words_path).splitlines())
            self.words = [
                Word(text, glyph=key if key in set(GLYPHS) else "") for key, _, text in lines
            ]
        self._written = (self.query, self.words)

    def note(self, query: Query, brushes: Sequence[Brush]) -> bool:
        """Take note of what is to be kept, and say whether `flush` has anything to do."""
        self.query = Query(query.sketch, query.about, query.without)
        self.words = [brush for brush in brushes if isinstance(brush, Word)]
        return self._written != (self.query, self.words)

    def flush(self) -> None:
        """Write whichever has changed. It can block, and any thread may call it."""
        with self._writing, suppress(SketchscapeError, OSError):
            (old_query, old_words), self._written = self._written, (self.query, self.words)
            query, words = self._written
            if query != old_query:
                self._library.keep_last_query(query)
            if words != old_words:
                self._words_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_text(self._words_path, "".join(f"{w.glyph} {w.name}\n" for w in words))
