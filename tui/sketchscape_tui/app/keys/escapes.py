"""Telling Esc from the key that follows it closely.

On a slow link the two arrive together, and Textual reads them as one key with Alt. Esc and then
Enter would accept the prompt that was to be cancelled.
"""

import re
import time

from textual.constants import ESCAPE_DELAY
from textual.events import Key

_ESCAPE = "\x1b"
_PLAIN_ESCAPE = "\x1b[27u"
"""Esc in Kitty's keyboard protocol, which Textual reads from any terminal."""
# `[` and `O` begin other keys. Alt with b, f or Backspace is left for `keys_meant` to decide.
_LONE_ESCAPE = re.compile(r"\x1b(?=[^\[Obf\x7f])")
_WITH_ALT = re.compile(r"\x1b([bf\x7f])")
_WORD_KEYS = {"alt+b": "ctrl+left", "alt+f": "ctrl+right", "alt+backspace": "ctrl+w"}


def keys_meant(key: Key, in_prompt: bool) -> list[Key]:
    """What an ambiguous key stands for, if it is one: editing by words, or Esc and then a key.

    >>> [key.key for key in keys_meant(Key("alt+f", None), in_prompt=False)]
    ['escape', 'f']
    """
    if key.key not in _WORD_KEYS:
        return []
    names = [_WORD_KEYS[key.key]] if in_prompt else ["escape", key.key.removeprefix("alt+")]
    return [Key(name, None) for name in names]


class EscapeFilter:
    r"""Rewrites each Esc in a terminal's input so that it cannot be mistaken.

    >>> keys = EscapeFilter()
    >>> keys.feed("\x1b\r\x1b[A\x1b"), keys.feed("q")
    ('\x1b[27u\r\x1b[A', '\x1b[27uq')
    """

    def __init__(self) -> None:
        self._held_since: float | None = None

    def feed(self, text: str) -> str:
        """An Esc at the end is held back. Feed nothing, now and then, to release it."""
        if self._held_since is not None:
            if not text and time.monotonic() - self._held_since < ESCAPE_DELAY:
                return ""
            text, self._held_since = _ESCAPE + text if text else _PLAIN_ESCAPE, None
        text = _LONE_ESCAPE.sub(_PLAIN_ESCAPE, text)
        text = _WITH_ALT.sub(lambda alt: f"\x1b[{ord(alt[1])};3u", text)  # in Kitty's protocol
        if text.endswith(_ESCAPE):
            self._held_since = time.monotonic()
        return text.removesuffix(_ESCAPE)
