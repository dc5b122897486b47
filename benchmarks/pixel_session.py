"""A pseudo-terminal that answers questions and takes pictures, over a link of a given speed."""

import os
import re
import select
import time
from collections.abc import Mapping, Sequence

from benchmarks.terminal_session import Session

PIXELS = "Ω"
"""Stands on the screen for each character that an iTerm2 or Sixel picture covers."""

_TRUECOLOR = "\x1bP1$r0;48:2::1:2:3m\x1b\\"
ANSWERS = {
    "256": "\x1b[?62c",
    "truecolor": f"{_TRUECOLOR}\x1b[?62c",
    "sixel": f"{_TRUECOLOR}\x1b[6;18;9t\x1b[?62;4c",
    "iterm": "\x1bP>|iTerm2 3.5.0\x1b\\\x1b[6;18;9t\x1b[?62c",
    "kitty": "\x1bP>|kitty(0.41.1)\x1b\\\x1b[6;18;9t\x1b[?62c",
    "mute": "",
}
"""What each kind of terminal says of itself."""

_STRING = re.compile(rb"\x1b[P_\]].*?(?:\x1b\\|\x07)", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(?:[P_\]][^\x1b\x07]*\x1b?|\[[^@-~]*)?\Z")
_PICTURE = re.compile(rb'width=(\d+);height=(\d+)|q"1;1;(\d+);(\d+)|_Ga=T')


class PixelSession(Session):
    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        kind: str,
        size: tuple[int, int] = (120, 40),
    ) -> None:
        super().__init__(command, env, size)
        self.answer = ANSWERS[kind]
        self.bits_per_second = float("inf")
        self.pictures: list[float] = []
        """When each arrived whole."""
        self.picture_bytes = 0
        self._unfinished = b""
        self._link_free_at = 0.0

    def listen(self, seconds: float, until_quiet: bool = False) -> int:
        before, deadline = len(self.output), time.perf_counter() + seconds
        while select.select([self.terminal], [], [], max(0, deadline - time.perf_counter()))[0]:
            time.sleep(max(0, self._link_free_at - time.perf_counter()))
            data = os.read(self.terminal, 1400)
            self._link_free_at = time.perf_counter() + 8 * len(data) / self.bits_per_second
            self.output += data
            self._take(data)
            if until_quiet:
                deadline = time.perf_counter() + seconds
            elif seconds and time.perf_counter() > deadline:
                break
        return len(self.output) - before

    def _take(self, data: bytes) -> None:
        text = _STRING.sub(self._drawn, self._unfinished + data)
        cut = unfinished.start() if (unfinished := _UNFINISHED.search(text)) else len(text)
        text, self._unfinished = text[:cut], text[cut:]
        self._unseen.append((time.perf_counter(), text))
        self.send(self.answer * text.count(b"\x1b[c"))

    def _drawn(self, string: re.Match[bytes]) -> bytes:
        """What stands on the screen for a control string."""
        picture = _PICTURE.search(string[0][:200])
        if picture or string[0].startswith(b"\x1b_Gm="):
            self.picture_bytes += len(string[0])
        if picture is None:
            return b""
        self.pictures.append(time.perf_counter())
        columns, rows, width, height = (int(number or 0) for number in picture.groups())
        columns, rows = columns or width // 9, rows or -(-height // 18)
        return (f"{PIXELS * columns}\x1b[{columns}D\x1b[B" * rows).encode()
