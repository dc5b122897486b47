"""Each protocol's bytes are decoded as its specification says, and compared with the photo."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from rich.cells import cell_len

from sketchscape_tui.terminal import graphics, tmux
from sketchscape_tui.terminal.capabilities import TerminalCapabilities
from sketchscape_tui.terminal.settings import Pictures


@pytest.fixture
def photo(samples_folder):
    with Image.open(samples_folder / "camels.jpg") as image:
        return image.resize((160, 126))


def encoded(photo, protocol, **more):
    terminal = TerminalCapabilities(pixels=protocol, cell_size=(8, 18), **more)
    return graphics.encode(photo, 20, 7, terminal, graphics.image_number(300))


def difference(image, photo):
    return np.abs(np.asarray(image, float) - np.asarray(photo, float)).mean()


def test_sixel_paints_every_pixel_of_its_characters_and_no_more(photo):
    body = re.fullmatch(r'\x1bP0;1q"1;1;160;126(.*)\x1b\\', encoded(photo, Pictures.SIXEL))[1]
    canvas, registers, x, y = np.full((132, 170, 3), np.nan), {}, 0, 0
    tokens = r"#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|([$-])"
    assert not re.sub(tokens, "", body)
    for register, *percents, count, sixel, move in re.findall(tokens, body):
        if percents[0]:
            registers[register] = [2.55 * int(percent) for percent in percents]
        elif register:
            colour = registers[register]
        elif move:
            x, y = 0, y + 6 * (move == "-")
        else:
            rows = [y + bit for bit in range(6) if ord(sixel) - 63 >> bit & 1]
            canvas[rows, x : x + int(count or 1)] = colour
            x += int(count or 1)
    assert difference(canvas[:126, :160], photo) < 4
    assert np.isnan(canvas[126:]).all()
    assert np.isnan(canvas[:, 160:]).all()


def test_iterm_gets_a_jpeg_of_the_stated_size(photo):
    options, data = re.fullmatch(
        r"\x1b\]1337;File=(.*):(.*)\x07", encoded(photo, Pictures.ITERM)
    ).groups()
    file = base64.b64decode(data)
    assert {"inline=1", f"size={len(file)}", "width=20", "height=7"} <= set(options.split(";"))
    assert difference(Image.open(io.BytesIO(file)), photo) < 4


@pytest.mark.parametrize("passthrough", [False, True])
def test_kitty_gets_a_png_in_chunks_that_ask_for_no_answer(photo, passthrough):
    text = encoded(photo, Pictures.KITTY, passthrough=passthrough)
    if passthrough:
        parts = re.findall(r"\x1bPtmux;((?:[^\x1b]|\x1b\x1b)*)\x1b\\", text)
        text = "".join(parts).replace("\x1b\x1b", "\x1b")
    keys, chunks = zip(*re.findall(r"\x1b_G([^;]*);([^\x1b]*)\x1b\\", text), strict=True)
    assert keys[0] == f"a=T,U=1,f=100,i={graphics.image_number(300)},c=20,r=7,m=1,q=2"
    assert keys[1:] == ("m=1,q=2",) * (len(keys) - 2) + ("m=0,q=2",)
    assert max(map(len, chunks)) <= 4096
    assert difference(Image.open(io.BytesIO(base64.b64decode("".join(chunks)))), photo) == 0


def test_placeholders_name_their_image_and_row():
    number = graphics.image_number(300)
    rows, colour = graphics.placeholders(number, 3, 2)
    assert number == 2 << 24 | colour
    assert rows[1] == "\U0010eeee\u030d\u0305\u030e\U0010eeee\U0010eeee"
    tallest, _ = graphics.placeholders(graphics.image_number(-1), 3, 297)
    assert [cell_len(row) for row in tallest] == [3] * 297


def test_a_picture_through_tmux_is_placed_by_its_pane():
    placed = graphics.placed("X", 1, 2, tmux.Pane(40, 10, 0))
    assert placed == "\x1bPtmux;\x1b\x1b7\x1b\x1b[13;42HX\x1b\x1b8\x1b\\"
