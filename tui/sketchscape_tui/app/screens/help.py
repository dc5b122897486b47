"""The help screen, written from the table of actions."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby, zip_longest

from rich.segment import Segment
from textual.app import ComposeResult

from sketchscape_tui.app.keys.actions import Binding, Scope
from sketchscape_tui.app.keys.asking import Painting
from sketchscape_tui.app.keys.common import Reading
from sketchscape_tui.app.keys.keymap import ERASER, Keymap
from sketchscape_tui.app.keys.table import HELP_SECTIONS
from sketchscape_tui.app.screens.base import BaseScreen
from sketchscape_tui.app.widgets.lines import Panel
from sketchscape_tui.render.cells import Line

_KEYS = 23
_COLUMN = 64
_BRUSH_KEYS = [("a letter or digit", "Pick its brush, as in the palette"), (ERASER, "Eraser")]
_MOUSE = [
    ("drag", "Paint, or place the tool in hand"),
    ("right click, wheel", "Eyedropper, brush size"),
    ("click", "A brush, a key in the footer, a photo"),
    ("double click", "Preview a photo"),
]


def _rows(scope: type[Scope], keymap: Keymap) -> list[tuple[str, str]]:
    """The keys and the title of each action. The four ways of one motion share a row."""
    rows = list(_BRUSH_KEYS) if scope is Painting else []
    for title, actions in groupby(scope.actions, lambda action: action.title):
        keys = [keymap.shown(action) for action in actions]
        choices = [" ".join(filter(None, ways)) for ways in zip_longest(*keys)]
        while len(choices) > 1 and len(", ".join(choices)) >= _KEYS:
            choices.pop()
        rows.append((", ".join(choices), title))
    return rows


class _Page(Panel):
    DEFAULT_CSS = "_Page { height: 1fr; }"

    def __init__(self, sections: Mapping[str, list[tuple[str, str]]]) -> None:
        super().__init__()
        self._sections = sections
        self._top = 0

    def scroll_by(self, half_pages: int) -> None:
        self._top += half_pages * max(1, self.size.height // 2)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-1)

    def _section(self, heading: str) -> list[Line]:
        theme = self.theme
        rows = [
            [Segment(f" {keys:<{_KEYS}}", theme.accent), Segment(title, theme.text)]
            for keys, title in self._sections[heading]
        ]
        return [[Segment(f" {heading}", theme.strong)], *rows, []]

    def draw(self, width: int, height: int) -> list[Line]:
        sections = [self._section(heading) for heading in self._sections]
        across = max(1, (width - 2) // _COLUMN)
        length = sum(map(len, sections)) // across
        columns: list[list[Line]] = [[]]
        for section in sections:
            if (
                columns[-1]
                and len(columns[-1]) + len(section) // 2 > length
                and len(columns) < across
            ):
                columns.append([])
            columns[-1] += section
        beyond = max(map(len, columns)) - 1 - (height - 2)
        self._top = max(0, min(self._top, beyond))
        body = [
            [
                segment
                for column in columns
                for segment in Segment.adjust_line_length(
                    column[y] if y < len(column) else [], (width - 2) // across, self.theme.text
                )
            ]
            for y in range(self._top, self._top + height - 2)
        ]
        more = [Segment("more ↓", self.theme.accent)] if self._top < beyond else []
        return self.framed(self.padded(body), [Segment("Help", self.theme.strong)], more)


class HelpScreen(BaseScreen):
    """The section with the first of the keys at hand comes first."""

    def __init__(self, keymap: Keymap, at_hand: Iterable[Binding]) -> None:
        super().__init__()
        first = next(iter(at_hand)).action

        def is_elsewhere(heading: str) -> bool:
            return not any(first in scope.actions for scope in HELP_SECTIONS[heading])

        sections = {
            heading: [row for scope in HELP_SECTIONS[heading] for row in _rows(scope, keymap)]
            for heading in sorted(HELP_SECTIONS, key=is_elsewhere)
        }
        self._page = _Page(sections | {"With the mouse": _MOUSE})

    def compose(self) -> ComposeResult:
        yield from (self._page, self.footer)

    def key_bindings(self) -> Iterator[Binding]:
        yield Reading.help_down.bind(partial(self._page.scroll_by, 1))
        yield Reading.help_up.bind(partial(self._page.scroll_by, -1))
        yield Reading.leave_help.bind(self.app.pop_screen)
