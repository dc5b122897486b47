"""A sketch: what the user remembers to be where."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from sketchscape.errors import QueryError
from sketchscape.grids import CELLS, UNPAINTED, Bytes, Mask
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import BUILT_IN, Label, Vocabulary


def blank_grid() -> Bytes:
    return np.full((CELLS, CELLS), UNPAINTED, np.uint8)


@dataclass(frozen=True, eq=False)
class Sketch:
    """Two (64, 64) grids of codes, stretched over the whole upright photo.

    It keeps read-only copies of them, so it can be handed to another thread or kept for undo.
    """

    labels: Bytes = field(default_factory=blank_grid)
    colours: Bytes = field(default_factory=blank_grid)
    vocabulary: Vocabulary = BUILT_IN
    """What the codes in `labels` mean."""

    def __post_init__(self) -> None:
        for layer, table in (("labels", self.vocabulary), ("colours", COLOURS)):
            grid = np.asarray(getattr(self, layer))
            codes = [UNPAINTED, *(label.code for label in table)]
            if grid.shape != (CELLS, CELLS) or not np.isin(grid, codes).all():
                raise QueryError(f"a sketch's {layer} must be a {CELLS}x{CELLS} grid of codes")
            grid = grid.astype(np.uint8)
            grid.flags.writeable = False
            object.__setattr__(self, layer, grid)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sketch)
            and np.array_equal(self.labels, other.labels)
            and np.array_equal(self.colours, other.colours)
        )

    @property
    def is_blank(self) -> bool:
        return bool((self.labels == UNPAINTED).all() and (self.colours == UNPAINTED).all())

    def check_painted(self) -> None:
        if self.is_blank:
            raise QueryError("the sketch is empty: nothing is painted")

    def label_regions(self) -> dict[Label, Mask]:
        """Where each label that is in use was painted."""
        return _regions(self.labels, self.vocabulary)

    def colour_regions(self) -> dict[Label, Mask]:
        """Where each colour that is in use was painted."""
        return _regions(self.colours, COLOURS)

    def in_vocabulary(self, vocabulary: Vocabulary) -> Self:
        """Recode it by name, since a taught label has another code in another library."""
        if vocabulary is self.vocabulary:
            return self
        labels = blank_grid()
        for label, region in self.label_regions().items():
            labels[region] = vocabulary.named(label.name).code
        return type(self)(labels, self.colours, vocabulary)


def _regions(grid: Bytes, table: Vocabulary) -> dict[Label, Mask]:
    codes = np.flatnonzero(np.bincount(grid.ravel())[:UNPAINTED])
    return {table[code]: grid == code for code in codes.tolist()}
