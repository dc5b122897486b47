"""The search screen's footer, whose first row says what is being asked."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from sketchscape.sketching.query import Query
from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.asking import Dropping, Searching
from sketchscape_tui.app.query_parts import Part, parts_of
from sketchscape_tui.app.session import Session
from sketchscape_tui.app.widgets.footer import Footer
from sketchscape_tui.render.cells import Line
from sketchscape_tui.render.text import printable


class QueryFooter(Footer):
    """Each part of the query is shown with the key that drops it. A click drops it too."""

    def __init__(self, bindings: Callable[[], Iterable[Binding]], session: Session) -> None:
        super().__init__(bindings)
        self._session = session
        self._shown: list[tuple[Part, int]] = []  # with the width of each

    def drop_bindings(self) -> Iterator[Binding]:
        """A digit for each part. They are for the results: on the canvas, digits are brushes."""
        for action, part in zip(Dropping.actions, parts_of(self._session.query), strict=False):
            yield action.bind(partial(self._session.change, part.rest))

    def drop_last(self) -> None:
        if parts := list(parts_of(self._session.query)):
            self._session.change(parts[-1].rest)

    def draw(self, width: int, height: int) -> list[Line]:
        query, self._shown = self._session.query, []
        is_on_canvas = not self._session.is_browsing and query == Query(query.sketch)
        if is_on_canvas or not (parts := list(parts_of(query))):
            return super().draw(width, height)
        keymap, theme = self.app.keymap, self.theme
        keys = [""] * (len(parts) - 1) + [keymap.main(Searching.drop_last)]
        if self._session.is_browsing:
            keys = [keymap.main(action) for action in Dropping.actions[: len(parts)]]
        tails = [
            f" {key}\N{MULTIPLICATION SIGN} " for _, key in zip_longest(parts, keys, fillvalue="")
        ]
        room = width - sum(2 + cell_len(tail) for tail in tails)
        line: Line = []
        for part, text, tail in zip(
            parts, _fitted([p.text for p in parts], room), tails, strict=True
        ):
            line += [
                Segment(" ", theme.text),
                Segment(f" {text}", theme.chip),
                Segment(tail, theme.chip_key),
            ]
            self._shown.append((part, 2 + cell_len(text + tail)))
        return [line, *super().draw(width, height - 1)]

    def click_at(self, x: int, y: int) -> None:
        if y or not self._shown:
            super().click_at(x, y - bool(self._shown))
            return
        for part, width in self._shown:
            if 0 < x < width:
                self._session.change(part.rest)
            x -= width


def _fitted(texts: list[str], room: int) -> list[str]:
    """Cut the longest texts, until all fit.

    >>> _fitted(["2019", "a long sentence"], 12)
    ['2019', 'a long …']
    """
    texts = [printable(text) for text in texts]
    widths = [cell_len(text) for text in texts]
    fitting = (most for most in range(room, 1, -1) if sum(min(w, most) for w in widths) <= room)
    most = next(fitting, 1)
    return [t if cell_len(t) <= most else set_cell_size(t, most - 1) + "…" for t in texts]
