"""Messages and questions. They go to stderr, so that stdout carries only results."""

import sys

import typer

from sketchscape_tui.render.text import printable


def say(message: object) -> None:
    sys.stderr.write(printable(str(message)) + "\n")  # one write, so that threads' lines never mix


def confirm(question: str) -> None:
    """Exit unless the user agrees. A script, which has no terminal to answer on, is not asked."""
    if sys.stdin.isatty():
        typer.confirm(printable(question), abort=True, err=True)
