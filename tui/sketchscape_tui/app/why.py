"""Why a photo ranked: its labels beside the sketch, and where the two agree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from rich.segment import Segment

from sketchscape import Library
from sketchscape.grids import UNPAINTED, Mask
from sketchscape.labels import Label
from sketchscape.results import Photo
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.theme import ERROR, pens, swatch
from sketchscape_tui.render.blocks import fit, picture_cells
from sketchscape_tui.render.cells import Cells
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.sketches import PAPER, Viewport, rgb, sketch_cells
from sketchscape_tui.render.text import printable
from sketchscape_tui.render.tiles import side_by_side

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True, slots=True)
class Why:
    labels: Sketch
    """The photo's label map."""
    sketch: Sketch | None
    agreement: Mask
    """The painted cells where the photo shows what was painted."""

    @classmethod
    def of(cls, library: Library, photo: Photo, sketch: Sketch | None) -> "Why":
        label_map = library.label_map(photo)
        agreement = np.zeros(label_map.shape, bool)
        for label, region in sketch.label_regions().items() if sketch else ():
            agreement |= region & library.found(label, photo)
        return cls(Sketch(label_map), sketch, agreement)

    def panels(self, image: "Image", width: int, height: int, look: Look) -> list[Line]:
        """Two or four titled panels in the photo's shape, as large as they fit."""
        count = 4 if self.sketch else 2
        layouts = [
            (fit(image.size, width // across - 2, height * across // count - 1), across)
            for across in (2, count)
        ]
        (columns, rows), across = max(layouts)
        view = Viewport(rows, columns)
        panels = {
            "The photo": picture_cells(image, columns, rows, look),
            "Its labels": sketch_cells(self.labels, view, look),
        }
        if self.sketch:
            panels["Your sketch"] = sketch_cells(self.sketch, view, look)
            panels["Where labels agree"] = self._overlap(self.sketch, view, look)
        style = pens(look)
        tiles = [
            [[Segment(title[:columns].ljust(columns), style.strong)], *cells.lines(look)]
            for title, cells in panels.items()
        ]
        return [
            line
            for start in range(0, count, across)
            for line in side_by_side(tiles[start : start + across], Segment("  ", style.text))
        ]

    def legend(self, look: Look) -> Line:
        """How much of each painted label agrees; without a sketch, how much each label covers."""
        shares: dict[Label, float] = {
            label: float((self.agreement[region] if self.sketch else region).mean())
            for label, region in (self.sketch or self.labels).label_regions().items()
        }
        if not shares:
            return [Segment("Only labels are compared here, not colours.", pens(look).muted)]
        line = [Segment("Agrees " if self.sketch else "Covers ", pens(look).muted)]
        for label, share in sorted(shares.items(), key=lambda item: -item[1]):
            line += [
                Segment(f" {label.glyph} ", swatch(look, label.colour)),
                Segment(f" {printable(label.name)} {share:.0%}  ", pens(look).text),
            ]
        return line

    def _overlap(self, sketch: Sketch, view: Viewport, look: Look) -> Cells:
        differs = (sketch.labels != UNPAINTED) & ~self.agreement
        agreeing = np.where(self.agreement, sketch.labels, UNPAINTED)
        cells = sketch_cells(Sketch(agreeing, vocabulary=sketch.vocabulary), view, look)
        upper, lower, columns = view.samples()
        struck = differs[upper, columns] & differs[lower, columns]
        cells.glyphs[struck] = "!"
        cells.foreground[struck], cells.background[struck] = look.nearest([rgb(ERROR), rgb(PAPER)])
        return cells
