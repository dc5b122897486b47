"""The footer: the keys that matter now, as many as fit."""

from collections.abc import Callable, Iterable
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
        entries, theme = self._entries(), self.theme
        while len(rows := _wrap(entries, width)) > height:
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
            if (
                hint and key and key not in entries
            ):  # the first binding of a key is the one that runs
                entries[key] = _Entry(
                    hint.priority, key, binding.label or hint.label, binding.action
                )
        return list(entries.values())

    def on_click(self, event: events.Click) -> None:
        self.click_at(event.x, event.y)

    def click_at(self, x: int, y: int) -> None:
        for entry in self._rows[y] if y < len(self._rows) else []:
            if 0 <= x < entry.width and entry.action:
                self.app.perform_next(entry.action)
            x -= entry.width


def _wrap(entries: list[_Entry], width: int) -> list[list[_Entry]]:
    rows: list[list[_Entry]] = []
    room = 0
    for entry in entries:
        if entry.width > room:
            rows.append([])
            room = width + 1
        rows[-1].append(entry)
        room -= entry.width
    return rows
