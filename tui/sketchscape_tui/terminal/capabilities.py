"""What a terminal can show, and the styles that suit it."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from rich.color import Color
from rich.console import Console
from rich.style import Style

from sketchscape.grids import Floats, Ints

TRUECOLOUR = 1 << 24
_COLOUR_COUNTS = {"truecolor": TRUECOLOUR, "256": 256, "standard": 16, "windows": 16}
_TRUECOLOUR_TERMS = {
    "alacritty",
    "contour",
    "foot",
    "rio",
    "wezterm",
    "xterm-ghostty",
    "xterm-kitty",
}

# Roughly what today's themes make of the first 16, which is far from the colours of a VGA card.
_BASIC = (
    "000000 c02020 20a020 b09000 2050d0 a040b0 20a8b0 d0d0d0"
    " 686868 ff5858 58e858 ffe858 6898ff ff70e8 78e8ff ffffff"
)

# Lightness and two axes of hue. Hue counts for more than it does in the eye, because a small
# palette is rich in greys, and would otherwise turn every forest and lake into one of them.
OPPONENT_AXES = np.array([[0.3, 0.59, 0.11], [0.8, -0.8, 0], [0.35, 0.35, -0.7]], np.float32).T


@dataclass(frozen=True, slots=True)
class TerminalCapabilities:
    """How many colours a terminal has (0, 16, 256 or `TRUECOLOUR`), and whether only ASCII."""

    colours: int = TRUECOLOUR
    ascii_only: bool = False

    @classmethod
    def of(cls, console: Console, ascii_only: bool = False) -> "TerminalCapabilities":
        """Read it from a console, honouring NO_COLOR and SKETCHSCAPE_ASCII."""
        colours = 0 if console.no_color else _COLOUR_COUNTS.get(console.color_system or "", 0)
        ascii_only = ascii_only or os.environ.get("SKETCHSCAPE_ASCII", "0") not in ("", "0")
        return cls(colours, ascii_only or console.options.ascii_only)

    def nearest(self, rgb: ArrayLike) -> Ints:
        """Turn (..., 3) colours into the (...) numbers of the terminal's closest ones."""
        rgb = np.asarray(rgb, np.float32)
        if self.colours not in (16, 256):
            packed: Ints = rgb.round().astype(np.int64) @ np.array([1 << 16, 1 << 8, 1])
            return packed
        # Themes redefine the first 16 colours, so they are used only where there are no others.
        first = 16 if self.colours == 256 else 0
        return first + closest(rgb, palette()[first : self.colours])

    def style(self, foreground: int, background: int) -> Style:
        """The style for two numbers that `nearest` gave."""
        return _style(self.colours, foreground, background)


def closest(rgb: Floats, choices: Floats) -> Ints:
    """For each of (..., 3) colours, the index of the most similar of (n, 3) choices."""
    points, targets = rgb @ OPPONENT_AXES, choices @ OPPONENT_AXES
    index: Ints = ((targets**2).sum(axis=1) - 2 * points @ targets.T).argmin(axis=-1)
    return index


@cache
def palette() -> Floats:
    """The (256, 3) colours of a terminal."""
    colours = [
        *(Color.parse(f"#{code}") for code in _BASIC.split()),
        *map(Color.from_ansi, range(16, 256)),
    ]
    return np.array([colour.get_truecolor() for colour in colours], np.float32)


@lru_cache(maxsize=8192)
def _style(colours: int, foreground: int, background: int) -> Style:
    if not colours:
        return Style.null()
    if colours == TRUECOLOUR:
        return Style.from_color(*(Color.from_rgb(*n.to_bytes(3)) for n in (foreground, background)))
    return Style.from_color(Color.from_ansi(foreground), Color.from_ansi(background))


def recognise_terminal() -> None:
    """Restore COLORTERM, which SSH drops, where TERM implies it. Call before making a console."""
    if os.environ.get("TERM") in _TRUECOLOUR_TERMS:
        os.environ.setdefault("COLORTERM", "truecolor")
