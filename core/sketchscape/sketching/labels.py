"""The table of labels: everything that a cell can be said to show."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sketchscape.errors import QueryError, unknown
from sketchscape.grids import Bytes, Mask


@dataclass(frozen=True, slots=True)
class Label:
    """One row of a table of labels or of colours."""

    code: int
    """Its value in a grid."""
    glyph: str
    """Its key in the editor, and its character on the canvas and in a file."""
    name: str
    colour: str
    """How it is shown, as #rrggbb."""
    aliases: tuple[str, ...] = ()
    family: tuple[int, ...] = ()
    """The codes of its members, if it stands for several labels."""

    @property
    def members(self) -> tuple[int, ...]:
        """The codes in a photo's label map that count as this label."""
        return self.family or (self.code,)

    def cells_in(self, label_maps: Bytes) -> Mask:
        """Where label maps, of any shape, show this label."""
        cells: Mask = np.logical_or.reduce([label_maps == code for code in self.members])
        return cells


class Vocabulary:
    """A table of labels, looked up by code, glyph or name.

    >>> BUILT_IN.named("Sea").glyph
    'w'
    """

    def __init__(self, labels: Iterable[Label], kind: str = "label") -> None:
        self.kind = kind
        self._by_code = {label.code: label for label in labels}
        self.by_glyph = {label.glyph: label for label in self}
        self.by_name = {name: label for label in self for name in (label.name, *label.aliases)}

    def __iter__(self) -> Iterator[Label]:
        return iter(self._by_code.values())

    def __getitem__(self, code: int) -> Label:
        return self._by_code[code]

    def named(self, name: str) -> Label:
        """Find a label by its name or an alias, however it is capitalised or spaced."""
        name = canonical_name(name)
        if name not in self.by_name:
            raise QueryError(unknown(self.kind, name, self.by_name))
        return self.by_name[name]

    @property
    def brushes(self) -> list[Label]:
        """The labels that a user can paint."""
        return [label for label in self if label != OTHER]


def canonical_name(name: str) -> str:
    """Spell a name as the table does.

    >>> canonical_name(" Dead_Leaves")
    'dead-leaves'
    """
    return "-".join(unicodedata.normalize("NFC", name).lower().replace("_", " ").split())


LABELS = (
    Label(0, "u", "blue-sky", "#5fafff"),
    Label(1, "c", "cloud", "#c6c6c6"),
    Label(2, "w", "water", "#005fd7", aliases=("sea",)),
    Label(3, "m", "mountain", "#875faf"),
    Label(4, "r", "rock", "#af8787"),
    Label(5, "n", "snow", "#ffffff"),
    Label(6, "a", "sand", "#ffd787"),
    Label(7, "o", "soil", "#875f00"),
    Label(8, "t", "trees", "#005f00"),
    Label(9, "g", "grass", "#87d700"),
    Label(10, "d", "dead-leaves", "#d75f00"),
    Label(11, "x", "shadow", "#303030"),
    Label(12, "p", "road", "#767676", aliases=("concrete",)),
    Label(13, "b", "building", "#af0000"),
    Label(14, "e", "person", "#ff87d7"),
    Label(15, "v", "vehicle", "#00d7af"),
    Label(16, "z", "animal", "#d7d700"),
    Label(17, "?", "other", "#5f5f87"),
)
"""What a labeller tells apart, in the order of its probabilities. Libraries store these codes."""

OTHER = LABELS[-1]

FAMILIES = (
    Label(18, "s", "sky", "#afd7ff", family=(0, 1)),
    Label(19, "f", "foliage", "#00af5f", aliases=("leaves", "vegetation"), family=(8, 9, 10)),
)
"""Brushes for people who forget which member it was."""

BUILT_IN = Vocabulary(LABELS + FAMILIES)

FIRST_TAUGHT_CODE = len(LABELS + FAMILIES)

MEMBERSHIP = np.array(
    [[label.code in brush.members for label in LABELS] for brush in BUILT_IN], np.uint16
)
"""(built-in brushes, labels): 1 where the brush stands for the label."""

TEXTURES = tuple(map(BUILT_IN.named, ("sky", "water", "snow", "rock", "foliage", "sand")))
"""The six intermediate features of Obeid, Jedynak and Daoudi."""
