"""Queries typed as text, such as "red bus on the left, sky at the top right"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from sketchscape.errors import QueryError
from sketchscape.grids import CELLS, UNPAINTED, Mask
from sketchscape.sketching.brushes import (
    Brush,
    TaughtLabel,
    Vocabulary,
    canonical_name,
    clean_phrase,
)
from sketchscape.sketching.colours import COLOURS
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.sketching.layout import Region, parse_layout, parse_row
from sketchscape.sketching.mix import parse_mix
from sketchscape.sketching.query import Query
from sketchscape.sketching.sketch import Sketch, blank_grid

_SIDES = {"left": (0, 28), "right": (36, 64)}
"""The first column, and the one past the last."""
_HEIGHTS = {
    **dict.fromkeys(("top", "upper", "above", "overhead", "background"), (0, 26)),
    **dict.fromkeys(("bottom", "lower", "below", "beneath", "foreground", "front"), (38, 64)),
}
_MIDDLE = (16, 48)
_WHOLE = (0, CELLS)

_DIRECTION = "|".join([*_SIDES, *_HEIGHTS, "middle", "centre", "center"])
_PLACE = (
    rf"(?:(?:on|at|in|to|along|across) (?:the )?(?:far |very )?(?:{_DIRECTION})"
    rf"(?:[ -](?:{_DIRECTION}))?(?:[ -]hand)?(?: side| corner| half| edge)?"
    r"(?: of the (?:photo|picture|image|frame))?"
    rf"|(?:top|upper|bottom|lower)[ -](?:left|right)|above|overhead|below|beneath)"
)
_IS = "(?:is|are|was|were)"
_THING_THEN_PLACE = re.compile(rf"(?P<thing>.+?) (?:{_IS} )?(?P<place>{_PLACE})")
_PLACE_THEN_THING = re.compile(
    rf"(?P<place>(?!above|below|beneath){_PLACE}):? (?:there )?(?:{_IS} )?(?P<thing>(?!of ).+)"
)
_NOT_A_PLACE_AFTER = re.compile(r"\b(?:from|looking|facing|pointing|turning|leaning)$")
"""As in "a city from above", which says nothing of where the city is."""
_STACKED = re.compile(r"(?P<upper>.+?) (?:above|over) (?P<lower>.+)")
_LEFT_OUT = re.compile(
    r"(?:with |but )?(?:no|not|without) (?:any )?(?P<things>.+?)"
    r"(?: in (?:it|sight|the (?:photo|picture|image|frame)))?"
)
_LEFT_OUT_LIST = re.compile(r"\b(?:no|without) [^,;]+(?:, [^,; ]+)*,?(?= n?or )")
_CONJUNCTION = re.compile(r"(?<!black) (?:and|n?or) ")
_CLAUSE_ENDS = (
    r" ?(?:,(?!\d{3})|;) ?(?:and |with |but )?",  # but not the comma of 1,000
    r"(?<=\w{3})[.!?] ",  # but not the stop of Mt. Fuji
    r" (?:with|but|and) (?=not? |without )",
    r" (?=without |no \w+(?:$|[,;.]| n?or ))",  # but not in "a no parking sign"
    # An "and" ends a clause only after a place, so that "black and white cat" stays whole.
    rf"\b(?P<before_and>{_PLACE}) (?:and|with) ",
    rf"(?<=\w )(?P<before_another>(?>{_PLACE})) (?!of )(?=[^,;]+ {_PLACE}\b)",
)
_CLAUSE_END = re.compile("|".join(_CLAUSE_ENDS))
_LEAD_IN = re.compile(
    rf"^(?:there {_IS} |there's )?(?:(?:an? )?(?:photo|picture) of )?(?:(?:an?|the|some) )?"
)
_FILLER = re.compile(
    rf"an?|the|some|and|of|on|in|at|by|with|near|over|above|under|photos?|pictures?|there|{_IS}"
)
_LONGEST_THING = 5  # in words; anything longer is a description, and not a thing to paint


class _Placed(NamedTuple):
    thing: str
    rows: tuple[int, int]
    columns: tuple[int, int]

    @property
    def cells(self) -> Mask:
        cells = np.zeros((CELLS, CELLS), bool)
        cells[slice(*self.rows), slice(*self.columns)] = True
        return cells


def parse_text(text: str, vocabulary: Vocabulary = BUILT_IN) -> Query:
    """Read whatever was typed: a mix, a layout, or else a sentence.

    Text without a `/` is a layout only if it has nothing but labels and colours.
    """
    if "=" in text:
        return Query(mix=parse_mix(text, vocabulary))
    if "/" in text or not text.strip():
        return Query(parse_layout(text, vocabulary))
    with suppress(QueryError):
        layout = parse_layout(text, vocabulary.names_only())
        if all(brush in vocabulary for brush in layout.label_regions()):
            return Query(layout.in_vocabulary(vocabulary))
    return parse_sentence(text, vocabulary)


def parse_sentence(text: str, vocabulary: Vocabulary = BUILT_IN, *, paint: bool = True) -> Query:
    """Paint the things that a sentence gives a place, and note those that it rules out.

    Places are understood in English. The rest, in any language, is what the photo is about.
    So are the things with a place, if `paint` is off because something is drawn already.

    >>> query = parse_sentence("a picnic, dog on the left, no people", BUILT_IN.with_words())
    >>> query.about, query.sketch.legend[query.sketch.labels[32, 0]].name, query.without
    ('a picnic', 'dog', ('people',))
    """
    text = clean_phrase(text)
    placed: list[_Placed] = []
    without: list[str] = []
    rest: list[str] = []
    for clause in _clauses(text.lower().rstrip(".!?")):
        if left_out := _left_out(clause):
            without += left_out
        elif paint and (things := _placed_things(clause, vocabulary)):
            for one in things:
                # In "a lake with mountains at the top", only the mountains are at the top.
                subject, _, thing = one.thing.rpartition(" with ")
                rest += [subject] if subject else []
                # The words model takes "fish and chips" whole. Labels come one at a time.
                names = [thing] if vocabulary.takes_words else _CONJUNCTION.split(thing)
                placed += [one._replace(thing=_bare(name)) for name in names]
        else:
            rest.append(clause)
    about = ", ".join(rest) if placed or without else text
    if about and not vocabulary.takes_words:
        brushes_named(about, vocabulary)  # Refuse it now, while it can still be corrected.
    return Query(_painted(list(dict.fromkeys(placed)), vocabulary), about, without)


def brushes_named(sentence: str, vocabulary: Vocabulary) -> list[Brush]:
    """The labels and colours that a sentence consists of. It is all that works with words off.

    >>> [brush.name for brush in brushes_named("people on a beach", BUILT_IN)]
    ['person', 'sand']
    """
    words = list(filterfalse(_FILLER.fullmatch, re.findall(r"[\w'-]+", sentence.lower())))
    if not words:
        return [vocabulary.brush(sentence)]
    return list(dict.fromkeys(filter(None, chain(*parse_row(words, vocabulary)))))


def taught_labels_in(sentence: str, vocabulary: Vocabulary) -> list[Brush]:
    """The taught labels whose names occur in a sentence, as whole words."""
    spelt = canonical_name(sentence)
    return [
        label
        for label in vocabulary
        if isinstance(label, TaughtLabel)
        and re.search(rf"(?<!\w){re.escape(label.name)}(?!\w)", spelt)
    ]


def _clauses(text: str) -> Iterator[str]:
    # "No people, cars or boats" is one clause, in spite of its comma.
    text = _LEFT_OUT_LIST.sub(lambda items: items[0].rstrip(",").replace(",", " or"), text)
    marked = _CLAUSE_END.sub(r"\g<before_and>\g<before_another>\n", text)
    return filter(None, map(str.strip, marked.split("\n")))


def _bare(thing: str) -> str:
    """A thing's name, without what leads up to it.

    >>> _bare('there is a "red kayak"')
    'red kayak'
    """
    return _LEAD_IN.sub("", thing).strip('"“”„') or thing


def _is_short(thing: str) -> bool:
    return len(_bare(thing).split()) <= _LONGEST_THING


def _left_out(clause: str) -> list[str]:
    match = _LEFT_OUT.fullmatch(clause)
    things = _CONJUNCTION.split(match["things"]) if match else []
    return list(map(_bare, things)) if all(map(_is_short, things)) else []


def _placed_things(clause: str, vocabulary: Vocabulary) -> list[_Placed]:
    if match := _THING_THEN_PLACE.fullmatch(clause) or _PLACE_THEN_THING.fullmatch(clause):
        if not _is_short(match["thing"]) or _NOT_A_PLACE_AFTER.search(match["thing"]):
            return []
        directions = re.findall(_DIRECTION, match["place"])
        rows = next((_HEIGHTS[word] for word in directions if word in _HEIGHTS), None)
        columns = next((_SIDES[word] for word in directions if word in _SIDES), None)
        is_band = rows and len(directions) == 1
        place = rows or _MIDDLE, columns or (_WHOLE if is_band else _MIDDLE)
        return [_Placed(match["thing"], *place)]
    # "Over" is a place only between plain nouns: "a plane flying over a bay" is a description.
    if match := _STACKED.fullmatch(clause):
        upper, lower = map(_bare, match.groups())
        if all(" " not in thing or _is_label(thing, vocabulary) for thing in (upper, lower)):
            return [_Placed(upper, (6, 32), _WHOLE), _Placed(lower, (38, 64), _WHOLE)]
    return []


def _is_label(thing: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a label's name, perhaps after a colour's."""
    first, _, rest = thing.partition(" ")
    names = [thing, rest] if first in COLOURS.by_name else [thing]
    return any(canonical_name(name) in vocabulary.by_name for name in names)


def _region(thing: str, vocabulary: Vocabulary) -> Region:
    """A colour stays in a phrase such as "red bus", which the words model understands whole."""
    first, _, rest = thing.partition(" ")
    colour = None if canonical_name(thing) in vocabulary.by_name else COLOURS.by_name.get(first)
    if colour and not rest:
        return Region(None, colour)
    if colour and (_is_label(thing, vocabulary) or not vocabulary.takes_words):
        return Region(vocabulary.brush(rest), colour)
    return Region(vocabulary.brush(thing), None)


def _painted(placed: list[_Placed], vocabulary: Vocabulary) -> Sketch:
    regions, colours = [], blank_grid()
    # The largest first, so that it hides none of the others.
    for one in sorted(placed, key=lambda one: -one.cells.sum()):
        cells = one.cells
        if len(sharers := [other for other in placed if other[1:] == one[1:]]) > 1:
            strips = np.array_split(np.arange(*one.columns), len(sharers))
            cells &= np.isin(np.arange(CELLS), strips[sharers.index(one)])
        brush, colour = _region(one.thing, vocabulary)
        if brush:
            regions.append((brush, cells))
        colours[cells] = colour.code if colour else UNPAINTED
    return Sketch.of(regions, colours, vocabulary)
