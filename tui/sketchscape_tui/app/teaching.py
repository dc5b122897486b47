"""Painting over a photo: to teach a brush, or to correct the photo's labels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PIL import Image
from rich.segment import Segment
from textual import work
from textual.message import Message
from textual.widget import Widget

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.grids import UNPAINTED
from sketchscape.labelling import model_named
from sketchscape.results import Photo
from sketchscape.sketching.drawing import Ink
from sketchscape.sketching.editor import Editor
from sketchscape.sketching.labels import (
    FIRST_TAUGHT_CODE,
    LABELS,
    Label,
    Vocabulary,
    canonical_name,
)
from sketchscape.sketching.mix import Mix
from sketchscape.sketching.sketch import Sketch
from sketchscape.teaching.naming import new_label
from sketchscape_tui.app.actions import Scope
from sketchscape_tui.app.asking import Ask, complete_word
from sketchscape_tui.app.canvas import Canvas
from sketchscape_tui.app.easel import Easel
from sketchscape_tui.app.finder import Failed, Found, Question
from sketchscape_tui.app.keyed import KeyedScreen, Offer
from sketchscape_tui.app.lines import Panel
from sketchscape_tui.app.results import Results
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.sketches import Viewport, sketch_cells
from sketchscape_tui.render.text import printable

_YES, _NO = 0, 1
_FINDS = 60


def what_to_teach(screen: KeyedScreen, library: Library, photo: Photo, on_samples: bool) -> Ask:
    """A built-in label's name leads to correcting the photo, and any other to teaching a brush."""
    vocabulary = library.vocabulary
    taught = [label.name for label in vocabulary if label.code >= FIRST_TAUGHT_CODE]

    def accept(name: str) -> None:
        label = vocabulary.by_name.get(canonical_name(name)) or new_label(name, vocabulary)
        kind = TeachingScreen if label.code >= FIRST_TAUGHT_CODE else CorrectingScreen
        if kind is TeachingScreen and not model_named(library.labeller).teachable:
            raise SketchscapeError(f"the {library.labeller} labeller cannot be taught a new brush")
        screen.app.push_screen(kind(screen, library, photo, label))

    hint = "A new name teaches a brush. A built-in one, such as snow, corrects this photo."
    if taught:
        hint = printable(f"A new name, a built-in label to correct, or: {', '.join(taught)}")
    if on_samples:
        hint = "A new name teaches a brush, a built-in corrects: for the sample photos only."
    names = [*taught, *(label.name for label in LABELS)]
    return Ask(
        "What will you paint on it?", hint, accept, complete=lambda t: complete_word(t, names)
    )


class _Lesson(Easel):
    """Handles the `lesson` actions."""

    def __init__(
        self, beneath: KeyedScreen, library: Library, photo: Photo, editor: Editor, beside: Widget
    ) -> None:
        backdrop = library.thumbnail(photo)
        canvas = Canvas(editor, beneath.look, printable(photo.path.stem), backdrop=backdrop)
        super().__init__(beneath.keymap, canvas, beside)
        self._library = library
        self._photo = photo
        self._dealt_with = editor.sketch

    def _finished_strokes(self) -> Sketch:
        self.canvas.editor.finish()
        self.canvas.sync()
        return self.canvas.shown

    def _may_leave(self) -> bool:
        """Refuse once, if that would lose strokes."""
        strokes = self._finished_strokes()
        if strokes == self._dealt_with:
            return True
        self._dealt_with = strokes
        keep = self.keymap.main("learn")
        self.say(f"Your strokes are not kept yet. {keep} keeps them; leave again to drop them.")
        return False

    async def take(self, offer: Offer, clicked: bool = False) -> None:
        if offer.action.id != "quit" or self._may_leave():
            await super().take(offer, clicked)

    async def action_leave(self) -> None:
        if self._may_leave():
            await self.app.pop_screen()


