"""Photos as block characters."""

from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from sketchscape.grids import Floats
from sketchscape_tui.render.cells import Cells
from sketchscape_tui.terminal.capabilities import (
    OPPONENT_AXES,
    TerminalCapabilities,
    closest,
    palette,
)

if TYPE_CHECKING:
    from PIL.Image import Image

# The seven ways to split a character's four quarters in two, and which quarters each glyph inks.
_QUADRANTS = np.array(list("▘▝▀▖▌▞▗"))
_INKED = np.array([[n >> bit & 1 for bit in range(4)] for n in (1, 2, 3, 4, 5, 6, 8)], np.float32)


def fit(size: tuple[int, int], columns: int, rows: int) -> tuple[int, int]:
    """The most (columns, rows) that keep a (width, height) in shape. A character is 1 by 2.

    >>> fit((300, 200), 30, 30), fit((200, 300), 30, 9)
    ((30, 10), (12, 9))
    """
    width, height = size
    scale = min(columns / width, 2 * rows / height)
    return max(1, round(width * scale)), max(1, round(height * scale / 2))


def picture_cells(image: "Image", columns: int, rows: int, terminal: TerminalCapabilities) -> Cells:
    """Draw an image over exactly that many characters, as sharply as the terminal allows."""
    pixels = np.asarray(image.convert("RGB").resize((2 * columns, 2 * rows)), np.float32)
    if terminal.colours in (16, 256):
        pixels = _vivid(pixels)
    quarters = pixels.reshape(rows, 2, columns, 2, 3).swapaxes(1, 2).reshape(rows, columns, 4, 3)
    means = quarters.mean(axis=2)
    if not terminal.colours:
        return _shades(means, " .:-=+*#%@" if terminal.ascii_only else " ░▒▓█")
    if terminal.ascii_only:
        colours = terminal.nearest(means)
        return Cells(np.full((rows, columns), " "), colours, colours)
    return _blends(means) if terminal.colours == 16 else _quadrants(quarters, terminal)


def _vivid(pixels: Floats) -> Floats:
    """Brighten and saturate a little, since a small palette has no dark or muted colours."""
    bright = 255 * (pixels / 255) ** 0.88
    grey = bright @ OPPONENT_AXES[:, :1]
    return (grey + 1.35 * (bright - grey)).clip(0, 255).astype(np.float32)


def _quadrants(quarters: Floats, terminal: TerminalCapabilities) -> Cells:
    """Split each character's (rows, columns, 4, 3) quarters into the two colours that fit best."""
    inked = _INKED.sum(axis=1, keepdims=True)
    ink = _INKED @ quarters / inked
    paper = (1 - _INKED) @ quarters / (4 - inked)
    # The split with the least squared error is the one with the most variance between its sides.
    best = (inked * (4 - inked) * (ink - paper) ** 2).sum(axis=-1).argmax(axis=-1)
    rows, columns = np.indices(best.shape)
    foreground, background = (terminal.nearest(side[rows, columns, best]) for side in (ink, paper))
    return Cells(np.where(foreground == background, " ", _QUADRANTS[best]), foreground, background)


def _blends(means: Floats) -> Cells:
    """Sixteen colours are too few for a photo, so give up sharpness to mix them in pairs."""
    mixes, colours = _mixes()
    chosen = closest(means, colours)
    return Cells(*(field[chosen] for field in mixes))  # type: ignore[arg-type]


@cache
def _mixes() -> tuple[Cells, Floats]:
    """Every shade of one basic colour on another that does not clash, and its (n, 3) colour."""
    basic = palette()[:16]
    mixes = [(" ", 0.0, n, n) for n in range(16)] + [
        (glyph, cover, ink, paper)
        for paper, ink in combinations(range(16), 2)
        if np.linalg.norm((basic[ink] - basic[paper]) @ OPPONENT_AXES) < 210
        for glyph, cover in (("░", 0.25), ("▒", 0.5), ("▓", 0.75))
    ]
    glyphs, covers, inks, papers = map(np.array, zip(*mixes, strict=True))
    colours = basic[papers] + covers[:, None] * (basic[inks] - basic[papers])
    return Cells(glyphs, inks, papers), colours.astype(np.float32)


def _shades(means: Floats, ramp: str) -> Cells:
    """Without colour, spread the picture's own range of lightness over a ramp of glyphs."""
    lightness = means @ OPPONENT_AXES[:, 0]
    darkest, lightest = min(lightness.min(), 96), max(lightness.max(), 160)
    steps = ((lightness - darkest) / (lightest - darkest) * (len(ramp) - 1)).round().astype(int)
    return Cells(np.array(list(ramp))[steps], np.zeros_like(steps), np.zeros_like(steps))
