import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchscape import (
    QueryError,
    Sketch,
    TaughtLabel,
    Vocabulary,
    format_sketch,
    parse_sketch,
    read_sketch,
)
from sketchscape.grids import UNPAINTED
from sketchscape.sketching.labels import BUILT_IN

PEAK = "# a peak over a lake\nssssssss\nsssmmsss\n.mmmmmm.\nwwwwwwww\n"
WITH_LAVENDER = Vocabulary([*BUILT_IN, TaughtLabel("lavender", 20, "1", "#d787ff")])


def grids(glyphs):
    return (
        st.integers(1, 64)
        .flatmap(
            lambda width: st.lists(
                st.text(glyphs, min_size=width, max_size=width), min_size=1, max_size=8
            )
        )
        .map("\n".join)
    )


def test_rows_are_stretched_over_the_whole_photo():
    labels = parse_sketch(PEAK).labels
    assert (labels[:16] == BUILT_IN.named("sky").code).all()
    assert (labels[16:32, 24:40] == BUILT_IN.named("mountain").code).all()
    assert (labels[32:48, :8] == UNPAINTED).all()
    assert (labels[48:] == BUILT_IN.named("water").code).all()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \t\n\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    text = (
        PEAK.upper().replace("MMS", "M M\N{NO-BREAK SPACE}S" if "utf" in encoding else "M M S")
        + "  # été"
    )
    path = tmp_path / "peak.sketch"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_sketch(path) == parse_sketch(PEAK)


def test_other_is_unpainted_in_a_query():
    assert parse_sketch("s?") == parse_sketch("s.")


def test_colours_have_a_grid_of_their_own_size():
    sketch = parse_sketch("s\nw\n@colour\no.")
    ((colour, region),) = sketch.colour_regions().items()
    assert colour.name == "orange"
    assert region[:, :32].all()
    assert not region[:, 32:].any()


def test_a_taught_label_is_known_by_its_name_and_never_by_its_glyph():
    sketch = parse_sketch("@label 7 Lavender\n7", WITH_LAVENDER)
    assert format_sketch(sketch).startswith("@label 1 lavender\n111")
    with pytest.raises(QueryError, match="line 1: unknown label 'lavender'"):
        parse_sketch(format_sketch(sketch), BUILT_IN)
    assert parse_sketch(format_sketch(sketch)) == sketch  # with no library at hand
    with pytest.raises(QueryError, match="unknown label letter '1'"):
        parse_sketch("1", WITH_LAVENDER)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("# only words\n", "empty"),
        ("sss\n\nss\n", "line 3: the row has 2 cells, but the first has 3"),
        ("sss\nsqs\n", "line 2: unknown label letter 'q' in column 2"),
        ("s\n@colour\nz", "line 3: unknown colour letter 'z'"),
        ("s" * 65, "line 1: the row has 65 cells, more than 64"),
        ("s\n" * 65, "line 65: more than 64 rows"),
        ("@lable 1 sky\ns", "line 1: unknown directive '@lable'; did you mean '@label'"),
        ("@label 1\ns", "line 1: write a character and a name"),
        ("@label s water\ns", "line 1: 's' already has another meaning"),
        ("s\n@colour\nr\n@colour\nr", "line 4: @colour comes once"),
        ("#" * (2**20 + 1), "1 MiB"),
    ],
    ids=range(12),
)
def test_an_error_names_the_file_the_place_and_the_cause(tmp_path, text, message):
    path = tmp_path / "bad.sketch"
    path.write_text(text)
    with pytest.raises(QueryError, match=f"bad.sketch: .*{message}"):
        read_sketch(path)


@given(grids("ucwmrnaotgdxpbevzsf.1"), grids("roygbvpnwek."))
def test_formatting_loses_nothing(labels, colours):
    sketch = parse_sketch(f"@label 1 lavender\n{labels}\n@colour\n{colours}", WITH_LAVENDER)
    assert parse_sketch(format_sketch(sketch), WITH_LAVENDER) == sketch


@given(
    st.lists(
        st.sampled_from(["@label ", "@colour", "\n", "s", "1", " ", "#", "sky"])
        | st.text(max_size=3)
    ).map("".join)
)
def test_any_text_gives_a_sketch_or_one_printable_line(text):
    try:
        outcome = parse_sketch(text).labels.shape == (64, 64)
    except QueryError as error:
        outcome = str(error).isprintable()
    assert outcome


@pytest.mark.parametrize(
    "labels", [np.zeros((8, 8)), np.full((64, 64), 99), np.full((64, 64), 256)]
)
def test_a_sketch_refuses_a_grid_that_means_nothing(labels):
    with pytest.raises(QueryError, match="64x64 grid"):
        Sketch(labels)
