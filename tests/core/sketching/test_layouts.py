"""Layouts and mixes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchscape import QueryError, parse_layout, parse_mix, parse_sketch

PIECES = ["sky", "dead", "leaves", "red", "blue", "/", " ", ".", ",", "=", "40", "%", "-"]
typing = st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join)


@pytest.mark.parametrize(
    ("layout", "sketch"),
    [
        ("sky / mountain trees / water", "ss\nmt\nww"),
        (" SKY/Mountain,trees/sea/ ", "ss\nmt\nww"),
        ("blue sky / dead leaves . concrete", "uuu\nd.p"),
        ("leaves / vegetation", "f"),
        ("orange sky / water", "s\nw\n@colour\no\n."),
        ("red . sky / yellow", ".s\n..\n@colour\nr.\nyy"),
        ("gray blue", "@colour\neb"),
    ],
)
def test_a_layout_is_a_sketch_in_words(layout, sketch):
    assert parse_layout(layout) == parse_sketch(sketch)


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("sky / montain", "row 2: unknown label 'montain'; did you mean 'mountain'"),
        ("sky // water", "row 2: it is empty"),
        ("", "row 1: it is empty"),
        ("other", "unknown label"),
        ("sky/" * 65, "more than 64 rows"),
        ("sky " * 65, "more than 64 regions"),
        ("sky " * 30_000, "longer than 100,000"),
    ],
    ids=range(7),
)
def test_a_bad_layout_says_why(layout, message):
    with pytest.raises(QueryError, match=message):
        parse_layout(layout)


@pytest.mark.parametrize(
    "mix", ["water=40,sand=20", " Sea = 40 % ; sand=20.0, ", "water=40 sand=20"]
)
def test_a_mix_reads_the_same_however_it_is_typed(mix):
    assert {label.name: share for label, share in parse_mix(mix).shares.items()} == {
        "water": 0.4,
        "sand": 0.2,
    }


def test_a_family_and_its_member_may_overlap():
    assert sum(parse_mix("sky=80,cloud=60").shares.values()) == pytest.approx(1.4)


@pytest.mark.parametrize(
    ("mix", "message"),
    [
        ("", "expected LABEL=PERCENT"),
        ("water", "expected LABEL=PERCENT"),
        ("water=40,5", "expected LABEL=PERCENT"),
        ("watr=40", "did you mean 'water'"),
        ("water=nan", "from 0 to 100"),
        ("water=-1", "from 0 to 100"),
        ("water=101", "from 0 to 100"),
        ("water=0.4", "ambiguous; write 40 or 0.4%"),
        ("water=40,sea=10", "named twice"),
        ("water=70,sand=70", "add up to 140"),
        ("water=1," * 1000, "longer than 2,000"),
    ],
    ids=range(11),
)
def test_a_bad_mix_says_why(mix, message):
    with pytest.raises(QueryError, match=message):
        parse_mix(mix)


@pytest.mark.parametrize("parse", [parse_layout, parse_mix])
@given(text=typing)
def test_any_text_gives_a_query_or_one_printable_line(parse, text):
    try:
        outcome = parse(text) is not None
    except QueryError as error:
        outcome = str(error).isprintable()
    assert outcome
