"""Why a photo ranked: its labels beside the sketch, and where the two agree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from rich.segment import Segment

from sketchscape import Library
from sketchscape.grids import Mask
from sketchscape.results import Photo
from sketchscape.sketching.brushes import Brush
from sketchscape.sketching.drawing import Ink, paint
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.theme import ERROR, swatch, text_styles
from sketchscape_tui.render.blocks import fit, picture_cells
from sketchscape_tui.render.cells import Cells, Line
from sketchscape_tui.render.sketches import PAPER, Viewport, rgb, sketch_cells
from sketchscape_tui.render.text import printable
from sketchscape_tui.render.tiles import side_by_side
from sketchscape_tui.terminal.capabilities import TerminalCapabilities

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True, slots=True)
class Why:
    labels: Sketch
    """The photo's label map."""
    sketch: Sketch | None
    shares: dict[Brush, float]
    """How much of each painted label and colour agrees; with no sketch, what each label covers."""
    differs: Mask
    """The painted cells where the photo lacks the label, or the colour."""

    @classmethod
    def of(cls, library: Library, photo: Photo, sketch: Sketch | None) -> "Why":
        labels = Sketch(library.label_map(photo))
        shares, differs = {}, np.zeros(labels.labels.shape, bool)
        if sketch:
            for label, region in (sketch.label_regions() | sketch.colour_regions()).items():
                found = library.found(label, photo)
                shares[label] = float(found[region].mean())
                differs |= region & ~found
        else:
            shares = {label: float(cells.mean()) for label, cells in labels.label_regions().items()}
        return cls(labels, sketch, shares, differs)

    def panels(
        self, image: "Image", width: int, height: int, terminal: TerminalCapabilities
    ) -> list[Line]:
        """Two or four titled panels in the photo's shape, as large as they fit."""
        count = 4 if self.sketch else 2
        layouts = [
            (fit(image.size, width // across - 2, height * across // count - 1), across)
            for across in (2, count)
        ]
        (columns, rows), across = max(layouts)
        view = Viewport(rows, columns)
        panels = {
            "The photo": picture_cells(image, columns, rows, terminal),
            "Its labels": sketch_cells(self.labels, view, terminal),
        }
        if self.sketch:
            panels["Your sketch"] = sketch_cells(self.sketch, view, terminal)
            panels["Where they agree"] = self._overlap(self.sketch, view, terminal)
        style = text_styles(terminal)
        tiles = [
            [[Segment(title[:columns].ljust(columns), style.strong)], *cells.lines(terminal)]
            for title, cells in panels.items()
        ]
        return [
            line
            for start in range(0, count, across)
            for line in side_by_side(tiles[start : start + across], Segment("  ", style.text))
        ]

    def legend(self, terminal: TerminalCapabilities) -> Line:
        line = [Segment("Agrees " if self.sketch else "Covers ", text_styles(terminal).muted)]
        for label, share in sorted(self.shares.items(), key=lambda item: -item[1]):
            line += [
                Segment(f" {label.glyph} ", swatch(terminal, label.colour)),
                Segment(f" {printable(label.name)} {share:.0%}  ", text_styles(terminal).text),
            ]
        return line

    def _overlap(self, sketch: Sketch, view: Viewport, terminal: TerminalCapabilities) -> Cells:
        cells = sketch_cells(paint(sketch, self.differs, Ink()), view, terminal)
        upper, lower, columns = view.samples()
        struck = self.differs[upper, columns] & self.differs[lower, columns]
        cells.glyphs[struck] = "!"
        cells.foreground[struck], cells.background[struck] = terminal.nearest(
            [rgb(ERROR), rgb(PAPER)]
        )
        return cells
