"""The app's colours: those of xterm's 256 that go with Textual's dark theme."""

from dataclasses import dataclass
from functools import cache

from rich.style import Style

from sketchscape_tui.render.look import Look
from sketchscape_tui.render.sketches import lettering, rgb

BACKGROUND = "#121212"
TEXT = "#d0d0d0"
MUTED = "#8a8a8a"
FRAME = "#4e4e4e"
ACCENT = "#ffaf5f"
ERROR = "#ff5f5f"


@dataclass(frozen=True, slots=True)
class Pens:
    """The styles of the app's lettering. Without colour, weight and reversal stand in."""

    text: Style
    muted: Style
    strong: Style
    accent: Style
    frame: Style
    focus: Style
    selected: Style


@cache
def pens(look: Look) -> Pens:
    bold = Style(bold=True)
    return Pens(
        text=_pen(look, TEXT),
        muted=_pen(look, MUTED),
        strong=_pen(look, "#ffffff") + bold,
        accent=_pen(look, ACCENT) + bold,
        frame=_pen(look, FRAME),
        focus=_pen(look, ACCENT),
        selected=_pen(look, BACKGROUND, ACCENT) if look.colours else Style(reverse=True),
    )


@cache
def swatch(look: Look, colour: str) -> Style:
    """Legible lettering on a label's colour."""
    ink, paper = look.nearest([lettering(rgb(colour), 1.0), rgb(colour)]).tolist()
    return look.style(ink, paper) if look.colours else Style(bold=True)


def _pen(look: Look, foreground: str, background: str = BACKGROUND) -> Style:
    return look.style(*look.nearest([rgb(foreground), rgb(background)]).tolist())
