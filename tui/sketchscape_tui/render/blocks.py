"""Photos as block characters."""

from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from sketchscape.grids import Floats
from sketchscape_tui.render.cells import Cells
from sketchscape_tui.render.glyphs import SIDE, glyph_set
from sketchscape_tui.terminal.capabilities import TerminalCapabilities
from sketchscape_tui.terminal.colours import OPPONENT_AXES, closest, palette

if TYPE_CHECKING:
    from PIL.Image import Image


def fit(
    size: tuple[int, int], columns: int, rows: int, cell_size: tuple[int, int] = (1, 2)
) -> tuple[int, int]:
    """The most (columns, rows) that keep a (width, height) in shape.

    >>> fit((300, 200), 30, 30), fit((200, 300), 30, 9)
    ((30, 10), (12, 9))
    """
    width, height = size[0] / cell_size[0], size[1] / cell_size[1]
    scale = min(columns / width, rows / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def picture_cells(image: "Image", columns: int, rows: int, terminal: TerminalCapabilities) -> Cells:
    """Draw an image over exactly that many characters, as sharply as the terminal allows."""
    if terminal.colours >= 256 and not terminal.ascii_only:
        pixels = np.asarray(image.convert("RGB").resize((SIDE * columns, SIDE * rows)), np.float32)
        samples = pixels.reshape(rows, SIDE, columns, SIDE, 3).transpose(0, 2, 4, 1, 3)
        cells = _two_tones(samples.reshape(-1, 3, SIDE * SIDE), terminal)
        return Cells(*(field.reshape(rows, columns) for field in cells))  # type: ignore[arg-type]
    means = np.asarray(image.convert("RGB").resize((columns, rows)), np.float32)
    if not terminal.colours:
        return _shades(means, " .:-=+*#%@" if terminal.ascii_only else " ░▒▓█")
    if terminal.colours <= 256:
        means = _vivid(means)
    if terminal.ascii_only:
        colours = terminal.nearest(means)
        return Cells(np.full((rows, columns), " "), colours, colours)
    return _blends(means)


def _vivid(pixels: Floats) -> Floats:
    """Brighten and saturate a little, since a small palette has no dark or muted colours."""
    bright = 255 * (pixels / 255) ** 0.88
    grey = bright @ OPPONENT_AXES[:, :1]
    return (grey + 1.35 * (bright - grey)).clip(0, 255).astype(np.float32)


def _two_tones(samples: Floats, terminal: TerminalCapabilities) -> Cells:
    """For each of (n, 3, samples) characters, the glyph and two colours that fit it best."""
    characters, coverage = glyph_set(terminal.glyphs)
    means = samples.mean(axis=2)
    shares = coverage.mean(axis=1)
    centred = (coverage - shares[:, None]) / SIDE**2
    moments = (samples.reshape(-1, SIDE * SIDE) @ centred.T).reshape(len(samples), 3, -1)
    best = ((moments**2).sum(axis=1) / (shares * (1 - shares))).argmax(axis=1)
    moment, share = moments[np.arange(len(best)), :, best], shares[best, None]
    ink, paper = means + moment / share, means - moment / (1 - share)
    foreground, background = (terminal.nearest(side.clip(0, 255)) for side in (ink, paper))
    return Cells(np.where(foreground == background, " ", characters[best]), foreground, background)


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
