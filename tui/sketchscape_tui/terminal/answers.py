"""The questions put to a terminal, and telling its answers from the user's keys."""

import re
import time
from dataclasses import dataclass, replace

ATTRIBUTES_REQUEST = "\x1b[c"
"""Nearly every terminal answers this, and in order, so its answer shows that no more will come."""

CELL_SIZE_REQUEST = "\x1b[16t"

_NAME_QUESTION = "\x1b[>0q"  # XTVERSION
_COLOUR_QUESTIONS = (
    "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m"  # DECRQSS: set a 24-bit colour, and read it back
    "\x1bP+q524742\x1b\\"  # XTGETTCAP: the RGB capability
)
_KITTY_QUESTION = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"

_ANSWER = re.compile(
    r"\x1b(?:(?:P[>01]|_G)[^\x1b\x07]*(?:\x1b\\|\x07)|\[\?[\d;]*c|\[6;\d+;\d+t)",
)
_UNFINISHED_ANSWER = re.compile(
    r"\x1b(?:(?:P[>01]|_G)[^\x1b\x07]{0,200}\x1b?|[P_]|\[(?:\?[\d;]*|6[\d;]*)?)?\Z",
)
# How long the rest of an answer may take. A lone Esc is more often a key, which must not lag.
_ESCAPE_SECONDS, _ANSWER_SECONDS = 0.1, 3.0


def questions(multiplexer: str | None, about_colours: bool) -> str:
    """All that is asked at the start, for one round trip."""
    if multiplexer == "screen":  # it would hand the other questions' text to the outer terminal
        return ATTRIBUTES_REQUEST
    kitty = "" if multiplexer else _KITTY_QUESTION  # tmux would make it the pane's title
    asked = _NAME_QUESTION + _COLOUR_QUESTIONS * about_colours + CELL_SIZE_REQUEST + kitty
    # A terminal that does not know a question may print part of it, so erase that afterwards.
    return f"\x1b7{asked}\x1b8\x1b[K{ATTRIBUTES_REQUEST}"


@dataclass(frozen=True, slots=True)
class Answers:
    """What a terminal has said of itself so far."""

    name: str = ""
    """With its version, such as `kitty(0.41.1)`."""
    truecolor: bool = False
    kitty_graphics: bool = False
    sixel: bool = False
    cell_size: tuple[int, int] | None = None

    def including(self, answer: str) -> "Answers":
        if name := re.match(r"\x1bP>\|([ -~]*)", answer):
            return replace(self, name=name[1])
        if re.match(r"\x1bP(?:[01]\$r.*48[:;]2[:;\d]*1[:;]2[:;]3m|1\+r524742)", answer):
            return replace(self, truecolor=True)
        if answer.startswith("\x1b_Gi=31;OK"):
            return replace(self, kitty_graphics=True)
        if size := re.match(r"\x1b\[6;([1-9]\d{0,2});([1-9]\d{0,2})t", answer):
            return replace(self, cell_size=(int(size[2]), int(size[1])))
        if attributes := re.match(r"\x1b\[\?([\d;]*)c", answer):
            return replace(self, sixel="4" in attributes[1].split(";")[1:])
        return self


class AnswerFilter:
    r"""Takes the answers out of a terminal's input, however it is split up.

    >>> incoming = AnswerFilter()
    >>> incoming.feed("a\x1b[?62;"), incoming.feed("4cb"), incoming.answers.sixel
    ('a', 'b', True)
    """

    def __init__(self) -> None:
        self.answers = Answers()
        self.asked = 0
        self.answered = 0
        """The counts of attributes requests. Each has one writer, so they need no lock."""
        self._held, self._held_since = "", 0.0

    @property
    def is_waiting(self) -> bool:
        return self.answered < self.asked

    def feed(self, text: str) -> str:
        """Give back the keys among some input. Feed nothing to release a stale, held-back Esc."""
        if not text:
            patience = _ESCAPE_SECONDS if len(self._held) <= 2 else _ANSWER_SECONDS
            if time.monotonic() - self._held_since > patience:
                text, self._held = self._held, ""
            return text
        keys = _ANSWER.sub(self._take, self._held + text)
        unfinished = _UNFINISHED_ANSWER.search(keys)
        # While no answer is due, an Esc at the end can only be a key.
        if unfinished is None or (not self.is_waiting and len(unfinished[0]) <= 2):
            self._held = ""
            return keys
        self._held, self._held_since = unfinished[0], time.monotonic()
        return keys[: unfinished.start()]

    def _take(self, answer: re.Match[str]) -> str:
        self.answers = self.answers.including(answer[0])
        self.answered += answer[0].endswith("c")
        return ""
