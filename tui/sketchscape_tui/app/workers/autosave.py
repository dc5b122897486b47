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

    def is_behind(self, query: Query, brushes: Sequence[Brush]) -> bool:
        return _saved_part(query) != self.query or _words(brushes) != self.words

    def save(self, query: Query, brushes: Sequence[Brush]) -> None:
        """Write whichever has changed. It can block, and any thread may call it."""
        query, words = _saved_part(query), _words(brushes)
        with self._writing, suppress(SketchscapeError, OSError):
            if query != self.query:
                self.query = query
                self._library.keep_last_query(query)
            if words != self.words:
                self.words = words
                self._words_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_text(self._words_path, "".join(f"{w.glyph} {w.name}\n" for w in words))


def _saved_part(query: Query) -> Query:
    return Query(query.sketch, query.about, query.without)


def _words(brushes: Sequence[Brush]) -> list[Brush]:
    return [brush for brush in brushes if isinstance(brush, Word)]
