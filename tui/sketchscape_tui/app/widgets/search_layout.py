"""How the search screen is shared out. A character is twice as tall as it is wide."""

from collections.abc import Callable
from typing import NamedTuple

from textual.widget import Widget

from sketchscape.grids import CELLS
from sketchscape_tui.app.widgets.canvas import Canvas
from sketchscape_tui.app.widgets.palette import Palette

_FOOTER = 2
_FRAME = 2


class Plan(NamedTuple):
    """The inside of the canvas, and the palette that goes under it."""

    columns: int
    rows: int
    is_palette_wide: bool
    """Whether it runs under the results too."""


def plan_screen(width: int, height: int, palette_height: Callable[[int], int]) -> Plan:
    """Give the canvas the largest size that leaves room for the palette and four results.

    >>> [plan_screen(*size, lambda _: 2)[:2] for size in ((80, 24), (120, 40), (200, 70))]
    [(32, 16), (64, 32), (128, 64)]
    """
    room = height - _FOOTER - _FRAME
    palette_rows = palette_height(width)
    if room - palette_rows >= CELLS and width >= CELLS + 16:
        columns, rows = 2 * CELLS if width >= 2 * CELLS + 44 else CELLS, CELLS
    else:
        rows = max(4, min(CELLS // 2, room - palette_rows, max(width // 5, (width - 48) // 2)))
        columns = 2 * rows
    return Plan(columns, rows, is_palette_wide=rows + palette_height(columns + _FRAME) > room)


class SearchLayout(Widget):
    """All of the search screen above the footer."""

    BLANK = True
    DEFAULT_CSS = """
    SearchLayout {
        height: 1fr;
        layout: grid;
        grid-size: 2 2;
        & > * { width: 100%; height: 100%; }
    }
    """

    def __init__(self, canvas: Canvas, palette: Palette, results: Widget) -> None:
        super().__init__(canvas, results, palette)
        self._palette = palette
        self._results = results
        self._plan: Plan | None = None

    def share_out(self) -> None:
        """Its screen calls this after any input but a motion, and at any change of size."""
        plan = plan_screen(*self.app.size, self._palette.height_for)
        if plan != self._plan:
            self._plan = plan
            self.styles.grid_columns = (plan.columns + _FRAME, "1fr")
            self.styles.grid_rows = (plan.rows + _FRAME, "1fr")
            self._results.styles.row_span = 1 if plan.is_palette_wide else 2
            self._palette.styles.column_span = 2 if plan.is_palette_wide else 1