class _LabelMap(Panel):
    def __init__(self, look: Look, labels: Sketch) -> None:
        super().__init__(look)
        self.labels = labels

    def draw(self, width: int, height: int) -> list[Line]:
        rows = max(1, min(height - 2, (width - 2) // 2))
        lines = sketch_cells(self.labels, Viewport(rows, 2 * rows), self.look).lines(self.look)
        margin = Segment(" " * ((width - 2) // 2 - rows), self.pens.text)
        title = [Segment("Its labels now", self.pens.strong)]
        return self.framed(self.padded([[margin, *line] for line in lines]), title, [])


class CorrectingScreen(_Lesson):
    def __init__(self, beneath: KeyedScreen, library: Library, photo: Photo, label: Label) -> None:
        corrections = Sketch(library.corrections(photo), vocabulary=Vocabulary(LABELS))
        self._map = _LabelMap(beneath.look, library.like(photo))
        editor = Editor(corrections, Ink(label.members[0]))
        super().__init__(beneath, library, photo, editor, self._map)

    def handlers(self) -> Mapping[Scope, object]:
        return self.painting_handlers({"lesson": self}) | {"app": self.app}

    def action_learn(self) -> None:
        strokes = self._finished_strokes()
        self._library.correct(self._photo, strokes.labels)
        self._dealt_with = strokes
        self._map.labels = self._library.like(self._photo)
        self._map.redraw()
        self.say("Corrected. Erase the strokes to take it back.")


class _Finds(Results):
    """Results that are lit only where the brush finds its label."""

    def show(self, found: Found) -> None:
        self._picture.cache_clear()
        super().show(found)

    def thumbnail(self, library: Library, photo: Photo) -> Image.Image:
        assert self.found is not None
        assert isinstance(self.found.question.query, Mix)
        (label,) = self.found.question.query.shares
        image = library.thumbnail(photo)
        lit = Image.fromarray(library.found(label, photo)).resize(image.size)
        return Image.composite(
            image, image.convert("L").point(lambda v: v // 4).convert("RGB"), lit
        )

    def heading(self) -> Line:
        return [Segment("What it finds", self.pens.strong)]


@dataclass
class Learnt(Message):
    label: Label
    strokes: Sketch
    found: Found


class TeachingScreen(_Lesson):
    """Also handles the `brush` and `finds` actions."""

    def __init__(self, beneath: KeyedScreen, library: Library, photo: Photo, label: Label) -> None:
        self._label = label
        self.is_taught = label.name in library.vocabulary.by_name
        strokes = np.select(library.strokes(label, photo), [_YES, _NO], UNPAINTED)
        editor = Editor(Sketch(strokes, vocabulary=self._marks()), Ink(_YES))
        self.finds = _Finds(beneath.look)
        self.finds.notice = f"Paint over it, then press {beneath.keymap.main('learn')}."
        self._is_learning = False
        super().__init__(beneath, library, photo, editor, self.finds)

    def _marks(self) -> Vocabulary:
        yes = Label(_YES, "y", self._label.name, self._label.colour)
        return Vocabulary([yes, Label(_NO, "n", "not this", "#870000")])

    def handlers(self) -> Mapping[Scope, object]:
        handlers = self.painting_handlers({"lesson": self})
        if self.focused is self.finds:
            handlers = {"finds": self, "grid": self.finds}
        return handlers | {"brush": self, "panes": self, "app": self.app}

    def on_mount(self) -> None:
        if self.is_taught:
            self._learn(self.canvas.shown, is_new=False)

    def action_learn(self) -> None:
        if not self._is_learning:
            self._set_learning(True)
            self._learn(self._finished_strokes(), is_new=True)

    @work(thread=True)
    def _learn(self, strokes: Sketch, is_new: bool) -> None:
        library, label = self._library, self._label
        try:
            if is_new:
                yes, no = strokes.labels == _YES, strokes.labels == _NO
                label = library.teach_strokes(label.name, self._photo, yes, no)
            question = Question(Mix({label: 1.0}))
            bursts = library.fold(library.search(question.query, _FINDS))
        except SketchscapeError as error:
            self.post_message(Failed(str(error)))
        else:
            found = Found(question, library, library.vocabulary, len(library), bursts, True)
            self.post_message(Learnt(label, strokes, found))

    def on_learnt(self, learnt: Learnt) -> None:
        self._label, self._dealt_with, self.is_taught = learnt.label, learnt.strokes, True
        self.finds.show(learnt.found)
        self._set_learning(False)

    def on_failed(self, failed: Failed) -> None:
        self._set_learning(False)

    def _set_learning(self, is_learning: bool) -> None:
        self._is_learning = is_learning
        taught = f"its key in the palette is {self._label.glyph}" if self.is_taught else ""
        self.finds.status = "learning…" if is_learning else taught
        self.finds.redraw()
        self.footer.redraw()

    async def action_paint_on(self) -> None:
        if (entry := self.finds.ranking.selected) and self._may_leave():
            screen = TeachingScreen(self, self._library, entry.match.photo, self._label)
            await self.app.switch_screen(screen)

    def on_results_opened(self) -> None:
        self.app.call_later(self.action_paint_on)

    async def action_rename(self) -> None:
        def accept(name: str) -> None:
            self._label = self._library.rename_label(self._label.name, name)
            self.canvas.editor.relabel(self._marks())
            self.canvas.sync()
            self.palette.redraw()
            self._learn(self._dealt_with, is_new=False)

        await self.ask(Ask("Rename it to", "Saved sketch files keep the old name.", accept))

    async def action_unteach(self) -> None:
        def accept(answer: str) -> None:
            if answer.lower() not in ("y", "yes"):
                raise SketchscapeError("type yes to remove it, or press Esc")
            self._library.remove_label(self._label.name)
            self.app.call_later(self.app.pop_screen)

        hint = "Its strokes and examples go with it. Type yes to confirm."
        await self.ask(Ask(printable(f"Remove the {self._label.name} brush?"), hint, accept))
