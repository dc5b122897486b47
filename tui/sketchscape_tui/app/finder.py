"""Searching, away from the thread that takes keys."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from textual.dom import DOMNode
from textual.message import Message

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.results import Filters, Match
from sketchscape.sketching.mix import Mix
from sketchscape.sketching.sketch import Sketch

_FIRST_PAGE = 48
_REST = 0.1
"""Seconds between searches, so that a held key floods neither the processor nor a slow link."""
_PATIENCE = 0.4
"""Seconds after which even overtaken results are shown, so that a long stroke is seen to work."""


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
        self._is_searching = False
        self._revision: object = None
        self._samples: Library | None = None
        self._opened = ExitStack()

    def ask(self, **changes: Any) -> None:
        """Change the query or the filters."""
        question = replace(self.question, **changes)
        if question != self.question:
            self.question, self._wanted = question, _FIRST_PAGE
            self.search()

    def want(self, bursts: int) -> None:
        """Make the ranking at least this long."""
        if bursts > self._wanted:
            self._wanted = max(bursts, 2 * self._wanted)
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

    def close(self) -> None:
        self._opened.close()

    async def _watch(self) -> None:
        try:
            has_changed = self._revision != await asyncio.to_thread(lambda: self.own.revision)
        except SketchscapeError:
            return  # the next search will say what is wrong
        if has_changed:
            self.search()

    async def _search_until_current(self) -> None:
        generation, shown_at = None, time.monotonic()
        while generation != self._generation:
            generation = self._generation
            answer = await asyncio.to_thread(self._answer, self.question, self._wanted)
            if generation == self._generation or time.monotonic() - shown_at > _PATIENCE:
                self._owner.post_message(answer)
                shown_at = time.monotonic()
                await asyncio.sleep(_REST)
        self._is_searching = False

    def _answer(self, question: Question, wanted: int) -> Found | Failed:
        try:
            self._revision = self.own.revision
            library, top = self._library(), wanted
            while True:
                if question.is_blank:
                    matches = library.newest(top, question.filters)
                else:
                    matches = library.search(question.query, top, filters=question.filters)
                bursts = library.fold(matches)
                if len(matches) < top or len(bursts) >= wanted:
                    break
                top *= 2
            found = Found(question, library, len(library), bursts, len(matches) < top)
            self._warm(found)
        except SketchscapeError as error:
            return Failed(str(error))
        return found

    def _library(self) -> Library:
        if not self.own.is_empty or not self.may_show_samples:
            return self.own
        if self._samples is None:
            self._samples = self._opened.enter_context(Library.samples())
        return self._samples
