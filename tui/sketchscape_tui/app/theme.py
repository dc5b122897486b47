"""The app's colours: those of xterm's 256 that go with Textual's dark theme."""

from dataclasses import dataclass
from functools import cache

from rich.style import Style

from sketchscape_tui.render.sketches import lettering, rgb
from sketchscape_tui.terminal.capabilities import TerminalCapabilities

BACKGROUND = "#121212"
TEXT = "#d0d0d0"
MUTED = "#8a8a8a"
FRAME = "#4e4e4e"
CHIP = "#3a3a3a"
ACCENT = "#ffaf5f"
ERROR = "#ff8787"


@dataclass(frozen=True, slots=True)
class TextStyles:
    """The styles of the app's lettering. Without colour, weight and reversal stand in."""

    text: Style
    muted: Style
    strong: Style
    accent: Style
    frame: Style
    focus: Style
    selected: Style
    error: Style
    chip: Style
    """A part of the query."""
    chip_key: Style


@cache
def text_styles(terminal: TerminalCapabilities) -> TextStyles:
    bold = Style(bold=True)
    return TextStyles(
        text=_style(terminal, TEXT),
        muted=_style(terminal, MUTED),
        strong=_style(terminal, "#ffffff") + bold,
        accent=_style(terminal, ACCENT) + bold,
        frame=_style(terminal, FRAME),
        focus=_style(terminal, ACCENT),
        selected=_style(terminal, BACKGROUND, ACCENT) if terminal.colours else Style(reverse=True),
        error=_style(terminal, ERROR) + bold,
        chip=_style(terminal, "#ffffff", CHIP) + Style(underline=not terminal.colours),
        chip_key=_style(terminal, ACCENT, CHIP) + bold,
    )


@cache
def swatch(terminal: TerminalCapabilities, colour: str) -> Style:
    """Legible lettering on a label's colour."""
    ink, paper = terminal.nearest([lettering(rgb(colour), 1.0), rgb(colour)]).tolist()
    return terminal.style(ink, paper) if terminal.colours else Style(bold=True)


def _style(terminal: TerminalCapabilities, foreground: str, background: str = BACKGROUND) -> Style:
    return terminal.style(*terminal.nearest([rgb(foreground), rgb(background)]).tolist())
