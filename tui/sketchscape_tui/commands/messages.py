"""One-line messages. They go to stderr, so that stdout carries only results."""

import sys

from sketchscape_tui.render.text import printable


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "photo"), counted(1200, "photo")
    ('1 photo', '1,200 photos')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
