"""The palette: every brush with its key, or the named colours while it has the focus."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual import events

from sketchscape.grids import UNPAINTED
from sketchscape.sketching.brushes import GLYPHS, Brush
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.drawing import Ink
from sketchscape.sketching.labels import BUILT_IN
from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.asking import Colouring
from sketchscape_tui.app.keys.keymap import ERASER
from sketchscape_tui.app.theme import swatch
from sketchscape_tui.app.widgets.canvas import Canvas
from sketchscape_tui.app.widgets.lines import LineWidget, clipped
from sketchscape_tui.render.cells import Line
from sketchscape_tui.render.sketches import PAPER
from sketchscape_tui.render.text import printable

# From the top of a landscape to the bottom, then what stands in it.
_ORDER = {BUILT_IN.by_glyph[glyph]: at for at, glyph in enumerate("sucmrnwaoftgdxbpevz")}
_ERASER = Brush("eraser", glyph=ERASER, colour=PAPER)
_NO_COLOUR = Brush("no colour", glyph=ERASER, colour=PAPER)
_KEY_WIDTH = 3
_NAME_WIDTHS = (24, 16, 12, 9, 7, 5, 4)
"""The lengths that the user's own brushes' names are cut to, as they get more crowded."""


class _Entry(NamedTuple):
    brush: Brush
    name: str
    """As it is shown, with its margins."""
    width: int


class Palette(LineWidget, can_focus=True):
    """A table of the built-in brushes, and below it the taught labels, words and patches."""

    FOCUS_ON_CLICK = False

    def __init__(self, canvas: Canvas, invitation: str = "") -> None:
        """With an invitation, a row is kept for the user's own brushes, and it fills that row."""
        super().__init__()
        self._canvas = canvas
        self._invitation = invitation
        self._rows: list[list[_Entry]] = []

    def height_for(self, width: int) -> int:
        """The least rows that it needs. More brushes never need more, but can use them."""
        return len(_table(self._in_table(), width)) + bool(self._invitation)

    def _in_table(self) -> list[Brush]:
        brushes = self._canvas.editor.palette.brushes
        if self._invitation:
            brushes = [brush for brush in brushes if brush in BUILT_IN]
        return [*sorted(brushes, key=lambda brush: _ORDER.get(brush, 0)), _ERASER]

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self._canvas.editor
        if self.is_focused:
            self._rows = _table([*COLOURS, _NO_COLOUR], width)
            advice = " A letter colours the brush. Its capital paints the colour alone."
            return [*self._lines_for(editor.ink.colour), [Segment(advice, self.theme.muted)]]
        self._rows = _table(in_table := self._in_table(), width)
        own = [brush for brush in editor.palette.brushes if brush not in in_table]
        own_rows = _own_rows(own, editor.brush, width, max(1, height - len(self._rows)))
        self._rows += own_rows
        is_colour_alone = editor.brush is None and editor.ink != Ink()
        lines = self._lines_for(None if is_colour_alone else editor.ink.label)
        if not own:
            lines.append([Segment(f" {self._invitation}", self.theme.muted)])
        elif hidden := len(own) - sum(map(len, own_rows)):
            lines[-1].append(Segment(f"+{hidden}", self.theme.muted))
        return lines

    def _lines_for(self, current: int | None) -> list[Line]:
        return [self._line(row, current) for row in self._rows]

    def _line(self, row: Sequence[_Entry], current: int | None) -> Line:
        theme = self.theme
        return [
            segment
            for brush, name, width in row
            for segment in (
                Segment(f" {brush.glyph} ", swatch(self.terminal, brush.colour)),
                Segment(name, theme.selected if brush.code == current else theme.text),
                Segment(set_cell_size("", width - _KEY_WIDTH - cell_len(name)), theme.text),
            )
        ]

    def key_bindings(self) -> Iterator[Binding]:
        yield Colouring.no_colour.bind(lambda: self._pick_colour(UNPAINTED))
        yield Colouring.leave_colours.bind(self._leave)

    def pick_colour(self, key: str) -> None:
        """Take the colour that a letter stands for, if any."""
        if colour := COLOURS.by_glyph.get(key.lower()):
            self._pick_colour(colour.code, alone=key.isupper())

    def _pick_colour(self, code: int, alone: bool = False) -> None:
        self._canvas.editor.pick_colour(code, alone)
        self._leave()

    def _leave(self) -> None:
        self.screen.set_focus(self._canvas)

    def on_click(self, event: events.Click) -> None:
        editor, x = self._canvas.editor, event.x
        for entry in self._rows[event.y] if event.y < len(self._rows) else []:
            if 0 <= x < entry.width:
                (editor.pick_colour if self.is_focused else editor.pick_label)(entry.brush.code)
                self._leave()
            x -= entry.width


def _name(brush: Brush, most: int) -> str:
    return clipped(printable(brush.name), most)


def _table(brushes: Sequence[Brush], width: int) -> list[list[_Entry]]:
    """Fill columns from the top, as `ls` does, in the fewest rows that hold them."""
    for rows in range(1, len(brushes) + 1):
        columns = [brushes[start : start + rows] for start in range(0, len(brushes), rows)]
        widths = [_KEY_WIDTH + 1 + max(cell_len(_name(b, 24)) for b in c) for c in columns]
        if sum(widths) <= width:
            break
    extra = min(4, max(0, width - sum(widths)) // len(columns))
    return [
        [
            _Entry(column[y], f"{' ' if extra else ''}{_name(column[y], 24)} ", least + extra)
            for column, least in zip(columns, widths, strict=True)
            if y < len(column)
        ]
        for y in range(rows)
    ]


def _flowed(brushes: Sequence[Brush], width: int, most_rows: int) -> list[list[_Entry]] | None:
    """Wrap brushes like text, with the longest names that fit. None if even the shortest do not."""
    for most in _NAME_WIDTHS:
        rows: list[list[_Entry]] = []
        room = 0
        for brush in brushes:
            name = f"{' ' * (most > _NAME_WIDTHS[-2])}{_name(brush, most)} "
            entry = _Entry(brush, name, _KEY_WIDTH + cell_len(name))
            if entry.width > room:
                rows.append([])
                room = width
            rows[-1].append(entry)
            room -= entry.width
        if len(rows) <= most_rows:
            return rows
    return None


def _own_rows(
    brushes: Sequence[Brush], current: Brush | None, width: int, most_rows: int
) -> list[list[_Entry]]:
    """If some must be left out, it is those farthest from the current one."""
    shown = sorted(brushes, key=lambda brush: (GLYPHS + brush.glyph).index(brush.glyph))
    while (rows := _flowed(shown, width, most_rows)) is None:
        if len(shown) == len(brushes):
            width -= len("+99")
        shown.pop(0 if current in shown[len(shown) // 2 :] else -1)
    return rows
