"""Telling Esc from the key that follows it closely.

On a slow link the two arrive together, and Textual reads them as one key with Alt. Esc and then
Enter would accept the prompt that was to be cancelled.
"""

import re
import time

from textual.constants import ESCAPE_DELAY

_ESCAPE = "\x1b"
_PLAIN_ESCAPE = "\x1b[27u"
"""Esc in Kitty's keyboard protocol, which Textual reads from any terminal."""
# `[` and `O` begin other keys. Alt with b, f or Backspace edits by words in a prompt.
_LONE_ESCAPE = re.compile(r"\x1b(?=[^\[Obf\x7f])")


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
        if text.endswith(_ESCAPE):
            self._held_since = time.monotonic()
        return text.removesuffix(_ESCAPE)
