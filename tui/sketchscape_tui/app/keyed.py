"""Screens whose keys come from the table of actions, and the footer that shows them."""

import inspect
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from rich.segment import Segment
from textual import events
from textual.notifications import SeverityLevel
from textual.screen import Screen

from sketchscape.errors import SketchscapeError
from sketchscape_tui.app.actions import ACTIONS, Action, Scope
from sketchscape_tui.app.asking import Ask
from sketchscape_tui.app.finder import Failed
from sketchscape_tui.app.keymap import Keymap
from sketchscape_tui.app.lines import LineWidget
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.text import printable

if TYPE_CHECKING:
    from sketchscape_tui.app.prompt import Prompt


class Offer(NamedTuple):
    """An action that can be taken now, and the object whose method does it."""

    action: Action
    handler: object

    @property
    def is_open(self) -> bool:
        return self.action.when is None or bool(getattr(self.handler, self.action.when))

    async def run(self, clicked: bool = False) -> None:
        action = self.action
        name, *arguments = (clicked and action.click) or action.call or [action.id]
        outcome = getattr(self.handler, f"action_{name}".replace("-", "_"))(*arguments)
        if inspect.iscoroutine(outcome):
            await outcome


class KeyedScreen(Screen[None], inherit_bindings=False):
    """Subclasses say which scopes are listening, and yield `self.footer` where it belongs.

    A handler may also have `take_key(key) -> bool`, for keys that are data, such as brushes.
    """

    BLANK = True  # which spares Textual styling the screen's own rows at every key
    DEFAULT_CSS = "KeyedScreen { layers: base prompt; overflow: hidden; }"

    def __init__(self, look: Look, keymap: Keymap) -> None:
        super().__init__()
        self.look = look
        self.keymap = keymap
        self.footer = KeyBar(self)
        self._prompt: Prompt | None = None

    @property
    def is_current(self) -> bool:
        # Textual counts a covered screen too, and any change there repaints the top one for ever.
        return self.is_active

    def handlers(self) -> Mapping[Scope, object]:
        """The scopes that listen now, the first to be asked first."""
        raise NotImplementedError

    async def ask(self, ask: Ask) -> None:
        """Put a question, and give it the keyboard until it is answered."""

        from sketchscape_tui.app.prompt import Prompt  # Textual's Input is slow to import

        def close() -> None:
            self._prompt = None
            if self.focused is prompt.input:
                self.set_focus(focused)

        if self._prompt is None:
            focused = self.focused
            self._prompt = prompt = Prompt(ask, close)
            await self.mount(prompt)
            self.set_focus(prompt.input)

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        """Show a passing message. It may hold users' text."""
        self.app.clear_notifications()
        self.notify(printable(text), severity=severity, markup=False)

    def offers(self) -> Iterator[Offer]:
        for scope, handler in self.handlers().items():
            offers = (Offer(action, handler) for action in ACTIONS[scope])
            yield from (offer for offer in offers if offer.is_open)

    def footer_name(self, action: Action) -> str:
        return action.footer[1] if action.footer else ""

    async def press(self, key: str) -> bool:
        """Do what a key stands for, and say whether it stood for anything."""
        handlers: Mapping[Scope, object]
        handlers = self.handlers() if self._prompt is None else {"prompt": self._prompt}
        for scope, handler in handlers.items():
            action = self.keymap.find(scope, key)
            if action and (offer := Offer(action, handler)).is_open:
                await self.take(offer)
                return True
            if hasattr(handler, "take_key") and handler.take_key(key):
                return True
        return False

    async def take(self, offer: Offer, clicked: bool = False) -> None:
        try:
            await offer.run(clicked)
        except SketchscapeError as error:
            self.say(str(error), "error")
        if not offer.action.is_motion:
            self.after_action()

    def after_action(self) -> None:
        self.footer.redraw()

    def on_failed(self, failed: Failed) -> None:
        self.say(failed.reason, "error")

    def on_descendant_focus(self) -> None:
        self.footer.redraw()


class _Hint(NamedTuple):
    need: int
    key: str
    name: str
    offer: Offer | None

    @property
    def width(self) -> int:
        return len(self.key) + len(self.name) + 3


class KeyBar(LineWidget):
    """The keys that matter now, as many as fit. Each can be clicked."""

    DEFAULT_CSS = "KeyBar { height: 2; }"

    def __init__(self, screen: KeyedScreen) -> None:
        super().__init__(screen.look)
        self._screen = screen
        self._rows: list[list[_Hint]] = []

    def draw(self, width: int, height: int) -> list[Line]:
        hints = self._hints()
        while len(rows := _wrap(hints, width)) > height:
            hints.remove(min(reversed(hints), key=lambda hint: hint.need))
        self._rows = rows
        return [
            [
                segment
                for hint in row
                for segment in (
                    Segment(f" {hint.key}", self.pens.accent),
                    Segment(f" {hint.name} ", self.pens.muted),
                )
            ]
            for row in rows
        ]

    def _hints(self) -> list[_Hint]:
        screen = self._screen
        offers = list(screen.offers())
        arrows = "".join(screen.keymap.main(o.action.id) for o in offers if o.action.is_motion)[:4]
        hints = {"": _Hint(9, arrows, "move", None)} if arrows else {}
        for offer in offers:
            action = offer.action
            if action.footer and (key := screen.keymap.main(action.id)):
                # A key that an earlier scope has taken does not reach this action.
                hints.setdefault(
                    key, _Hint(action.footer[0], key, screen.footer_name(action), offer)
                )
        return list(hints.values())

    def on_click(self, event: events.Click) -> None:
        right = 0
        for hint in self._rows[event.y] if event.y < len(self._rows) else []:
            right += hint.width
            if right - hint.width <= event.x < right and hint.offer:
                self.app.call_later(self._screen.take, hint.offer, clicked=True)


def _wrap(hints: list[_Hint], width: int) -> list[list[_Hint]]:
    rows: list[list[_Hint]] = []
    room = 0
    for hint in hints:
        if hint.width > room:
            rows.append([])
            room = width + 1
        rows[-1].append(hint)
        room -= hint.width
    return rows
