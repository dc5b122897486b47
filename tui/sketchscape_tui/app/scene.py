"""What the inside of the canvas shows: a backdrop, the sketch, the shape in hand, the cursor."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sketchscape.colours import COLOURS
from sketchscape.grids import CELLS, UNPAINTED
from sketchscape.sketching import drawing
from sketchscape.sketching.editor import Editor, Tool
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.theme import ACCENT, MUTED, TEXT
from sketchscape_tui.render.blocks import picture_cells
from sketchscape_tui.render.cells import Cells
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.sketches import PAPER, Viewport, rgb, sketch_cells

if TYPE_CHECKING:
    from PIL.Image import Image


class Scene:
    """Keeps its last frame, so that a cursor move costs only the rows that it touches."""

    def __init__(self, look: Look, backdrop: "Image | None", welcome: Sequence[str]) -> None:
        self._look = look
        self._backdrop = backdrop
        self._welcome = welcome
        self._paper, self._text, self._accent = look.nearest(
            [rgb(colour) for colour in (PAPER, TEXT, ACCENT)]
        ).tolist()
        self._still: tuple[Sketch, Viewport, Cells, list[Line]] | None = None

    def lines(self, sketch: Sketch, view: Viewport, editor: Editor | None) -> list[Line]:
        """Draw a sketch, with an editor's cursor on it if one is given."""
        still, lines = self._without_cursor(sketch, view)
        if editor is None:
            return lines
        cells = Cells(*(layer.copy() for layer in still))  # type: ignore[arg-type]
        if editor.tool is Tool.BRUSH:
            self._footprint(cells, view, editor)
        elif editor.tool is not Tool.NUDGE:
            self._hatch(cells, view, sketch, editor.sketch)
        y, x = view.character_at(editor.cursor)
        if view.holds(editor.cursor):
            at = y, slice(x, x + view.cell_width)
            cells.glyphs[at] = " " if self._look.colours else "█"
            cells.glyphs[y, x] = "+" if self._look.colours else "█"
            cells.foreground[at], cells.background[at] = self._paper, self._accent
        touched = np.any([a != b for a, b in zip(cells, still, strict=True)], axis=(0, 2))
        return [cells.line(y, self._look) if touched[y] else line for y, line in enumerate(lines)]

    def _without_cursor(self, sketch: Sketch, view: Viewport) -> tuple[Cells, list[Line]]:
        if self._still and self._still[:2] == (sketch, view):
            return self._still[2:]
        cells = sketch_cells(sketch, view, self._look)
        if self._backdrop is not None:
            self._show_through(cells, view, sketch, self._backdrop)
        elif sketch.is_blank and self._welcome:
            self._greet(cells, view)
        self._still = (sketch, view, cells, cells.lines(self._look))
        return self._still[2:]

    def _show_through(self, cells: Cells, view: Viewport, sketch: Sketch, photo: "Image") -> None:
        across, down = photo.width / CELLS, photo.height / CELLS
        left, top = view.left * across, view.top * down
        window = photo.crop((left, top, left + view.width * across, top + view.height * down))
        upper, lower, columns = view.samples()
        bare = (sketch.labels == UNPAINTED) & (sketch.colours == UNPAINTED)
        shows = bare[upper, columns] & bare[lower, columns]
        behind = picture_cells(window, view.columns, view.rows, self._look)
        for layer, photo_layer in zip(cells, behind, strict=True):
            layer[shows] = photo_layer[shows]

    def _greet(self, cells: Cells, view: Viewport) -> None:
        """Write the welcome round the middle. What is between backticks is a key."""
        width = max(len(line.replace("`", "")) for line in self._welcome)
        top, left = view.rows // 2 - len(self._welcome) // 2, (view.columns - width) // 2
        if len(self._welcome) > view.rows or left < 0:
            return
        bottom, right = top + len(self._welcome), left + width
        cells.glyphs[max(0, top - 1) : bottom + 1, max(0, left - 2) : right + 2] = " "
        for y, line in enumerate(self._welcome, start=top):
            x = left
            for index, words in enumerate(line.split("`")):
                at = y, slice(x, x := x + len(words))
                cells.glyphs[at] = list(words)
                cells.foreground[at] = self._accent if index % 2 else self._text

    def _footprint(self, cells: Cells, view: Viewport, editor: Editor) -> None:
        """Show where the brush would paint, as a mesh of its colour."""
        upper, _, columns = view.samples()
        under = drawing.dab(editor.cursor, editor.size)[upper, columns]
        ink, colour = editor.ink, MUTED
        if ink.colour != UNPAINTED:
            colour = COLOURS[ink.colour].colour
        elif ink.label != UNPAINTED:
            colour = editor.sketch.vocabulary[ink.label].colour
        tint = self._look.nearest(rgb(colour))
        cells.glyphs[under] = ":" if self._look.ascii_only else "░"
        cells.foreground[under] = np.where(cells.background[under] == tint, self._paper, tint)

    def _hatch(self, cells: Cells, view: Viewport, preview: Sketch, sketch: Sketch) -> None:
        """Mark what has not landed yet."""
        upper, _, columns = view.samples()
        pending = (preview.labels != sketch.labels) | (preview.colours != sketch.colours)
        cells.glyphs[pending[upper, columns] & (cells.glyphs != "▄")] = "/"
