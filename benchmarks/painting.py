"""Coloured characters as the picture that a terminal makes of them."""

from functools import cache
from itertools import product

import numpy as np
import pyte
from PIL import Image, ImageColor, ImageDraw, ImageFont

from sketchscape_tui.render.glyphs import shapes
from sketchscape_tui.terminal.settings import Pictures

WIDTH, HEIGHT = 8, 16
"""Of a character, in pixels."""


def paint(ansi: str, columns: int, rows: int) -> Image.Image:
    """Lines of text with escape sequences for colour. It needs the DejaVu Sans Mono font."""
    screen = pyte.Screen(columns, rows)
    pyte.Stream(screen).feed(ansi.rstrip("\n").replace("\n", "\r\n"))
    image = Image.new("RGB", (columns * WIDTH, rows * HEIGHT))
    for y, x in product(range(rows), range(columns)):
        cell = screen.buffer[y][x]
        ink, paper = _colour(cell.fg, "white"), _colour(cell.bg, "black")
        if cell.reverse:
            ink, paper = paper, ink
        box = (x * WIDTH, y * HEIGHT, (x + 1) * WIDTH, (y + 1) * HEIGHT)
        image.paste(paper, box)
        image.paste(ink, box, _mask(cell.data))
    return image


def _colour(name: str, default: str) -> tuple[int, ...]:
    """pyte names the first 16 colours, and gives the others in hexadecimal."""
    name = default if name == "default" else name.removeprefix("bright")
    return ImageColor.getrgb(name if name in ImageColor.colormap else f"#{name}")


@cache
def _mask(glyph: str) -> Image.Image:
    """Blocks are exact, as good terminals make them. All else, shades too, is the font's."""
    if (shape := shapes(Pictures.OCTANTS).get(glyph)) is not None:
        mask = Image.fromarray((255 * shape).round().astype(np.uint8))
        return mask.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
    font = ImageFont.truetype("DejaVuSansMono.ttf", 56)
    mask = Image.new("L", (round(font.getlength("█")), sum(font.getmetrics())))
    ImageDraw.Draw(mask).text((0, 0), glyph, 255, font)
    return mask.resize((WIDTH, HEIGHT), Image.Resampling.BOX)
