"""One-line messages. They go to stderr, so that stdout carries only results."""

import sys

from sketchscape_tui.render.text import printable


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)
