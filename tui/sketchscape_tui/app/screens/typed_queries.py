"""Asking by typing: a sentence, a layout or a mix; a word to paint with; a thing to leave out."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sketchscape.errors import SketchscapeError
from sketchscape.sketching.brushes import Label, Patch, Vocabulary
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.query import Query
from sketchscape.sketching.sentences import parse_text
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.completion import complete_word
from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.asking import Searching
from sketchscape_tui.app.screens.editor import EditorScreen
from sketchscape_tui.app.screens.sketch_files import ask_to_open, ask_to_save
from sketchscape_tui.app.session import Session


class TypingActions:
    def __init__(self, screen: EditorScreen, session: Session) -> None:
        self._screen = screen
        self._session = session
        self._typed_sketch = session.autosave.query.sketch
        """A sketch that was typed or restored. A sentence replaces it, unless it was adjusted."""

    def key_bindings(self) -> Iterator[Binding]:
        screen, session = self._screen, self._session
        yield Searching.type.bind(self._ask_query)
        yield Searching.word.bind(self._ask_word)
        yield Searching.leave_out.bind(self._ask_leave_out)
        yield Searching.open.bind(lambda: ask_to_open(screen, session, self._use_file))
        yield Searching.save.bind(lambda: ask_to_save(screen, session))

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._session.brushes.vocabulary

    def _complete(self, text: str) -> str | None:
        brushes = (*self._session.editor.palette.brushes, *COLOURS)
        return complete_word(text, (b.name for b in brushes if not isinstance(b, Patch)))

    async def _ask_query(self) -> None:
        def accept(text: str) -> None:
            if text:
                self._use_typed(parse_text(text, self._vocabulary))

        hint = "a picnic · red bus on the left, no people · sky / trees / water · water=40"
        await self._screen.ask("Find", hint, accept, complete=self._complete, on_change=self._draft)

    def _draft(self, text: str | None) -> None:
        """Paint what is being typed. Only labels are searched for yet: a word costs too much."""
        session, canvas = self._session, self._screen.canvas
        if not text:
            session.draft = canvas.draft = None
            return
        with suppress(SketchscapeError):  # it is only half typed
            typed = parse_text(self._complete(text) or text, self._vocabulary)
            canvas.draft = None if typed.sketch.is_blank else typed.sketch
            is_cheap = all(isinstance(brush, Label) for brush in typed.sketch.label_regions())
            if is_cheap and not (typed.about or typed.without):
                session.draft = self._merged(typed)

    def _merged(self, typed: Query) -> Query:
        """What is typed replaces what was typed before, and adds to what was painted by hand."""
        query = self._session.query
        query = replace(query, without=[*query.without, *typed.without])
        if typed.mix:
            return replace(query, mix=typed.mix)
        if not typed.sketch.is_blank:
            return replace(query, sketch=typed.sketch, about=typed.about, mix=None)
        if typed.about:
            sketch = Sketch() if query.sketch == self._typed_sketch else query.sketch
            return replace(query, sketch=sketch, about=typed.about, mix=None)
        return query

    def _use_typed(self, typed: Query) -> None:
        self._session.change(self._merged(typed))
        if not typed.sketch.is_blank:
            self._typed_sketch = typed.sketch

    async def _use_file(self, read: Query) -> None:
        query = self._session.query
        self._session.change(
            replace(query, sketch=read.sketch, about=read.about, without=read.without, mix=None)
        )

    async def _ask_word(self) -> None:
        def accept(text: str) -> None:
            self._session.brushes.take_up(self._vocabulary.brush(text))
            self._screen.set_focus(self._screen.canvas)

        hint = "Any word or phrase, in any language: dog · red kayak · 自転車"
        await self._screen.ask("Paint with", hint, accept, complete=self._complete)

    async def _ask_leave_out(self) -> None:
        def accept(text: str) -> None:
            query = self._session.query
            self._session.change(replace(query, without=[*query.without, text]))

        hint = "A word, a label or a colour. Photos that show it go far down."
        await self._screen.ask("But not", hint, accept, complete=self._complete)
