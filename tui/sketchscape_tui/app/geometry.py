"""How the screen is shared out. A character is twice as tall as it is wide."""

from typing import NamedTuple

from sketchscape.grids import CELLS
from sketchscape.sketching.labels import Vocabulary
from sketchscape_tui.app.palette import palette_height

_FOOTER = 2
_FRAME = 2


class Plan(NamedTuple):
    """The inside of the canvas, and the palette that goes under it."""

    columns: int
    rows: int
    is_palette_wide: bool
    """Whether it runs under the results too."""


def plan_screen(width: int, height: int, vocabulary: Vocabulary) -> Plan:
    """Give the canvas the largest size that leaves room for the palette and four results.

    >>> from sketchscape.sketching.labels import BUILT_IN
    >>> [plan_screen(*size, BUILT_IN)[:2] for size in ((80, 24), (120, 40), (200, 70))]
    [(32, 16), (64, 32), (128, 64)]
    """
    room = height - _FOOTER - _FRAME
    palette_rows = palette_height(vocabulary, width)
    if room - palette_rows >= CELLS and width >= CELLS + 16:
        columns, rows = 2 * CELLS if width >= 2 * CELLS + 44 else CELLS, CELLS
    else:
        rows = max(4, min(CELLS // 2, room - palette_rows, max(width // 5, (width - 48) // 2)))
        columns = 2 * rows
    narrow_rows = palette_height(vocabulary, columns + _FRAME)
    return Plan(columns, rows, is_palette_wide=rows + narrow_rows > room)


class Tiling(NamedTuple):
    """A page of results. A tile holds a picture, a caption, and a margin on each side."""

    across: int
    down: int
    width: int
    height: int
    picture_rows: int

    @property
    def picture_columns(self) -> int:
        return self.width - 2

    @property
    def page(self) -> int:
        return self.across * self.down


def plan_tiles(width: int, height: int) -> Tiling:
    """Tiles about the shape of a 3:2 photo, larger in a larger pane.

    >>> plan_tiles(44, 16)
    Tiling(across=2, down=2, width=22, height=8, picture_rows=7)
    """
    across = max(1 + (width >= 28), round(width / 31))
    columns = max(3, width // across)
    snug = (columns - 2) / 3
    down = max(2, int(height / (snug + 1) + 0.2))
    rows = max(2, height // down)
    return Tiling(across, down, columns, rows, rows - (2 if rows - 1 > snug + 0.5 else 1))
