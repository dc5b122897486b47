"""Queries by how much of a photo each label covers, such as "water=40,sand=20"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sketchscape.errors import QueryError, located
from sketchscape.sketching.brushes import Label, Vocabulary
from sketchscape.sketching.labels import BUILT_IN

MAX_MIX_LENGTH = 2000
_TERM = re.compile(r"([^=,;]*)=\s*([^\s,;%]*)\s*(%?)[\s,;]*")


@dataclass(frozen=True)
class Mix:
    """The share of the photo, from 0 to 1, that each label covers. Other labels are free."""

    shares: Mapping[Label, float]

    def in_vocabulary(self, vocabulary: Vocabulary) -> "Mix":
        """The same mix in the codes of a vocabulary, which must know its taught labels."""
        return Mix({vocabulary.entry(label): share for label, share in self.shares.items()})


def parse_mix(text: str, vocabulary: Vocabulary = BUILT_IN) -> Mix:
    """Parse labels with their percentages.

    >>> {label.name: share for label, share in parse_mix("sea=40, sand=20%").shares.items()}
    {'water': 0.4, 'sand': 0.2}
    """
    if len(text) > MAX_MIX_LENGTH:
        raise QueryError(f"the mix is longer than {MAX_MIX_LENGTH:,} characters")
    shares: dict[Label, float] = {}
    with located("mix"):
        rest = text.strip()
        while rest or not shares:
            if not (term := _TERM.match(rest)):
                raise QueryError(f"expected LABEL=PERCENT, as in 'water=40', not {rest[:40]!r}")
            label = vocabulary.named(term[1])
            if label in shares:
                raise QueryError(f"{label.name} is named twice")
            shares[label] = _percentage(label, term[2], has_sign=bool(term[3])) / 100
            rest = rest[term.end() :]
        _check_total(shares)
    return Mix(shares)


def _percentage(label: Label, number: str, *, has_sign: bool) -> float:
    if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", number) or float(number) > 100:
        raise QueryError(f"{label.name} needs a percentage from 0 to 100, not {number[:40]!r}")
    value = float(number)
    if 0 < value < 1 and not has_sign:
        raise QueryError(f"{label.name}={number} is ambiguous; write {value * 100:g} or {number}%")
    return value


def _check_total(shares: Mapping[Label, float]) -> None:
    # A family's share already holds those of its members.
    in_families = {code for label in shares for code in label.family}
    total = sum(share for label, share in shares.items() if label.code not in in_families)
    if total > 1.005:
        raise QueryError(f"the percentages add up to {total * 100:g}, more than 100")
