"""The palette: every brush with its key, or the named colours while it has the focus."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual import events

from sketchscape.grids import UNPAINTED
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import BUILT_IN, Label, Vocabulary
from sketchscape_tui.app.canvas import Canvas
from sketchscape_tui.app.keymap import ERASER
from sketchscape_tui.app.lines import LineWidget
from sketchscape_tui.app.theme import swatch
from sketchscape_tui.render.look import Line
from sketchscape_tui.render.sketches import PAPER
from sketchscape_tui.render.text import printable, shorten

# From the top of a landscape to the bottom, then what stands in it. Taught brushes follow.
_ORDER = "sucmrnwaoftgdxbpevz"
_ERASER = Label(UNPAINTED, ERASER, "eraser", PAPER)
_NO_COLOUR = Label(UNPAINTED, ERASER, "no colour", PAPER)


class _Column(NamedTuple):
    labels: Sequence[Label]
    width: int


def palette_height(vocabulary: Vocabulary, width: int) -> int:
    """The fewest rows that hold every brush."""
    return len(_columns(_brushes(vocabulary), width)[0].labels)


def _brushes(vocabulary: Vocabulary) -> list[Label]:
    places = {BUILT_IN.by_glyph[glyph]: place for place, glyph in enumerate(_ORDER)}
    return [*sorted(vocabulary.brushes, key=lambda label: places.get(label, len(places))), _ERASER]


def _name(label: Label) -> str:
    return shorten(printable(label.name), 11)


def _columns(labels: Sequence[Label], width: int, rows: int = 1) -> list[_Column]:
    """Fill columns from the top, as `ls` does, each as narrow as its names allow."""
    groups = [labels[start : start + rows] for start in range(0, len(labels), rows)]
    widths = [5 + max(cell_len(_name(label)) for label in group) for group in groups]
    spare = width + 1 - sum(widths)
    if spare < 0 and len(groups) > 1:
        return _columns(labels, width, rows + 1)
    extra = min(3, max(0, spare) // len(groups))
    return [_Column(group, wide + extra) for group, wide in zip(groups, widths, strict=True)]


class Palette(LineWidget, can_focus=True):
    """Handles the `colours` actions."""

    FOCUS_ON_CLICK = False

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.look)
        self._canvas = canvas

    @property
    def _is_choosing_colour(self) -> bool:
        return self.screen.focused is self

    def _layout(self) -> list[_Column]:
        if self._is_choosing_colour:
            return _columns([*COLOURS, _NO_COLOUR], self.size.width)
        return _columns(_brushes(self._canvas.editor.sketch.vocabulary), self.size.width)

    def draw(self, width: int, height: int) -> list[Line]:
        ink = self._canvas.editor.ink
        current = ink.colour if self._is_choosing_colour else ink.label
        columns = self._layout()
        lines: list[Line] = [[] for _ in columns[0].labels]
        for labels, wide in columns:
            for line, label in zip(lines, labels, strict=False):
                name = f" {_name(label)} "
                line += [
                    Segment(f" {label.glyph} ", swatch(self.look, label.colour)),
                    Segment(name, self.pens.selected if label.code == current else self.pens.text),
                    Segment(set_cell_size("", wide - 3 - cell_len(name)), self.pens.text),
                ]
        if self._is_choosing_colour:
            advice = " A letter colours the brush. Its capital paints the colour alone."
            lines.append([Segment(advice, self.pens.muted)])
        return lines

    def take_key(self, key: str) -> bool:
        if colour := COLOURS.by_glyph.get(key.lower()):
            self._canvas.editor.pick_colour(colour.code, alone=key.isupper())
            self.action_leave()
        return colour is not None

    def action_no_colour(self) -> None:
        self._canvas.editor.pick_colour(UNPAINTED)
        self.action_leave()

    def action_leave(self) -> None:
        self.screen.set_focus(self._canvas)
        self._canvas.sync()

    def on_click(self, event: events.Click) -> None:
        editor, right = self._canvas.editor, 0
        pick = editor.pick_colour if self._is_choosing_colour else editor.pick_label
        for labels, width in self._layout():
            right += width
            if right - width <= event.x < right and event.y < len(labels):
                pick(labels[event.y].code)
                self.action_leave()
