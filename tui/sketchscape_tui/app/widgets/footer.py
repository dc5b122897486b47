"""The footer: the keys that matter now, as many as fit."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.segment import Segment
from textual import events

from sketchscape_tui.app.keys.actions import Action, Binding
from sketchscape_tui.app.widgets.lines import LineWidget
from sketchscape_tui.render.cells import Line


class _Entry(NamedTuple):
    priority: int
    key: str
    label: str
    action: Action | None

    @property
    def width(self) -> int:
        return len(self.key) + len(self.label) + 3


class Footer(LineWidget):
    """Each key can be clicked. Textual's own footer has one row, and remounts at every change."""

    DEFAULT_CSS = "Footer { height: 2; }"

    def __init__(self, bindings: Callable[[], Iterable[Binding]]) -> None:
        super().__init__()
        self._key_bindings = bindings
        self._rows: list[list[_Entry]] = []

    def draw(self, width: int, height: int) -> list[Line]:
        return self.key_lines([width] * height)

    def key_lines(self, widths: Sequence[int]) -> list[Line]:
        """A line of keys for each width. Those of least priority are left out."""
        entries, theme = self._entries(), self.theme
        while (rows := _wrapped(entries, widths)) is None:
            entries.remove(min(reversed(entries), key=lambda entry: entry.priority))
        self._rows = rows
        return [
            [
                segment
                for entry in row
                for segment in (
                    Segment(f" {entry.key}", theme.accent),
                    Segment(f" {entry.label} ", theme.muted),
                )
            ]
            for row in rows
        ]

    def _entries(self) -> list[_Entry]:
        keymap = self.app.keymap
        bindings = [binding for binding in self._key_bindings() if binding.is_enabled]
        arrows = "".join(keymap.main(b.action) for b in bindings if b.action.is_motion)[:4]
        entries = {"": _Entry(8, arrows, "move", None)} if arrows else {}
        for binding in bindings:
            hint, key = binding.action.hint, keymap.main(binding.action)
            if hint and key:  # of two bindings of a key, the first is the one that runs
                label = binding.label or hint.label
                entries.setdefault(key, _Entry(hint.priority, key, label, binding.action))
        return list(entries.values())

    def on_click(self, event: events.Click) -> None:
        self.click_at(event.x, event.y)

    def click_at(self, x: int, y: int) -> None:
        for entry in self._rows[y] if y < len(self._rows) else []:
            if 0 <= x < entry.width and entry.action:
                self.app.perform_next(entry.action)
            x -= entry.width


def _wrapped(entries: list[_Entry], widths: Sequence[int]) -> list[list[_Entry]] | None:
    """Fill rows of those widths in turn. None if some entries are left over."""
    waiting = deque(entries)
    rows: list[list[_Entry]] = []
    for room in widths:
        rows.append([])
        while waiting and waiting[0].width <= room + 1:  # the last space may be cut off
            room -= waiting[0].width
            rows[-1].append(waiting.popleft())
    return None if waiting else rows
