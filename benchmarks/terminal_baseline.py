"""The least that a Textual app can be: `h` and `l` move a mark. The terminal benchmark's ruler."""

from textual import events
from textual.app import App, ComposeResult
from textual.widgets import Static


class Baseline(App[None]):
    column = 32

    def compose(self) -> ComposeResult:
        self.line = Static(" " * self.column + "+")
        yield self.line
        yield Static("q quit")

    def on_key(self, event: events.Key) -> None:
        if event.key == "q":
            self.exit()
        self.column += {"h": -1, "l": 1}.get(event.key, 0)
        self.line.update(" " * self.column + "+", layout=False)


if __name__ == "__main__":
    Baseline().run()
