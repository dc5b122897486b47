"""Sketches typed as words, such as "orange sky / mountain trees / water"."""

from collections import deque

import numpy as np

from sketchscape.errors import QueryError, located, unknown
from sketchscape.grids import CELLS, UNPAINTED, stretch
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import BUILT_IN, OTHER, Vocabulary, canonical_name
from sketchscape.sketching.sketch import Sketch

MAX_LAYOUT_LENGTH = 100_000
_LONGEST_NAME = 4  # in words


def parse_layout(text: str, vocabulary: Vocabulary = BUILT_IN) -> Sketch:
    """Lay out rows, split by `/`, of equal regions.

    A region is a label, a colour and a label, or a colour alone. `.` stands for any label.

    >>> sketch = parse_layout("orange sky / . water")
    >>> [label.name for label in sketch.colour_regions() | sketch.label_regions()]
    ['orange', 'water', 'sky']
    """
    if len(text) > MAX_LAYOUT_LENGTH:
        raise QueryError(f"the layout is longer than {MAX_LAYOUT_LENGTH:,} characters")
    lines = text.replace(",", " ").strip().strip("/").split("/")
    if len(lines) > CELLS:
        raise QueryError(f"the layout has more than {CELLS} rows")
    rows = []
    for number, line in enumerate(lines, start=1):
        with located(f"layout row {number}"):
            layers = np.array(_regions(line, vocabulary), np.uint8).T
        rows.append(stretch(layers[:, None, :])[:, 0, :])
    labels, colours = stretch(np.stack(rows, axis=1))
    return Sketch(labels, colours, vocabulary)


def _regions(line: str, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    """The (label, colour) codes of one row, from left to right."""
    names = {name: label.code for name, label in vocabulary.by_name.items() if label != OTHER}
    labels = names | {".": UNPAINTED, OTHER.glyph: UNPAINTED}
    words = deque(map(canonical_name, line.split()))
    regions = []
    while words:
        label, colour = _take(words, labels), None
        if label is None:
            if words[0] not in COLOURS.by_name:
                raise QueryError(unknown("label or colour", words[0], [*names, *COLOURS.by_name]))
            colour = COLOURS.named(words.popleft()).code
            label = _take(words, labels)
        regions.append(
            (UNPAINTED if label is None else label, UNPAINTED if colour is None else colour)
        )
    if not regions:
        raise QueryError("it is empty; write words, as in 'sky / mountain / water'")
    if len(regions) > CELLS:
        raise QueryError(f"more than {CELLS} regions")
    return regions


def _take(words: deque[str], codes: dict[str, int]) -> int | None:
    """Consume the longest name at the front, so that "dead leaves" needs no hyphen."""
    for count in range(min(_LONGEST_NAME, len(words)), 0, -1):
        name = "-".join(words[index] for index in range(count))
        if name in codes:
            for _ in range(count):
                words.popleft()
            return codes[name]
    return None
