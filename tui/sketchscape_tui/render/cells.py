"""Arrays of coloured characters, and the fewest segments that draw them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment

from sketchscape.grids import Ints
from sketchscape_tui.render.look import Line, Look


class Cells(NamedTuple):
    """Three (rows, columns) arrays: the characters, and their colours as `Look` numbers them."""

    glyphs: NDArray[np.str_]
    foreground: Ints
    background: Ints

    def copy(self) -> "Cells":
        return Cells(self.glyphs.copy(), self.foreground.copy(), self.background.copy())

    def line(self, row: int, look: Look) -> Line:
        """One row, with equal neighbours merged: each segment costs some 25 bytes to send."""
        text = "".join(self.glyphs[row].tolist())
        if not look.colours:
            return [Segment(text)]
        line = []
        start, ink, paper = 0, None, self.background[row, 0].item()
        cells = zip(text, self.foreground[row].tolist(), self.background[row].tolist(), strict=True)
        for column, (glyph, foreground, background) in enumerate(cells):
            if background != paper or (glyph != " " and ink not in (None, foreground)):
                line.append(_segment(text[start:column], ink, paper, look))
                start, ink, paper = column, None, background
            if glyph != " ":  # a space suits any foreground
                ink = foreground
        return [*line, _segment(text[start:], ink, paper, look)]

    def lines(self, look: Look) -> list[Line]:
        return [self.line(row, look) for row in range(len(self.glyphs))]


def _segment(text: str, ink: int | None, paper: int, look: Look) -> Segment:
    return Segment(text, look.style(paper if ink is None else ink, paper))
