"""Giving a taught label a name, a glyph and a colour that no other label has."""

from contextlib import suppress
from itertools import count

from sketchscape.errors import LibraryError, QueryError
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import FIRST_TAUGHT_CODE, Label, Vocabulary, canonical_name
from sketchscape.sketching.layout import parse_layout

LONGEST_NAME = 40
GLYPHS = "1234567890$%&*<>!;|(){},'\""
"""Those of taught labels. None is a key of the app, or means anything else on its canvas."""
# Members of xterm's 256 colours, so that they stay apart over SSH.
_COLOURS = (
    "#d787ff", "#ff5f5f", "#00ffff", "#ffaf00", "#ff00af", "#87ffaf", "#5f00d7", "#ffff87",
    "#008787", "#d7afd7", "#5f8700", "#87005f", "#ffafaf",
)  # fmt: skip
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
        parse_layout(name.replace("-", " "), vocabulary)
        raise LibraryError(f"{name!r} already means something in a layout; choose another name")
    return name


def new_label(name: str, vocabulary: Vocabulary) -> Label:
    name = free_name(name, vocabulary)
    codes = {label.code for label in vocabulary}
    slot = next(slot for slot in count() if FIRST_TAUGHT_CODE + slot not in codes)
    if slot == len(GLYPHS):
        raise LibraryError(f"a library holds at most {len(GLYPHS)} taught labels")
    return Label(FIRST_TAUGHT_CODE + slot, GLYPHS[slot], name, _COLOURS[slot % len(_COLOURS)])
