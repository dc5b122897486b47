"""The `.sketch` file format, which docs/searching.md describes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sketchscape.errors import QueryError, located, unknown
from sketchscape.grids import CELLS, UNPAINTED, Bytes, stretch
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import BUILT_IN, FIRST_TAUGHT_CODE, OTHER, Vocabulary
from sketchscape.sketching.sketch import Sketch, blank_grid
from sketchscape.textfiles import MAX_TEXT_BYTES, read_text

NumberedLine = tuple[int, str]


def read_sketch(path: str | os.PathLike[str], vocabulary: Vocabulary = BUILT_IN) -> Sketch:
    """Read a `.sketch` file. An error names the file and the line."""
    text = read_text(Path(path), QueryError)
    with located(os.fspath(path)):
        return parse_sketch(text, vocabulary)


def parse_sketch(text: str, vocabulary: Vocabulary = BUILT_IN) -> Sketch:
    """Parse the text of a `.sketch` file.

    >>> [label.name for label in parse_sketch("ss\\n.w").label_regions()]
    ['water', 'sky']
    """
    if len(text) > MAX_TEXT_BYTES:
        raise QueryError("the sketch is larger than the limit of 1 MiB")
    label_codes = _codes(BUILT_IN)
    label_rows: list[NumberedLine] = []
    colour_rows: list[NumberedLine] = []
    rows = label_rows
    for number, line in _meaningful_lines(text):
        with located(f"line {number}"):
            match line.split():
                case ["@label", glyph, *name] if name and len(glyph) == 1:
                    _declare(label_codes, glyph, vocabulary.named(" ".join(name)).code)
                case ["@label", *_]:
                    raise QueryError("write a character and a name, as in '@label 1 lavender'")
                case ["@colour" | "@color"] if rows is label_rows:
                    rows = colour_rows
                case ["@colour" | "@color", *_]:
                    raise QueryError("@colour comes once, on a line of its own")
                case [directive, *_] if directive.startswith("@"):
                    raise QueryError(unknown("directive", directive, ["@label", "@colour"]))
                case _ if len(rows) == CELLS:
                    raise QueryError(f"more than {CELLS} rows")
                case pieces:
                    rows.append((number, "".join(pieces)))
    if not label_rows and not colour_rows:
        raise QueryError("the sketch is empty: it has no rows of letters")
    labels = _grid(label_rows, label_codes, "label")
    return Sketch(labels, _grid(colour_rows, _codes(COLOURS), "colour"), vocabulary)


def format_sketch(sketch: Sketch) -> str:
    """Write a sketch as the text of a `.sketch` file, naming the taught labels that it uses."""
    taught = (label for label in sketch.label_regions() if label.code >= FIRST_TAUGHT_CODE)
    lines = [f"@label {label.glyph} {label.name}" for label in taught]
    lines += _rows(sketch.labels, sketch.vocabulary)
    if sketch.colour_regions():
        lines += ["@colour", *_rows(sketch.colours, COLOURS)]
    return "\n".join(lines) + "\n"


def _meaningful_lines(text: str) -> Iterator[NumberedLine]:
    # Not splitlines(), which also breaks at form feeds and would end a comment early.
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        if line := line.partition("#")[0].replace("\ufeff", "").strip():
            yield number, line.lower()


def _codes(table: Vocabulary) -> dict[str, int]:
    codes = {label.glyph: label.code for label in table.brushes}
    return codes | {".": UNPAINTED, OTHER.glyph: UNPAINTED}


def _declare(codes: dict[str, int], glyph: str, code: int) -> None:
    if codes.setdefault(glyph, code) != code:
        raise QueryError(f"{glyph!r} already has another meaning")


def _grid(rows: list[NumberedLine], codes: dict[str, int], kind: str) -> Bytes:
    if not rows:
        return blank_grid()
    width = len(rows[0][1])
    for number, row in rows:
        with located(f"line {number}"):
            if len(row) > CELLS:
                raise QueryError(f"the row has {len(row)} cells, more than {CELLS}")
            if stray := next((glyph for glyph in row if glyph not in codes), None):
                raise QueryError(
                    f"unknown {kind} letter {stray!r} in column {row.index(stray) + 1};"
                    f" choose from {''.join(codes)}"
                )
            if len(row) != width:
                raise QueryError(f"the row has {len(row)} cells, but the first has {width}")
    return stretch(np.array([[codes[glyph] for glyph in row] for _, row in rows], np.uint8))


def _rows(grid: Bytes, table: Vocabulary) -> list[str]:
    glyphs = {label.code: label.glyph for label in table} | {UNPAINTED: "."}
    return ["".join(map(glyphs.__getitem__, row)) for row in grid.tolist()]
