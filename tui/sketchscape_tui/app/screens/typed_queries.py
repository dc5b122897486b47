"""Asking by typing: a sentence, a layout or a mix; a word to paint with; a thing to leave out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from sketchscape.errors import SketchscapeError
from sketchscape.sketching.brushes import Brush, Label, Patch, Vocabulary, canonical_name
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.query import Query
from sketchscape.sketching.sentences import parse_text
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.completion import complete_word
from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.asking import Searching
from sketchscape_tui.app.screens.editor import EditorScreen
from sketchscape_tui.app.screens.words_offer import WordsOffer
from sketchscape_tui.app.session import Session

T = TypeVar("T")


class TypingActions:
    def __init__(self, screen: EditorScreen, session: Session) -> None:
        self._screen = screen
        self._session = session
        self._typed_sketch = session.autosave.query.sketch
        """A sketch that was typed or restored. A sentence replaces it, unless it was adjusted."""
        self._editor_as_typed: object = None

    def key_bindings(self) -> Iterator[Binding]:
        yield Searching.type.bind(self._ask_query)
        yield Searching.word.bind(self._ask_word)
        yield Searching.leave_out.bind(self._ask_leave_out)
        yield Searching.keep_patch.bind(
            self._ask_patch_name, when=isinstance(self._session.editor.brush, Patch)
        )

    @property
    def has_just_typed(self) -> bool:
        """Whether a query was typed, and the user has not since begun to paint or to browse."""
        return self._editor_as_typed is not None

    def after_input(self) -> None:
        is_kept = self.has_just_typed and not self._session.is_browsing
        if not (is_kept and self._editor_as_typed == self._editor_state()):
            self._editor_as_typed = None

    def _editor_state(self) -> object:
        editor = self._session.editor
        return (
            editor.cursor,
            editor.ink,
            editor.size,
            editor.tool,
            editor.is_pen_down,
            editor.sketch,
        )

    async def _ask(
        self,
        question: str,
        hint: str,
        parse: Callable[[str, Vocabulary], T],
        use: Callable[[T], None],
        on_change: Callable[[str | None], None] = lambda _: None,
    ) -> None:
        async def ask(value: str) -> None:
            await self._screen.ask(
                question,
                hint,
                offer.accept,
                value=value,
                complete=self._complete,
                on_change=on_change,
            )

        offer = WordsOffer(self._screen, self._session, parse, use, ask)
        await ask("")

    def _complete(self, text: str) -> str | None:
        brushes = (*self._session.editor.palette.brushes, *COLOURS)
        return complete_word(text, (b.name for b in brushes if not isinstance(b, Patch)))

    # A whole query

    async def _ask_query(self) -> None:
        def parse(text: str, vocabulary: Vocabulary) -> Query:
            return parse_text(text, vocabulary) if text else Query()

        hint = "a picnic · red bus on the left, no people · sky / trees / water · water=40"
        await self._ask("Find", hint, parse, self._use_typed, self._draft)

    def _draft(self, text: str | None) -> None:
        """Paint what is being typed. Only labels are searched for yet: a word costs too much."""
        session, canvas = self._session, self._screen.canvas
        if not text:
            session.draft = canvas.draft = None
            return
        with suppress(SketchscapeError):  # it is only half typed
            may_be_sentence = session.has_words and "/" not in text
            whole = text if may_be_sentence else self._complete(text) or text
            typed = parse_text(whole, session.vocabulary)
            shown = typed.sketch.in_vocabulary(session.editor.palette)
            canvas.draft = None if shown.is_blank else shown
            is_cheap = all(isinstance(brush, Label) for brush in typed.sketch.label_regions())
            is_cheap = is_cheap and not (typed.about or typed.without)
            session.draft = self._merged(typed) if is_cheap else None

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
        self._editor_as_typed = None if typed.is_blank else self._editor_state()

    # One word

    async def _ask_word(self) -> None:
        def use(brush: Brush) -> None:
            self._session.brushes.take_up(brush)
            self._screen.set_focus(self._screen.canvas)

        hint = "Any word or phrase, in any language: dog · red kayak · Hochzeit"
        await self._ask("Paint with", hint, lambda text, vocabulary: vocabulary.brush(text), use)

    async def _ask_leave_out(self) -> None:
        def parse(text: str, vocabulary: Vocabulary) -> str:
            if canonical_name(text) not in COLOURS.by_name:
                vocabulary.brush(text)
            return text

        def use(text: str) -> None:
            query = self._session.query
            self._session.change(replace(query, without=[*query.without, text]))

        hint = "A word, a label or a colour. Photos that show it go far down."
        await self._ask("But not", hint, parse, use)

    async def _ask_patch_name(self) -> None:
        app, session, patch = self._screen.app, self._session, self._session.editor.brush
        assert isinstance(patch, Patch)

        async def accept(name: str) -> None:
            library = session.library
            label, vocabulary = await app.write(
                lambda: (library.teach_patch(name, patch), library.vocabulary)
            )
            session.follow_labels(vocabulary, {patch: label})
            app.say(f"Kept as the brush {label.name}. Teach it on more photos to make it surer.")

        hint = "It becomes a taught brush, which this library keeps."
        await self._screen.ask("Keep the patch as", hint, accept)
