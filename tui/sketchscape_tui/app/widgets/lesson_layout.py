"""How a teaching or correcting screen is shared out."""

from textual.widget import Widget

from sketchscape_tui.app.widgets.canvas import Canvas
from sketchscape_tui.app.widgets.palette import Palette
from sketchscape_tui.render.blocks import fit

_FOOTER = 2
_FRAME = 2
_CANVAS_SHARE = 0.6
"""Of the screen's width, at most."""


class LessonLayout(Widget):
    """A canvas in the shape of its photo, a pane beside it, and the palette below."""

    BLANK = True
    DEFAULT_CSS = """
    LessonLayout {
        height: 1fr;
        layout: grid;
        grid-size: 2 2;
        & > * { width: 100%; height: 100%; }
        & > Palette { column-span: 2; }
    }
    """

    def __init__(
        self, canvas: Canvas, palette: Palette, beside: Widget, photo_size: tuple[int, int]
    ) -> None:
        super().__init__(canvas, beside, palette)
        self._canvas = canvas
        self._palette = palette
        self._photo_size = photo_size

    def share_out(self) -> None:
        width, height = self.app.size
        palette_rows = self._palette.height_for(width)
        most_columns = max(4, int(width * _CANVAS_SHARE) - _FRAME)
        most_rows = max(4, height - _FOOTER - _FRAME - palette_rows)
        columns, rows = fit(self._photo_size, most_columns, most_rows)
        self.styles.grid_columns = (max(columns, 4) + _FRAME, "1fr")
        self.styles.grid_rows = ("1fr", palette_rows)
        self._canvas.styles.height = max(rows, 4) + _FRAME
