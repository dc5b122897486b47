import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from sketchscape import Sketch, parse_layout
from sketchscape.sketching.drawing import Cell
from sketchscape.sketching.labels import BUILT_IN
from sketchscape_tui.render.sketches import Viewport, sketch_cells
from sketchscape_tui.render.text import printable, shorten, to_ascii
from sketchscape_tui.terminal.capabilities import (
    TerminalCapabilities,
)
from sketchscape_tui.terminal.colours import TRUECOLOUR

TERMINALS = [
    TerminalCapabilities(n, ascii_only)
    for n in (TRUECOLOUR, 256, 16, 0)
    for ascii_only in (False, True)
]
any_text = st.text(st.characters(exclude_categories=()))


@given(any_text)
def test_printable_text_can_be_encoded_and_commands_nothing(text):
    shown = printable(text).encode().decode()
    assert not [c for c in shown if c < " " or "\x7f" <= c <= "\x9f" or c == "\u202e"]


def test_ordinary_names_are_left_alone():
    name = "Café [2019] 山\u3000👩\u200d👧.jpg"
    assert printable(name) == name


@given(st.text("ab山é", max_size=30), st.integers(0, 20))
def test_text_is_fitted_by_its_width_on_screen(text, width):
    assert cell_len(shorten(text, width)) <= width
    assert len(to_ascii(text)) == cell_len(text)


@pytest.mark.parametrize("terminal", TERMINALS, ids=str)
def test_every_label_is_told_apart_in_any_terminal(terminal):
    def drawn(label):
        cells = sketch_cells(Sketch(np.full((64, 64), label.code)), Viewport(1, 1), terminal)
        return tuple(layer.item() for layer in cells)

    glyphs, inks, papers = zip(*map(drawn, BUILT_IN), strict=True)
    assert list(glyphs) == [label.glyph for label in BUILT_IN]
    assert all(ink != paper for ink, paper in zip(inks, papers, strict=True))
    assert terminal.colours < 256 or len(set(papers)) == len(papers)


def test_a_coloured_region_shows_even_without_colour():
    cells = sketch_cells(
        parse_layout("orange sky / sky / red"), Viewport(3, 1), TerminalCapabilities(0)
    )
    assert cells.glyphs.ravel().tolist() == ["S", "s", "~"]


def test_an_edge_inside_a_character_is_a_half_block():
    cells = sketch_cells(parse_layout("sky / water"), Viewport(1, 1), TerminalCapabilities())
    assert [layer.item() for layer in cells] == ["▄", 0x005FD7, 0xAFD7FF]


@given(st.sampled_from([(16, 32), (22, 44), (32, 64), (64, 64), (64, 128)]), st.integers(0, 62))
def test_a_step_always_moves_the_cursor_to_the_next_character(size, at):
    view, cell = Viewport(*size), Cell(at, at)
    y, x = view.character_at(cell)
    assert view.character_at(view.step(cell, 1, 1)) == (y + 1, x + view.cell_width)
