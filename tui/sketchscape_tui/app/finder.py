"""Searching, away from the thread that takes keys."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from textual.dom import DOMNode
from textual.message import Message

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.results import Match
from sketchscape.sketching.drawing import within
from sketchscape.sketching.filters import Filters
from sketchscape.sketching.labels import Vocabulary
from sketchscape.sketching.mix import Mix
from sketchscape.sketching.sketch import Sketch

_FIRST_PAGE = 30
_PAUSE = 0.05
"""Seconds without a change before searching: longer than the gap in a held key's repeats."""
_PATIENCE, _MOST_PATIENCE = 0.3, 1.5
"""Seconds after which an unfinished stroke is searched for anyway: more, the slower a search is."""


@dataclass(frozen=True, slots=True)
class Question:
    query: Sketch | Mix = field(default_factory=Sketch)
    filters: Filters = field(default_factory=Filters)

    @property
    def is_blank(self) -> bool:
        return isinstance(self.query, Sketch) and self.query.is_blank


@dataclass
class Found(Message):
    question: Question
    library: Library
    vocabulary: Vocabulary
    size: int
    """How many photos the library holds."""
    bursts: Sequence[Sequence[Match]]
    is_whole: bool
    """Whether the ranking ends here."""


@dataclass
class Failed(Message):
    reason: str


class Finder:
    """Answers the latest question with a `Found` or a `Failed`, posted to its owner.

    It searches the sample photos until the user's own library has any.
    """

    def __init__(self, owner: DOMNode, own: Library, warm: Callable[[Found], None]) -> None:
        """`warm` is given each answer in the worker's thread, to get its thumbnails ready."""
        self.own = own
        self.may_show_samples = True
        self.question = Question()
        self._owner = owner
        self._warm = warm
        self._wanted = _FIRST_PAGE
        self._generation = 0
        self._patience = 0.0
        self._is_searching = False
        self._revision: int | None = None
        self._size = 0
        self._samples: Library | None = None
        self._stop = threading.Event()

    def ask(self, **changes: Any) -> None:
        """Change the query or the filters."""
        question = replace(self.question, **changes)
        if question != self.question:
            self.question, self._wanted = question, _FIRST_PAGE
            self.search()

    def want(self, bursts: int) -> None:
        """Make the ranking at least this long."""
        if bursts > self._wanted:
            self._wanted = 2 * bursts
            self.search()

    def search_if_changed(self) -> None:
        """Follow an index run, in this process or another."""
        if not self._is_searching:
            self._owner.run_worker(self._watch(), group="finder")

    def search(self) -> None:
        self._generation += 1
        if not self._is_searching:
            self._is_searching = True
            self._owner.run_worker(self._search_until_current(), group="finder")

    def stop(self) -> None:
        """Give up indexing the samples, which would keep the program from ending."""
        self._stop.set()

    def close(self) -> None:
        if self._samples is not None:
            self._samples.close()

    async def _watch(self) -> None:
        try:
            has_changed = self._revision != await asyncio.to_thread(lambda: self.own.revision)
        except SketchscapeError:
            return  # the next search will say what is wrong
        if has_changed:
            self.search()

    async def _search_until_current(self) -> None:
        """Waiting for a pause leaves the processor, and a slow link, free to echo keys."""
        generation = 0
        while generation != self._generation:
            deadline = time.monotonic() + self._patience
            while generation != self._generation and time.monotonic() < deadline:
                generation = self._generation
                await asyncio.sleep(_PAUSE)
            generation, began = self._generation, time.monotonic()
            answer = await asyncio.to_thread(self._answer, self.question, self._wanted)
            self._patience = min(_PATIENCE + 8 * (time.monotonic() - began), _MOST_PATIENCE)
            if generation == self._generation or began >= deadline:
                self._owner.post_message(answer)
        self._is_searching = False

    def _answer(self, question: Question, wanted: int) -> Found | Failed:
        try:
            library, size = self._library()
            vocabulary = library.vocabulary
            if isinstance(question.query, Sketch):
                question = replace(question, query=within(question.query, vocabulary))
            found = Found(question, library, vocabulary, size, *_rank(library, question, wanted))
            self._warm(found)
        except SketchscapeError as error:
            return Failed(str(error))
        return found

    def _library(self) -> tuple[Library, int]:
        """The library to search and its size, which takes too long to count at every stroke."""
        if (revision := self.own.revision) != self._revision:
            self._revision, self._size = revision, len(self.own)
        if self._size or not self.may_show_samples:
            return self.own, self._size
        if self._samples is None:
            self._samples = Library.samples(self._stop)
        return self._samples, len(self._samples)


def _rank(library: Library, question: Question, wanted: int) -> tuple[list[list[Match]], bool]:
    """At least that many bursts, however long they are, and whether there are no more."""
    top = 2 * wanted
    while True:
        if question.is_blank:
            matches = library.newest(top, question.filters)
        else:
            matches = library.search(question.query, top, filters=question.filters)
        bursts = library.fold(matches)
        if len(matches) < top or len(bursts) >= wanted:
            return bursts, len(matches) < top
        top *= 4
