"""Brushes as values, and words in files, layouts and sentences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchscape import (
    Patch,
    Query,
    QueryError,
    Sketch,
    TaughtLabel,
    Word,
    WordsOffError,
    format_query,
    format_sketch,
    parse_layout,
    parse_query,
    parse_sentence,
    parse_sketch,
)
from sketchscape.sketching.brushes import GLYPHS
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.sketching.sentences import parse_text

WORDS_ON = BUILT_IN.with_words()
phrases = st.text(
    st.characters(exclude_categories=("Cc", "Cs")) | st.sampled_from('#"\\ @'), max_size=12
)
phrases = phrases.filter(lambda text: text.replace("\ufeff", "").split())


def names(sketch):
    return {brush.name for brush in sketch.label_regions()}


def centre(sketch, name):
    """In thirds of the canvas, as (row, column)."""
    [region] = (cells for brush, cells in sketch.label_regions().items() if brush.name == name)
    return tuple((np.argwhere(region).mean(axis=0) // (64 / 3)).astype(int).tolist())


def test_sketches_are_equal_by_their_brushes_and_not_by_their_codes():
    mill, temple, other_mill = (
        parse_layout(f"sky / {name}", BUILT_IN.including(TaughtLabel(name, code, "1")))
        for name, code in (("mill", 20), ("temple", 20), ("mill", 31))
    )
    assert mill != temple
    assert mill == other_mill
    assert mill != parse_layout('sky / "mill"')


def test_nine_words_fit_beside_all_the_taught_labels():
    taught = [TaughtLabel(f"label{n}", 20 + n, glyph) for n, glyph in enumerate(GLYPHS)]
    vocabulary = BUILT_IN.including(*taught).with_words()
    sketch = parse_layout("label0 label25 / a b c d e f g h i", vocabulary)
    assert len(names(sketch)) == 11
    assert parse_sketch(format_sketch(sketch), vocabulary) == sketch


def test_a_file_holds_words_a_sentence_and_things_to_leave_out():
    query = parse_query(
        "@About a Birthday  party   # the whole photo\n@not people\n@not red\n"
        "@word 1 Chocolate cake\n@WORD Q person\n..\nq1"
    )
    assert (query.about, query.without) == ("a Birthday party", ("people", "red"))
    assert set(query.sketch.label_regions()) == {Word("chocolate cake"), Word("person")}
    assert parse_query("@about 犬と猫") == Query(about="犬と猫")


@given(word=phrases, about=phrases, without=phrases)
def test_any_phrase_comes_back_from_a_file_as_it_went_in(word, about, without):
    query = Query(Sketch.of([(Word(word), np.eye(64, dtype=bool))]), about, [without])
    assert parse_query(format_query(query)) == query


def test_a_patch_comes_back_from_a_file():
    patch = Patch(picture_key=bytes(range(16)), box=(1, 2, 30, 64), jpeg=b"\xff\xd8#")
    text = format_sketch(Sketch.of([(patch, np.eye(64, dtype=bool))]))
    [read] = parse_sketch(text).label_regions()
    assert (read, read.jpeg) == (patch, patch.jpeg)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@word dog\n1", "line 1: write a character and a name"),
        ("@word s dog\ns", "'s' already has another meaning"),
        ("@word 1 dog\n@word 1 cat\n1", "line 2: '1' already has another meaning"),
        (f"@word 1 {'x' * 201}\n1", "limit of 200"),
        (f"@about {'x' * 1001}", "limit of 1,000"),
        ("@about # nothing", "cannot be empty"),
        ("@not a\x1b[2J", "control character"),
        ("@patch 1 AAAA\n1", "patch is damaged"),
        ("@abuot dog", "did you mean '@about'"),
        ("\n".join(f"@not thing {n}" for n in range(17)), "at most 16 things"),
    ],
    ids=range(10),
)
def test_a_bad_phrase_says_why(text, message):
    with pytest.raises(QueryError, match=message):
        parse_query(text)


def test_a_taught_label_that_a_library_lacks_is_not_taken_for_a_synonym():
    with pytest.raises(QueryError, match="unknown label 'castle'"):
        parse_query("@label 1 castle\n1", BUILT_IN)


def test_a_sentence_is_never_dropped_in_silence():
    with pytest.raises(QueryError, match="use read_query"):
        parse_sketch("@about a dog\ns")


@pytest.mark.parametrize("quoted", ['"red kayak"', "“Red  kayak”"])
def test_a_layout_takes_words_and_quoted_phrases(quoted):
    sketch = parse_layout(f"sky / brown dog {quoted} / water", WORDS_ON)
    assert sketch == parse_sketch("@word 1 dog\n@word 2 red kayak\nss\n12\nww\n@colour\n..\nn.\n..")


def test_with_words_off_a_synonym_is_a_label_and_with_them_on_a_word():
    typed = "people car / forest beach / lake snowy"
    assert parse_layout(typed) == parse_sketch("ev\nta\nwn")
    assert Word("people") in parse_layout(typed, WORDS_ON).label_regions()


@pytest.mark.parametrize("word", ["dog", "peple", "pizza"])
def test_with_words_off_any_other_word_says_how_to_turn_them_on(word):
    with pytest.raises(WordsOffError, match="index --words") as refusal:
        parse_layout(word)
    assert "purple" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("red bus on the left, sky at the top right", {"red bus": (1, 0), "sky": (0, 2)}),
        ("The dog on the left and the sofa below.", {"dog": (1, 0), "sofa": (2, 1)}),
        ("on the right a black and white cat", {"black and white cat": (1, 2)}),
        ("a peak over a lake", {"peak": (0, 1), "lake": (2, 1)}),
        ("cake in the middle; candle bottom-left", {"cake": (1, 1), "candle": (2, 0)}),
        ("dog at the top, cat at the top", {"dog": (0, 0), "cat": (0, 2)}),
        ("Dog on the left. Mt. Fuji on the right?", {"dog": (1, 0), "mt. fuji": (1, 2)}),
        ("dog on the left side cat at the top right", {"dog": (1, 0), "cat": (0, 2)}),
        ("there is a dog on the left, the cat was on the right", {"dog": (1, 0), "cat": (1, 2)}),
        ('a photo of a "red kayak" on the left', {"red kayak": (1, 0)}),
        ("1,000 candles on the left", {"1,000 candles": (1, 0)}),
        ("fish and chips on the right, fish and chips on the right", {"fish and chips": (1, 2)}),
    ],
)
def test_a_sentence_with_places_is_painted(text, places):
    query = parse_text(text, WORDS_ON)
    assert {name: centre(query.sketch, name) for name in names(query.sketch)} == places
    assert not query.about


@pytest.mark.parametrize(
    "text",
    [
        "dog",
        "A plane flying over a bay, at night",
        "a cat on top of a car",
        "a man who has just left",
        "a no parking sign",
        "a city from above",
        "a tower seen from below",
        "a girl looking to the right",
        "ein Hund links im Bild",
    ],
)
def test_any_other_sentence_is_what_the_photo_is_about(text):
    assert parse_text(text, WORDS_ON) == Query(about=text)


@pytest.mark.parametrize("vocabulary", [BUILT_IN, WORDS_ON])
@pytest.mark.parametrize(
    "text",
    [
        "a beach without people, no boats, not cars",
        "a beach without people or boats or cars",
        "a beach with no people, boats, or cars",
        "a beach and no people, boats or cars in it",
        "A beach. No people. No boats and no cars.",
        "a beach no people, without any boats and cars",
    ],
)
def test_a_sentence_can_rule_things_out(text, vocabulary):
    expected = Query(about="a beach", without=["people", "boats", "cars"])
    assert parse_sentence(text, vocabulary) == expected


@pytest.mark.parametrize("vocabulary", [BUILT_IN, WORDS_ON])
def test_a_place_belongs_to_the_thing_after_with(vocabulary):
    query = parse_sentence("a lake with snow in the background", vocabulary)
    assert (query.about, names(query.sketch)) == ("a lake", {"snow"})


@pytest.mark.parametrize("vocabulary", [BUILT_IN, WORDS_ON])
@pytest.mark.parametrize("text", ["sky", "red . sky", "blue sky, dead leaves", "sky / water"])
def test_a_layout_of_labels_stays_a_layout(text, vocabulary):
    assert parse_text(text, vocabulary) == Query(parse_layout(text))


def test_with_words_off_a_sentence_is_painted_with_labels():
    query = parse_text("red bus on the left, sky at the top right")
    assert names(query.sketch) == {"vehicle", "sky"}
    assert [colour.name for colour in query.sketch.colour_regions()] == ["red"]
    assert names(parse_text("trees and rocks on the left").sketch) == {"trees", "rock"}


@pytest.mark.parametrize(("text", "word"), [("a photo of a dog on a beach", "dog"), ("?", "?")])
def test_with_words_off_a_sentence_is_refused_by_its_unknown_word(text, word):
    with pytest.raises(WordsOffError) as refusal:
        parse_sentence(text)
    assert str(refusal.value).startswith(f"unknown label {word!r}")


PIECES = ["dog", "red", "sky", " ", " ", ",", "/", '"', " on the left", " over ", "no ", "=", "."]


@pytest.mark.parametrize("vocabulary", [BUILT_IN, WORDS_ON])
@given(text=st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_typed_text_gives_a_query_or_one_printable_line(text, vocabulary):
    try:
        outcome = isinstance(parse_text(text, vocabulary), Query)
    except QueryError as error:
        outcome = str(error).isprintable()
    assert outcome
