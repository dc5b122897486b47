"""The former names, until their callers have moved."""

from sketchscape_tui.render.cells import Line
from sketchscape_tui.terminal.capabilities import TerminalCapabilities as Look


def recognise_terminal() -> None:
    pass


__all__ = ["Line", "Look", "recognise_terminal"]
