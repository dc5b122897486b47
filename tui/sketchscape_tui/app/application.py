"""The app: its theme, its first screen, and the way in for keys."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rich.segment import Segment
from textual import events
from textual.app import App, SystemCommand
from textual.color import Color
from textual.filter import LineFilter, NoColor
from textual.screen import Screen

from sketchscape import Library
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.help import HelpScreen
from sketchscape_tui.app.keyed import KeyedScreen
from sketchscape_tui.app.keymap import Keymap, plain_key
from sketchscape_tui.app.outcome import Pick
from sketchscape_tui.app.search import SearchScreen
from sketchscape_tui.render.look import Look
from sketchscape_tui.render.text import to_ascii


class _AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style) for text, style, _ in segments]


class SketchscapeApp(App[Pick], inherit_bindings=False):
    """Handles the `app` actions."""

    TITLE = "Sketchscape"
    ALLOW_SELECT = False
    COMMAND_PALETTE_BINDING = ""  # its keys are in the table, like all others
    CSS = """
    CommandPalette SearchIcon { display: none; }
    ToastRack { margin-bottom: 2; }
    Toast { width: auto; max-width: 90%; padding: 0 1; }
    """

    def __init__(
        self,
        library: Library,
        look: Look,
        keymap: Keymap,
        folder: Path | None = None,
        sketch: Sketch | None = None,
    ) -> None:
        self._look_filters: list[LineFilter] = [NoColor()] if not look.colours else []
        self._look_filters += [_AsciiOnly()] if look.ascii_only else []
        super().__init__()
        if not look.colours:
            self.theme = "ansi-dark"
        self.animation_level = "none"
        self._new_screen = partial(SearchScreen, look, keymap, library, folder, sketch)

    def get_default_screen(self) -> Screen[Any]:
        self.search = self._new_screen()
        return self.search

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._look_filters]

    async def on_event(self, event: events.Event) -> None:
        # Textual queues a key for the focused widget before it knows what the last key did, and
        # rebuilds its chain of bindings each time. Acting here keeps typed-ahead keys in order.
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.app_focus = True
            if event.key == "ctrl+c":
                self.exit(return_code=130)
                return
            screen = self.screen
            if isinstance(screen, KeyedScreen) and await screen.press(plain_key(event)):
                return
        await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, KeyedScreen):
            for offer in screen.offers():
                if not offer.action.is_motion and offer.action.id != "commands":
                    keys = ", ".join(screen.keymap.shown(offer.action.id))
                    yield SystemCommand(offer.action.title, keys, partial(screen.take, offer, True))

    def action_commands(self) -> None:
        self.action_command_palette()

    def on_command_palette_opened(self) -> None:
        from textual.widgets import Input

        for field in self.screen.query(Input):
            field.cursor_blink = False  # an idle app sends nothing

    async def action_help(self) -> None:
        if isinstance(self.screen, KeyedScreen) and not isinstance(self.screen, HelpScreen):
            await self.push_screen(HelpScreen(self.screen))
