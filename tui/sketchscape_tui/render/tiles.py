"""Ranked thumbnails with their captions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from sketchscape_tui.render.cells import Line
from sketchscape_tui.render.text import printable, shorten, to_ascii
from sketchscape_tui.terminal.capabilities import TerminalCapabilities

GAP = 2
"""The columns between tiles."""


@dataclass(frozen=True, slots=True)
class Caption:
    """The line under a thumbnail."""

    rank: int
    name: str
    score: float | None = None
    badges: str = ""
    """Short marks after the name, such as ★ for a remembered find."""

    def line(self, width: int, terminal: TerminalCapabilities, strong: Style, plain: Style) -> Line:
        """Exactly `width` columns. The name gives way first."""
        rank = f"{self.rank} "
        score = "" if self.score is None else f"{self.score:.0%}"
        tail = "".join(f" {part}" for part in (self.badges, score) if part)
        room = max(0, width - len(rank) - cell_len(tail))
        name = set_cell_size(shorten(printable(self.name), room), room)
        spell = to_ascii if terminal.ascii_only else str
        line = [Segment(rank, strong), Segment(spell(name), plain), Segment(spell(tail), strong)]
        return Segment.adjust_line_length(line, width)


def side_by_side(tiles: Iterable[list[Line]], gap: Segment) -> list[Line]:
    """Join tiles of one height from left to right."""
    return [
        list(chain.from_iterable([gap, *line] for line in lines))[1:]
        for lines in zip(*tiles, strict=True)
    ]


def boxed(lines: list[Line], columns: int, rows: int, blank: Style | None = None) -> list[Line]:
    """A picture's lines, centred at the foot of a box of exactly that size."""
    spare = columns - Segment.get_line_length(lines[0])
    before, after = ([Segment(" " * n, blank)] * (n > 0) for n in (spare // 2, spare - spare // 2))
    above = [[Segment(" " * columns, blank)]] * (rows - len(lines))
    return above + [[*before, *line, *after] for line in lines]
