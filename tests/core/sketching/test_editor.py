from hypothesis import given
from hypothesis import strategies as st

from sketchscape import Sketch
from sketchscape.grids import UNPAINTED
from sketchscape.sketching.brushes import Word
from sketchscape.sketching.drawing import Cell, Ink, dab
from sketchscape.sketching.editor import Editor, Tool
from sketchscape.sketching.labels import BUILT_IN

steps = st.lists(
    st.one_of(
        st.tuples(st.just("move_to"), st.builds(Cell, st.integers(-9, 80), st.integers(-9, 80))),
        st.tuples(st.just("take_up"), st.sampled_from(Tool), st.booleans()),
        st.tuples(st.just("pick_label"), st.sampled_from([0, 3, UNPAINTED])),
        st.tuples(st.just("pick_colour"), st.sampled_from([1, UNPAINTED]), st.booleans()),
        st.tuples(st.just("resize"), st.integers(-9, 9)),
        st.tuples(st.sampled_from(["land", "lower_pen", "drop", "finish"])),
    ),
    max_size=20,
)


def after(steps):
    editor = Editor(Sketch(), Ink(2))
    for name, *arguments in steps:
        getattr(editor, name)(*arguments)
    return editor


@given(steps)
def test_all_that_is_done_can_be_undone_and_redone(steps):
    editor = after([*steps, ("finish",)])
    drawn = editor.sketch
    for _ in steps:
        editor.undo()
    assert editor.sketch.is_blank
    for _ in steps:
        editor.redo()
    assert editor.sketch == drawn


@given(steps, st.sampled_from([tool for tool in Tool if tool is not Tool.BRUSH]))
def test_a_shape_lands_as_it_was_previewed(steps, tool):
    editor = after([*steps, ("take_up", tool), ("move_to", Cell(5, 50))])
    preview = editor.preview
    editor.land()
    assert editor.sketch == preview


def test_a_whole_stroke_is_one_step_to_undo():
    editor = after([("lower_pen",), ("move_to", Cell(0, 0)), ("move_to", Cell(0, 63)), ("undo",)])
    assert editor.sketch.is_blank


def test_painting_after_an_undo_ends_redo():
    editor = after([("land",), ("undo",), ("pick_label", 3), ("land",), ("redo",)])
    assert editor.sketch.labels[32, 32] == 3


def test_a_colour_does_not_stick_to_the_next_brush():
    assert after([("pick_label", 3), ("pick_colour", 1)]).ink == Ink(3, 1)
    assert after([("pick_colour", 1), ("pick_label", 3)]).ink == Ink(3)


def test_undo_brings_back_a_word_whose_code_has_gone_to_another():
    dog, cat = Word("dog"), Word("cat")
    editor = Editor(Sketch(), Ink())
    editor.load(painted := Sketch.of([(dog, dab(Cell(9, 9), 5))]))
    editor.load(Sketch())
    editor.set_palette(BUILT_IN.including(cat))
    editor.undo()
    assert editor.sketch == painted
    assert editor.palette.entry(dog).glyph != editor.palette.entry(cat).glyph


def test_replaced_brushes_change_in_the_history_too():
    dog, cat, cow, spot = Word("dog"), Word("cat"), Word("cow"), dab(Cell(9, 9), 5)
    editor = Editor(Sketch.of([(dog, spot), (cow, ~spot)]), Ink())
    editor.load(Sketch())
    editor.replace_brushes({dog: cat}.get, BUILT_IN)
    editor.undo()
    assert editor.sketch == Sketch.of([(cat, spot)])
