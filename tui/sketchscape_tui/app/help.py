"""The help screen, written from the table of actions."""

from collections.abc import Mapping
from itertools import groupby

from rich.segment import Segment
from textual.app import ComposeResult

from sketchscape_tui.app.actions import ACTIONS, HEADINGS, Scope
from sketchscape_tui.app.keyed import KeyedScreen, Offer
from sketchscape_tui.app.keymap import ERASER, Keymap
from sketchscape_tui.app.lines import Panel
from sketchscape_tui.render.look import Line, Look

_KEYS = 23
_COLUMN = 64
_BRUSH_KEYS = [("a letter or digit", "Pick its brush, as in the palette"), (ERASER, "Eraser")]
_MOUSE = [
    ("drag", "Paint, or place the tool in hand"),
    ("right click, wheel", "Eyedropper, brush size"),
    ("click", "A brush, a key in the footer, a photo"),
    ("double click", "Preview a photo"),
]


def _rows(scope: Scope, keymap: Keymap) -> list[tuple[str, str]]:
    """The keys and the title of each action. The four ways of one motion share a row."""
    rows = list(_BRUSH_KEYS) if scope == "canvas" else []
    for title, actions in groupby(ACTIONS[scope], lambda action: action.title):
        keys = [keymap.shown(action.id) for action in actions]
        choices = [" ".join(ways) for ways in zip(*keys, strict=False)]
        while len(choices) > 1 and len(", ".join(choices)) >= _KEYS:
            choices.pop()
        rows.append((", ".join(choices), title))
    return rows


class _Page(Panel):
    DEFAULT_CSS = "_Page { height: 1fr; }"

    def __init__(self, look: Look, sections: Mapping[str, list[tuple[str, str]]]) -> None:
        super().__init__(look)
        self.top = 0
        self._sections = [
            [
                [Segment(f" {heading}", self.pens.strong)],
                *(
                    [Segment(f" {keys:<{_KEYS}}", self.pens.accent), Segment(title, self.pens.text)]
                    for keys, title in rows
                ),
                [],
            ]
            for heading, rows in sections.items()
        ]

    def draw(self, width: int, height: int) -> list[Line]:
        across = max(1, (width - 2) // _COLUMN)
        length = sum(map(len, self._sections)) // across
        columns: list[list[Line]] = [[]]
        for section in self._sections:
            if (
                columns[-1]
                and len(columns[-1]) + len(section) // 2 > length
                and len(columns) < across
            ):
                columns.append([])
            columns[-1] += section
        beyond = max(map(len, columns)) - 1 - (height - 2)
        self.top = max(0, min(self.top, beyond))
        body = [
            [
                segment
                for column in columns
                for segment in Segment.adjust_line_length(
                    column[y] if y < len(column) else [], (width - 2) // across, self.pens.text
                )
            ]
            for y in range(self.top, self.top + height - 2)
        ]
        more = [Segment("more ↓", self.pens.accent)] if self.top < beyond else []
        return self.framed(self.padded(body), [Segment("Help", self.pens.strong)], more)


class HelpScreen(KeyedScreen):
    """Handles the `help` actions. The keys of the screen beneath come first."""

    def __init__(self, beneath: KeyedScreen) -> None:
        super().__init__(beneath.look, beneath.keymap)
        self._beneath = beneath
        listening = next(iter(beneath.handlers()))
        sections = {
            heading: [row for scope in HEADINGS[heading] for row in _rows(scope, self.keymap)]
            for heading in sorted(HEADINGS, key=lambda heading: listening not in HEADINGS[heading])
        }
        self._page = _Page(self.look, sections | {"With the mouse": _MOUSE})

    def compose(self) -> ComposeResult:
        yield from (self._page, self.footer)

    def handlers(self) -> Mapping[Scope, object]:
        return {"help": self, "app": self.app}

    async def take(self, offer: Offer, clicked: bool = False) -> None:
        if offer.action.id == "quit":  # The screen beneath may have strokes to warn of.
            await self.action_leave()
            await self._beneath.take(offer)
        else:
            await super().take(offer, clicked)

    def action_scroll(self, direction: int) -> None:
        self._page.top += direction * max(1, self._page.size.height // 2)
        self._page.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-1)

    async def action_leave(self) -> None:
        await self.app.pop_screen()
