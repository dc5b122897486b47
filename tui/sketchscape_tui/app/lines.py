"""Widgets that are handed whole frames, and send the terminal only what differs.

Textual compares nothing, and a new border title makes it resend all that the border holds. So
these widgets draw their own frames, and dirty each row only as far as its last change.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from sketchscape_tui.app.theme import pens
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.text import to_ascii


class LineWidget(Widget):
    """Subclasses implement `draw`, and call `redraw` when anything may have changed."""

    def __init__(self, look: Look, id: str | None = None) -> None:
        super().__init__(id=id)
        self.look = look
        self.pens = pens(look)
        self._lines: list[Line] = []
        self._strips: list[Strip] = []

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def on_resize(self) -> None:
        self._lines, self._strips = [], []
        self.redraw()

    def redraw(self) -> None:
        width, height = self.size
        if width < 3 or not height:
            return
        lines = self.draw(width, height)[:height]
        lines += [[]] * (height - len(lines))
        if len(self._lines) != height:
            self._lines, self._strips = lines, [self._strip(line) for line in lines]
            self.refresh()
            return
        for y, (old, new) in enumerate(zip(self._lines, lines, strict=True)):
            if old != new:
                before, self._strips[y] = self._strips[y], self._strip(new)
                self.refresh(Region(0, y, _changed_width(before, self._strips[y]), 1))
        self._lines = lines

    def render_lines(self, crop: Region) -> list[Strip]:
        # The lines already suit the terminal, so Textual's styling and filters are passed by.
        strips = self._strips[crop.y : crop.bottom]
        if strips and (crop.x or crop.width != strips[0].cell_length):
            strips = [strip.crop_extend(crop.x, crop.right, self.pens.text) for strip in strips]
        return strips + [Strip.blank(crop.width, self.pens.text)] * (crop.height - len(strips))

    def _strip(self, line: Line) -> Strip:
        if self.look.ascii_only:
            line = [Segment(to_ascii(text), style) for text, style, _ in line]
        return Strip(line).adjust_cell_length(self.size.width, self.pens.text)


class Drawn(LineWidget):
    """A `LineWidget` whose screen does the drawing."""

    def __init__(self, look: Look, draw: Callable[[int, int], list[Line]], id: str) -> None:
        super().__init__(look, id)
        self._draw = draw

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw(width, height)


class Panel(LineWidget):
    """A `LineWidget` that can put a frame round its lines."""

    def framed(self, body: Sequence[Line], title: Line, subtitle: Line) -> list[Line]:
        """The body's lines must be two columns narrower than the widget."""
        box = "┏┓┗┛━┃" if self.has_focus and not self.look.colours else "╭╮╰╯─│"
        style = self.pens.focus if self.has_focus else self.pens.frame
        side = Segment(box[5], style)

        def edge(corners: str, words: Line) -> Line:
            room = max(0, self.size.width - 6)
            length = min(room, Segment.get_line_length(words))
            if not length:
                return [Segment(corners[0] + box[4] * (self.size.width - 2) + corners[1], style)]
            return [
                Segment(f"{corners[0]}{box[4]} ", style),
                *Segment.adjust_line_length(words, length),
                Segment(f" {box[4] * (room - length + 1)}{corners[1]}", style),
            ]

        return [
            edge(box[:2], title),
            *([side, *line, side] for line in body),
            edge(box[2:4], subtitle),
        ]

    def on_focus(self) -> None:
        self.call_next(self.redraw)

    def on_blur(self) -> None:
        self.call_next(self.redraw)

    def padded(self, lines: Sequence[Line]) -> list[Line]:
        """Cut or fill lines to the inside of the frame."""
        width, height = self.size
        rows = zip_longest(lines[: height - 2], range(height - 2))
        return [
            Segment.adjust_line_length(line or [], width - 2, self.pens.text) for line, _ in rows
        ]


def _changed_width(old: Strip, new: Strip) -> int:
    """The width of a row, less what is the same at its right-hand end."""
    width = new.cell_length
    for before, after in zip(reversed(old), reversed(new), strict=False):
        if before != after:
            break
        width -= after.cell_length
    return max(1, width)
