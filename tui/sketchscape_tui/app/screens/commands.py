"""The command palette: finding an action by its name.

Textual's own searches in the background, so a quick Enter can run a command that is not on show.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.fuzzy import FuzzySearch
from textual.widget import Widget

from sketchscape.errors import SketchscapeError
from sketchscape_tui.app.keys.actions import Action, Binding
from sketchscape_tui.app.keys.asking import Dropping
from sketchscape_tui.app.keys.common import Choosing, Prompting
from sketchscape_tui.app.screens.base import BaseScreen
from sketchscape_tui.app.widgets.lines import Panel
from sketchscape_tui.render.cells import Line

_KEYS_WIDTH = 16


class _CommandList(Panel):
    DEFAULT_CSS = "_CommandList { height: 1fr; margin-bottom: 2; }"

    def __init__(self, actions: Sequence[Action]) -> None:
        super().__init__()
        self._actions = actions
        self._fuzzy = FuzzySearch()
        self.matches = list(actions)
        self.index = 0
        self._top = 0

    def narrow(self, text: str | None) -> None:
        if text is not None:
            scores = {action: self._score(text.strip(), action) for action in self._actions}
            self.matches = sorted(filter(scores.get, scores), key=lambda action: -scores[action])
            self.index = 0

    def _score(self, text: str, action: Action) -> float:
        return (
            max(self._fuzzy.match(text, n)[0] for n in (action.title, action.name)) if text else 1
        )

    def move(self, rows: int) -> None:
        self.index = max(0, min(self.index + rows, len(self.matches) - 1))

    def draw(self, width: int, height: int) -> list[Line]:
        theme = self.theme
        self._top = min(self.index, max(self._top, self.index - (height - 3)))
        body = [
            [
                Segment(
                    f" {', '.join(self.app.keymap.shown(action)[:2]):<{_KEYS_WIDTH}}", theme.accent
                ),
                Segment(f" {action.title} ", theme.selected if at == self.index else theme.text),
            ]
            for at, action in enumerate(self.matches)
        ]
        lines = body[self._top :] or self.centred("No action has such a name.")
        return self.framed(self.padded(lines), [Segment("Commands", theme.strong)], [])

    def on_click(self, event: events.Click) -> None:
        if 0 < event.y < self.size.height - 1 and self._top + event.y <= len(self.matches):
            self.index = self._top + event.y - 1
            self.app.perform_next(Prompting.accept)

    def on_mouse_scroll_down(self) -> None:
        self.move(1)

    def on_mouse_scroll_up(self) -> None:
        self.move(-1)


class CommandScreen(BaseScreen):
    """Lists what the screen beneath can do now."""

    def __init__(self, bindings: Iterable[Binding]) -> None:
        super().__init__()
        actions = (b.action for b in bindings if b.is_enabled and not b.action.is_motion)
        listed = (action for action in actions if action not in Dropping.actions)
        self._list = _CommandList(list(dict.fromkeys(listed)))

    def compose(self) -> ComposeResult:
        yield self._list

    async def open(self) -> None:
        await self.app.push_screen(self)
        hint = "Type a few letters of an action. Enter takes the one that is lit."
        await self.ask("Command", hint, self._accept, on_change=self._list.narrow)

    def active_keys(self) -> Iterator[Binding]:
        page = max(1, self._list.size.height - 2)
        yield Prompting.cancel.bind(self.app.pop_screen)
        yield Choosing.choice_up.bind(partial(self._list.move, -1))
        yield Choosing.choice_down.bind(partial(self._list.move, 1))
        yield Choosing.choice_page_up.bind(partial(self._list.move, -page))
        yield Choosing.choice_page_down.bind(partial(self._list.move, page))
        yield from super().active_keys()

    def takes_mouse(self, widget: Widget) -> bool:
        return True

    async def _accept(self, text: str) -> None:
        if not self._list.matches:
            raise SketchscapeError("change what you typed, or press Esc")
        action = self._list.matches[self._list.index]
        await self.app.pop_screen()
        self.app.perform_next(action)
