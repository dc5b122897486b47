"""A one-line question, asked in place of the footer."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Label

from sketchscape.errors import SketchscapeError
from sketchscape_tui.app.asking import Ask
from sketchscape_tui.render.text import printable


class _Completer(Suggester):
    def __init__(self, complete: Callable[[str], str | None]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._complete = complete

    async def get_suggestion(self, value: str) -> str | None:
        return self._complete(value)


class Prompt(Widget):
    """Handles the `prompt` actions."""

    DEFAULT_CSS = """
    Prompt {
        dock: bottom;
        layer: prompt;
        height: 2;
        padding: 0 1;
        background: $background;
        #question { color: $accent; text-style: bold; margin-right: 1; }
        #hint { color: $text-muted; text-wrap: nowrap; text-overflow: ellipsis; width: 1fr; }
        #hint.error { color: $error; text-style: bold; }
        Input { width: 1fr; }
    }
    """

    def __init__(self, ask: Ask, on_close: Callable[[], None]) -> None:
        super().__init__()
        self._ask = ask
        self._on_close = on_close
        self._is_open = True
        self._typed = ask.answer
        self._hint = Label(ask.hint, id="hint", markup=False)
        self.input = Input(
            ask.answer, suggester=_Completer(ask.complete), select_on_focus=False, compact=True
        )
        self.input.cursor_blink = False

    def compose(self) -> ComposeResult:
        yield Horizontal(Label(self._ask.question, id="question", markup=False), self.input)
        yield self._hint

    def take_key(self, key: str) -> bool:
        """Type here rather than through the input's own queue, which Enter would overtake."""
        text = " " if key == "space" else key
        if key == "backspace":
            self.input.action_delete_left()
        elif key == "ctrl+u":
            self.input.action_delete_left_all()
        elif len(text) == 1:
            self.input.replace(text, *self.input.selection)
        else:
            return False
        return True

    def on_input_changed(self) -> None:
        if self._is_open and self._typed != self.input.value:
            self._typed = self.input.value
            self._say(self._ask.hint, is_error=False)
            self._ask.follow(self._typed)

    def action_complete(self) -> None:
        self.input.value = self._ask.complete(self.input.value) or self.input.value
        self.input.action_end()

    def action_accept(self) -> None:
        self._typed = self.input.value
        try:
            self._ask.accept(self._typed.strip())
        except SketchscapeError as error:
            self._say(printable(str(error)), is_error=True)
        else:
            self.action_cancel()

    def action_cancel(self) -> None:
        self._is_open = False
        self._ask.follow(None)
        self._on_close()
        self.remove()

    def _say(self, text: str, is_error: bool) -> None:
        if text != self._hint.content:
            self._hint.update(text)
            self._hint.set_class(is_error, "error")
