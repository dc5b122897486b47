"""Giving a taught label a name, a glyph and a colour that no other label has."""

from contextlib import suppress
from itertools import count

from sketchscape.errors import LibraryError, QueryError
from sketchscape.sketching.brushes import GLYPHS, SWATCHES, TaughtLabel
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import FIRST_TAUGHT_CODE, Label, Vocabulary, canonical_name
from sketchscape.sketching.layout import parse_layout

LONGEST_NAME = 40
_SEPARATORS = "/,;=#@"


def free_name(name: str, vocabulary: Vocabulary) -> str:
    """Give a name as it will be spelt, if it can stand in files, layouts and mixes."""
    name = canonical_name(name)
    if len(name) > LONGEST_NAME:
        raise LibraryError(f"a label's name has at most {LONGEST_NAME} characters")
    if not any(map(str.isalnum, name)) or not name.isprintable() or set(name) & set(_SEPARATORS):
        raise LibraryError(f"{name!r} cannot name a label: use letters, and none of {_SEPARATORS}")
    for table in (vocabulary, COLOURS):
        if name in table.by_name:
            raise LibraryError(f"the name {name!r} is already taken by a {table.kind}")
    with suppress(QueryError):
        parse_layout(name.replace("-", " "), Vocabulary(vocabulary))
        raise LibraryError(f"{name!r} already means something in a layout; choose another name")
    return name


def new_label(name: str, vocabulary: Vocabulary) -> Label:
    name = free_name(name, vocabulary)
    codes = {label.code for label in vocabulary}
    slot = next(slot for slot in count() if FIRST_TAUGHT_CODE + slot not in codes)
    if slot == len(GLYPHS):
        raise LibraryError(f"a library holds at most {len(GLYPHS)} taught labels")
    return TaughtLabel(FIRST_TAUGHT_CODE + slot, GLYPHS[slot], name, SWATCHES[slot % len(SWATCHES)])
