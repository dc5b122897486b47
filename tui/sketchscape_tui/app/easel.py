"""The layout that searching, teaching and correcting share."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.widget import Widget

from sketchscape.sketching.editor import Tool
from sketchscape_tui.app.actions import Action, Scope
from sketchscape_tui.app.canvas import Canvas
from sketchscape_tui.app.geometry import plan_screen
from sketchscape_tui.app.keyed import KeyedScreen
from sketchscape_tui.app.keymap import Keymap
from sketchscape_tui.app.palette import Palette


class Easel(KeyedScreen):
    """A canvas over its palette, with another pane beside them."""

    AUTO_FOCUS = "Canvas"
    DEFAULT_CSS = """
    Easel {
        layout: grid;
        grid-size: 2 3;
        & > LineWidget { width: 100%; height: 100%; }
        & > KeyBar { column-span: 2; }
    }
    """

    def __init__(self, keymap: Keymap, canvas: Canvas, beside: Widget) -> None:
        super().__init__(canvas.look, keymap)
        self.canvas = canvas
        self.palette = Palette(canvas)
        self._beside = beside

    def compose(self) -> ComposeResult:
        self.share_out()
        yield from (self.canvas, self._beside, self.palette, self.footer)

    def share_out(self) -> None:
        plan = plan_screen(*self.app.size, self.canvas.editor.sketch.vocabulary)
        self.styles.grid_columns = (plan.columns + 2, "1fr")
        self.styles.grid_rows = (plan.rows + 2, "1fr", 2)
        self._beside.styles.row_span = 1 if plan.is_palette_wide else 2
        self.palette.styles.column_span = 2 if plan.is_palette_wide else 1

    def painting_handlers(self, others: Mapping[Scope, object]) -> dict[Scope, object]:
        """A shape in hand comes first, then any others, then the canvas."""
        handlers: dict[Scope, object] = {"shape": self.canvas, **others, "canvas": self.canvas}
        if self.canvas.editor.tool is Tool.BRUSH:
            del handlers["shape"]
        return handlers

    def footer_name(self, action: Action) -> str:
        if action.id == "switch":
            return "results" if self.focused is self.canvas else "canvas"
        if action.id == "pen" and self.canvas.is_pen_down:
            return "pen up"
        return super().footer_name(action)

    def action_switch(self) -> None:
        self.canvas.editor.finish()
        self.canvas.sync()
        self.set_focus(self.canvas if self.focused is self._beside else self._beside)

    def on_resize(self) -> None:
        self.share_out()

    def on_screen_resume(self) -> None:
        self.share_out()  # it is not told of a resize while it lies two screens deep

    def on_canvas_retooled(self) -> None:
        self.palette.redraw()
        self.footer.redraw()

    def on_descendant_focus(self) -> None:
        self.palette.redraw()
