"""The canvas: an editor's sketch on screen, under the keyboard and the mouse."""

from typing import TYPE_CHECKING

from rich.segment import Segment
from textual import events
from textual.message import Message

from sketchscape.grids import CELLS, UNPAINTED
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.drawing import Cell, Ink
from sketchscape.sketching.editor import Editor, Tool
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.keymap import ERASER
from sketchscape_tui.app.lines import Panel
from sketchscape_tui.app.scene import Scene
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.sketches import Viewport
from sketchscape_tui.render.text import printable, shorten

if TYPE_CHECKING:
    from PIL.Image import Image

_RIGHT_BUTTON = 3


class Canvas(Panel, can_focus=True):
    """Handles the `canvas` and `shape` actions. The sketch is stretched over its whole frame."""

    class Changed(Message):
        """The sketch on show is no longer what it was."""

    class Retooled(Message):
        """The brush, the tool or the pen is no longer what it was."""

    def __init__(
        self,
        editor: Editor,
        look: Look,
        heading: str,
        *,
        backdrop: "Image | None" = None,
        welcome: str = "",
    ) -> None:
        """A backdrop shows through unpainted cells.

        The welcome is written on a blank sketch. Two empty lines in it make room for the cursor.
        """
        super().__init__(look)
        self.editor = editor
        self._heading = heading
        self.shown = editor.sketch
        self._scene = Scene(look, backdrop, welcome)
        self._proposal: Sketch | None = None
        self._window: Cell | None = None  # the top left cell, while zoomed
        self._is_dragging = False
        self._state: tuple[object, ...] = ()

    @property
    def can_zoom(self) -> bool:
        return min(self.size) - 2 < CELLS

    @property
    def is_pen_down(self) -> bool:
        return self.editor.is_pen_down

    @property
    def view(self) -> Viewport:
        rows, columns = max(1, self.size.height - 2), max(2, self.size.width - 2)
        if self._window is None or not self.can_zoom:
            return Viewport(rows, columns)
        height, width = min(rows, CELLS), min(columns // 2, CELLS)
        top, left = (
            min(max(at, 0), CELLS - span)
            for at, span in zip(self._window, (height, width), strict=True)
        )
        return Viewport(rows, columns, top, left, height, width)

    def propose(self, sketch: Sketch | None) -> None:
        """Show a sketch in place of the editor's, without touching its history."""
        self._proposal = sketch
        self.sync()

    def sync(self) -> None:
        """Catch up with the editor. Call it after changing the editor from outside."""
        editor = self.editor
        before, self.shown = self.shown, self._proposal or editor.preview
        if before != self.shown:
            self.post_message(self.Changed())
        if not self.view.holds(editor.cursor):
            self._centre_window()
        self.redraw()
        state = (editor.ink, editor.tool, editor.is_pen_down)
        if state != self._state:
            self._state = state
            self.post_message(self.Retooled())

    def draw(self, width: int, height: int) -> list[Line]:
        is_live = self.has_focus and self._proposal is None
        body = self._scene.lines(self.shown, self.view, self.editor if is_live else None)
        return self.framed(body, self._title(), self._subtitle())

    def _title(self) -> Line:
        ink = self.editor.ink
        tables = ((COLOURS, ink.colour), (self.editor.sketch.vocabulary, ink.label))
        names = [table[code].name for table, code in tables if code != UNPAINTED] or ["eraser"]
        return [
            Segment(f"{shorten(self._heading, 16)}  ", self.pens.strong),
            Segment(printable(" ".join(names)), self.pens.accent),
        ]

    def _subtitle(self) -> Line:
        editor, view = self.editor, self.view
        line = [Segment(f"{editor.tool} {editor.size}", self.pens.muted)]
        if editor.tool is not Tool.BRUSH:
            line = [Segment(f"{editor.tool} in hand", self.pens.accent)]
        elif editor.is_pen_down and not self._is_dragging:
            line.append(Segment(" pen down", self.pens.accent))
        if view != Viewport(view.rows, view.columns):
            line.append(Segment(" · row {}, col {}".format(*editor.cursor), self.pens.muted))
        return line

    def _centre_window(self) -> None:
        row, column = self.editor.cursor
        self._window = Cell(row - (self.size.height - 2) // 2, column - (self.size.width - 2) // 4)

    def take_key(self, key: str) -> bool:
        """Pick the brush that a letter or digit stands for."""
        brushes = {label.glyph: label.code for label in self.editor.sketch.vocabulary.brushes}
        code = (brushes | {ERASER: UNPAINTED}).get(key)
        if code is not None:
            self.editor.pick_label(code)
            self.sync()
        return code is not None

    def load(self, sketch: Sketch) -> None:
        self.editor.load(sketch)
        self.propose(None)
        self.post_message(self.Changed())  # even if it is the same: it is asked for anew

    def action_move(self, cells: int, down: int, right: int) -> None:
        """Move by about that many cells, and by at least one that can be seen."""
        self.editor.move_to(self.view.step(self.editor.cursor, down, right, cells))
        self.sync()

    def action_paint(self) -> None:
        editor = self.editor
        if editor.tool.is_dragged and editor.anchor is None:
            editor.anchor = editor.cursor
        else:
            editor.land()
        self.sync()

    def action_pen(self) -> None:
        if self.editor.is_pen_down:
            self.editor.drop()
        else:
            self.editor.lower_pen()
        self.sync()

    def action_use(self, tool: Tool) -> None:
        """Shapes wait to be placed, and land at a second press. Other tools act at once."""
        if self.editor.tool is tool:
            self.action_paint()
            return
        self.editor.take_up(tool)
        if not tool.is_dragged and tool is not Tool.PEAK:
            self.editor.land()
        self.sync()

    def action_hold(self, tool: Tool) -> None:
        """Take up a tool for the mouse to place."""
        self.editor.take_up(tool, anchored=False)
        self.sync()

    def action_drop(self) -> None:
        self.editor.drop()
        self.sync()

    def action_size(self, steps: int) -> None:
        self.editor.resize(steps)
        self.sync()

    def action_zoom(self) -> None:
        if self._window is None:
            self._centre_window()
        else:
            self._window = None
        self.sync()

    def action_undo(self) -> None:
        self.editor.undo()
        self.sync()

    def action_redo(self) -> None:
        self.editor.redo()
        self.sync()

    def action_clear(self) -> None:
        self.load(Sketch(vocabulary=self.editor.sketch.vocabulary))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        editor = self.editor
        if not self.size.region.shrink((1, 1, 1, 1)).contains(event.x, event.y):
            return
        if editor.is_pen_down:
            editor.drop()
        editor.move_to(self.view.cell_at(event.y - 1, event.x - 1))
        if event.button == _RIGHT_BUTTON:
            editor.ink = Ink.at(editor.sketch, editor.cursor)
        else:
            self._is_dragging = True
            self.capture_mouse()
            if editor.tool is Tool.BRUSH:
                editor.lower_pen()
            else:
                editor.anchor = editor.cursor
        self.sync()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        is_placing = self.editor.tool is not Tool.BRUSH and self.editor.anchor is None
        if self._is_dragging or is_placing:
            self.editor.move_to(self.view.cell_at(event.y - 1, event.x - 1))
            self.sync()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._is_dragging:
            self._is_dragging = False
            self.release_mouse()
            self.editor.move_to(self.view.cell_at(event.y - 1, event.x - 1))
            self.editor.finish()
            self.sync()

    def on_mouse_scroll_up(self) -> None:
        self.action_size(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_size(-1)
