"""Made-up screenshots and documents, so that a white page is not taken for cloud or snow."""

import random
import string
from collections.abc import Callable

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from sketchscape.grids import PIXELS

Colour = tuple[int, int, int]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""


def make_page(chance: random.Random, photo: Callable[[], Image.Image]) -> Image.Image:
    """A screenshot or a document, stretched to 256x256. `photo` supplies the pictures on it."""
    page = _screenshot(chance, photo) if chance.random() < 0.55 else _document(chance, photo)
    return page.resize((PIXELS, PIXELS), Image.Resampling.BILINEAR)


def _screenshot(chance: random.Random, photo: Callable[[], Image.Image]) -> Image.Image:
    width, height = chance.choice([(960, 540), (800, 600), (390, 844), (640, 400)])
    dark = chance.random() < 0.45
    page = Image.new("RGB", (width, height), _surface(chance, dark))
    draw = ImageDraw.Draw(page)
    for box in _panes(chance, (0, 0, width, height), depth=chance.randint(0, 4)):
        coloured = chance.random() < 0.2
        draw.rectangle(box, _colour(chance) if coloured else _surface(chance, dark))
        if _area(box) < width * height / 8 and chance.random() < 0.15:
            page.paste(photo().resize((box[2] - box[0], box[3] - box[1])), box)
        elif chance.random() < 0.85:
            content = chance.choice([_text, _text, _text, _text, _table, _chart, _buttons])
            content(chance, draw, box, _surface(chance, not dark))
    return page


def _document(chance: random.Random, photo: Callable[[], Image.Image]) -> Image.Image:
    width, height = chance.choice([(595, 842), (595, 842), (842, 595), (320, 760)])
    dark = chance.random() < 0.1
    page = Image.new("RGB", (width, height), _surface(chance, dark))
    margin = chance.randint(15, 80)
    body = (margin, margin, width - margin, chance.randint(height // 3, height - margin))
    for box in _panes(chance, body, depth=chance.randint(0, 2)):
        content = chance.choice([_text] * 8 + [_table, _table, _chart])
        content(chance, ImageDraw.Draw(page), box, _surface(chance, not dark))
    if chance.random() < 0.65:
        return page
    # Photographed rather than scanned: askew on a desk, and unevenly lit.
    desk = photo().crop((96, 160, 160, 224)).resize(page.size)
    askew = page.convert("RGBA").rotate(chance.gauss(0, 6), Image.Resampling.BILINEAR, expand=True)
    askew = askew.resize(page.size)
    desk.paste(askew, mask=askew)
    lamp = Image.linear_gradient("L").rotate(90 * chance.randrange(4)).resize(page.size)
    lit = Image.blend(desk, lamp.convert("RGB"), chance.uniform(0.1, 0.35))
    return lit.filter(ImageFilter.BoxBlur(chance.random()))


def _panes(chance: random.Random, box: Box, depth: int) -> list[Box]:
    left, top, right, bottom = box
    if depth == 0 or min(right - left, bottom - top) < 60:
        return [box]
    share = chance.choice([0.08, 0.2, 0.3, 0.5, 0.75, 0.92])
    x, y = round(left + share * (right - left)), round(top + share * (bottom - top))
    beside = [(left, top, x, bottom), (x, top, right, bottom)]
    above = [(left, top, right, y), (left, y, right, bottom)]
    halves = chance.choice([beside, above])
    return [pane for half in halves for pane in _panes(chance, half, depth - 1)]


def _text(chance: random.Random, draw: ImageDraw.ImageDraw, box: Box, ink: Colour) -> None:
    left, top, right, bottom = box
    size = chance.choice([6, 7, 8, 10, 11, 12, 14, 18, 26, 40])
    font = ImageFont.load_default(size)
    code, too_small_to_read = chance.random() < 0.3, chance.random() < 0.15
    for y in range(top + 6, bottom - size, round(size * chance.uniform(1.2, 2.4))):
        if chance.random() < 0.12:
            continue
        x = left + 8 + code * chance.randrange(4) * size
        length = int((right - x - 8) * chance.uniform(0.1 if code else 0.8, 1))
        colour = _colour(chance) if code and chance.random() < 0.5 else ink
        if too_small_to_read:
            draw.line((x, y, x + length, y), colour, size // 2)
        else:
            letters = chance.choices(string.ascii_lowercase + "     .0A", k=2 * length // size)
            draw.text((x, y), "".join(letters), colour, font)


def _table(chance: random.Random, draw: ImageDraw.ImageDraw, box: Box, ink: Colour) -> None:
    left, top, right, bottom = box
    width, height = chance.randint(50, 130), chance.randint(14, 40)
    rule = chance.choice([ink, (170, 170, 170)])
    for x in range(left, right - width, width):
        for y in range(top, bottom - height, height):
            draw.rectangle((x, y, x + width, y + height), outline=rule)
            draw.text((x + 4, y + 2), str(chance.randrange(10 ** chance.randint(1, 6))), ink)


def _chart(chance: random.Random, draw: ImageDraw.ImageDraw, box: Box, ink: Colour) -> None:
    left, top, right, bottom = box
    step, colour = chance.randint(12, 60), _colour(chance)
    points = [(x, chance.randint(top, bottom)) for x in range(left, right + 1, step)]
    if chance.random() < 0.5:
        draw.line(points, colour, 3)
    else:
        for x, y in points[:-1]:
            draw.rectangle((x, y, x + 0.7 * step, bottom), colour)
    draw.rectangle(box, outline=ink)


def _buttons(chance: random.Random, draw: ImageDraw.ImageDraw, box: Box, ink: Colour) -> None:
    left, top, right, bottom = box
    width, height = chance.randint(30, 220), chance.randint(20, 70)
    for x in range(left + 6, right - width, width + 14):
        for y in range(top + 6, bottom - height, height + 14):
            button = (x, y, x + width, y + height)
            draw.rounded_rectangle(button, chance.randint(0, 9), _colour(chance))
            _text(chance, draw, button, ink)


def _surface(chance: random.Random, dark: bool) -> Colour:
    """A near-black or a near-white with a slight tint."""
    depth, tint = chance.choice([0, 0, 10, 20, 35]), chance.choice([0, 0, 8, 25])
    red, green, blue = (depth + chance.randint(0, tint) for _ in "rgb")
    return (red, green, blue) if dark else (255 - red, 255 - green, 255 - blue)


def _colour(chance: random.Random) -> Colour:
    return chance.randrange(256), chance.randrange(256), chance.randrange(256)


def _area(box: Box) -> int:
    left, top, right, bottom = box
    return (right - left) * (bottom - top)
