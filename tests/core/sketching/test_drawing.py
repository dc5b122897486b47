import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import label as connected_parts

from sketchscape import Sketch, parse_layout, parse_sketch
from sketchscape.sketching import drawing
from sketchscape.sketching.drawing import Cell, Ink
from sketchscape.sketching.editor import BRUSH_SIZES
from sketchscape.sketching.labels import BUILT_IN

cells = st.builds(Cell, st.integers(0, 63), st.integers(0, 63))
EVERYWHERE = np.ones((64, 64), bool)
WATER, ORANGE = BUILT_IN.named("water").code, 1


@given(cells, cells, st.sampled_from(BRUSH_SIZES))
def test_a_stroke_joins_its_ends_without_a_gap(start, end, size):
    stroke = drawing.stroke(start, end, size)
    assert (stroke >= drawing.dab(start, size) | drawing.dab(end, size)).all()
    assert connected_parts(stroke).max() == 1


@given(cells, cells)
def test_a_rectangle_includes_both_corners_whichever_comes_first(a, b):
    region = drawing.rectangle(a, b)
    assert region[a] & region[b]
    assert region.sum() == (abs(a.row - b.row) + 1) * (abs(a.column - b.column) + 1)


@given(cells, st.floats(0.25, 4))
def test_a_peak_has_its_summit_at_the_cursor_and_widens(summit, slope):
    region = drawing.peak(Sketch(), summit, slope)
    widths = region.sum(axis=1)
    assert np.argwhere(region)[0].tolist() == list(summit)
    assert widths[summit.row] == 1
    assert (np.diff(widths) >= 0).all()


def test_a_peak_stands_before_the_sky_and_behind_a_lake():
    region = drawing.peak(parse_layout("cloud / water"), Cell(10, 32), 1)
    assert region[10:32, 32].all()
    assert not region[32:].any()


def test_a_flood_stops_at_corners_and_at_another_colour():
    assert drawing.flood(parse_sketch("sw\nws"), Cell(0, 0)).sum() == 32 * 32
    assert drawing.flood(parse_layout("orange sky / sky"), Cell(0, 0)).sum() == 32 * 64


def test_a_colour_alone_tints_and_a_label_covers():
    tinted = drawing.paint(parse_layout("sky"), EVERYWHERE, Ink(colour=ORANGE))
    assert tinted == parse_layout("orange sky")
    assert drawing.paint(tinted, EVERYWHERE, Ink(WATER)) == parse_layout("water")
    assert drawing.paint(tinted, EVERYWHERE, Ink()).is_blank


def test_nudging_extends_the_edge_that_it_leaves():
    nudged = drawing.nudge(parse_layout("orange sky / water"), 16, -5)
    assert nudged == parse_layout("orange sky / orange sky / orange sky / water")


def test_an_overlaid_label_takes_the_colour_of_what_it_covers_away():
    below = parse_layout("orange sky / blue water")
    assert drawing.overlay(below, parse_layout(". / sand")) == parse_layout("orange sky / sand")
