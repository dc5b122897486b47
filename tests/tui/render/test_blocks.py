import unicodedata

import numpy as np
import pytest
from PIL import Image

from sketchscape_tui.render.blocks import picture_cells
from sketchscape_tui.render.glyphs import SIDE, shapes
from sketchscape_tui.terminal.capabilities import TerminalCapabilities
from sketchscape_tui.terminal.colours import palette
from sketchscape_tui.terminal.settings import Pictures

SHADES = {" ": 0, "░": 0.25, "▒": 0.5, "▓": 0.75}


@pytest.mark.parametrize("glyphs", [Pictures.BLOCKS, Pictures.OCTANTS])
def test_any_shape_that_a_glyph_has_is_drawn_exactly(glyphs):
    sharp = [shape for shape in shapes(glyphs).values() if np.isin(shape, (0, 1)).all()]
    image = Image.fromarray((255 * np.hstack(sharp)).astype(np.uint8))
    cells = picture_cells(image, len(sharp), 1, TerminalCapabilities(glyphs=glyphs))
    for shape, glyph, ink, paper in zip(sharp, *(field[0] for field in cells), strict=True):
        assert (np.where(shapes(glyphs)[glyph], ink, paper) & 255 == 255 * shape).all()


def test_sextants_and_octants_are_numbered_as_unicode_names_them():
    found = shapes(Pictures.OCTANTS)
    for glyph, shape in found.items():
        if (name := unicodedata.name(glyph, "")).startswith("BLOCK SEXTANT"):
            middles = shape[[1, 4, 7]][:, [0, SIDE - 1]].ravel()
            assert "".join(str(n + 1) for n in np.flatnonzero(middles)) == name.split("-")[1]
    first, last = (np.flatnonzero(found[glyph][::2, ::4]) + 1 for glyph in "\U0001cd00\U0001cde5")
    assert (first.tolist(), last.tolist()) == ([3], [2, 3, 4, 5, 6, 7, 8])


@pytest.mark.parametrize(
    ("colour", "order"),
    [
        pytest.param((30, 55, 25), "GRB", id="forest"),
        pytest.param((20, 40, 22), "GBR", id="dark forest"),
        pytest.param((224, 172, 140), "RGB", id="light skin"),
        pytest.param((141, 85, 56), "RGB", id="brown skin"),
        pytest.param((80, 50, 36), "RGB", id="dark skin"),
    ],
)
def test_256_colours_keep_the_hue(colour, order):
    cells = picture_cells(Image.new("RGB", (8, 8), colour), 1, 1, TerminalCapabilities(256))
    glyph, ink, paper = (field.item() for field in cells)
    seen = palette()[paper] + SHADES[glyph] * (palette()[ink] - palette()[paper])
    most, middle, least = (seen["RGB".index(channel)] for channel in order)
    assert most > middle + 10
    assert middle >= least
    assert np.abs(seen - colour).max() < 25


@pytest.mark.parametrize("colours", [1 << 24, 256, 16, 0])
def test_ascii_is_kept_to(samples_folder, colours):
    with Image.open(samples_folder / "camels.jpg") as image:
        cells = picture_cells(image, 20, 8, TerminalCapabilities(colours, ascii_only=True))
    assert "".join(cells.glyphs.ravel()).isascii()
    assert len(set(zip(cells.glyphs.flat, cells.background.flat, strict=True))) > 2
