"""A scrolling grid of ranked thumbnails."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rich.segment import Segment
from textual import events

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.results import Photo
from sketchscape_tui.app.keys.actions import Action, Binding
from sketchscape_tui.app.keys.results import Grid
from sketchscape_tui.app.result_list import Entry, ResultList
from sketchscape_tui.app.theme import text_styles
from sketchscape_tui.app.widgets.lines import Panel
from sketchscape_tui.app.workers.searcher import Results, Searcher
from sketchscape_tui.render.cells import Line
from sketchscape_tui.render.text import printable
from sketchscape_tui.render.tiles import Caption, framed
from sketchscape_tui.terminal.capabilities import TerminalCapabilities

if TYPE_CHECKING:
    from PIL.Image import Image


class Tiling(NamedTuple):
    """A page of results. A tile holds a picture, a caption, and a margin on each side."""

    across: int
    down: int
    width: int
    height: int
    picture_rows: int

    @property
    def picture_columns(self) -> int:
        return self.width - 2

    @property
    def page(self) -> int:
        return self.across * self.down


def plan_tiles(width: int, height: int) -> Tiling:
    """Tiles about the shape of a 3:2 photo, larger in a larger pane.

    >>> plan_tiles(44, 16)
    Tiling(across=2, down=2, width=22, height=8, picture_rows=7)
    """
    across = max(1 + (width >= 28), round(width / 31))
    columns = max(3, width // across)
    snug = (columns - 2) / 3
    down = max(2, int(height / (snug + 1) + 0.2))
    rows = max(2, height // down)
    return Tiling(across, down, columns, rows, rows - (2 if rows - 1 > snug + 0.5 else 1))


class ResultGrid(Panel, can_focus=True):
    """Shows a list of results a page at a time. A double click takes the action `on_open`."""

    def __init__(self, result_list: ResultList, searcher: Searcher, on_open: Action) -> None:
        super().__init__()
        self.result_list = result_list
        self.results: Results | None = None
        self.status = ""
        """What the foot of the frame says about the library."""
        self.notice = "Getting the photos ready…"
        """What is said in place of the tiles while there are none."""
        self._searcher = searcher
        self._on_open = on_open
        self._top_row = 0
        self._tiling = plan_tiles(0, 0)
        self._picture = lru_cache(maxsize=512)(self._draw_picture)
        searcher.prepare = self._prepare

    def _prepare(self, results: Results) -> None:
        """Draw the first page's pictures ahead of time, in the search's thread."""
        for burst in results.bursts[: self._tiling.page]:
            self._picture(results.library, burst[0].photo, self._tiling, self.terminal)

    def show(self, results: Results) -> None:
        """Take note of the results that the list has just been given."""
        self.results = results
        self._look_ahead()

    def key_bindings(self) -> Iterator[Binding]:
        yield from Grid.select.bind(self.move)
        yield from Grid.page.bind(self._turn_page)

    def move(self, down: int, right: int) -> None:
        self._select(self.result_list.index + down * self._tiling.across + right, clamp=down > 0)

    def _turn_page(self, down: int, right: int) -> None:
        step = down * self._tiling.page + right * len(self.result_list.entries)
        self._select(self.result_list.index + step, clamp=True)

    def _select(self, index: int, clamp: bool = False) -> None:
        if clamp or index >= 0:
            self.result_list.select(index)
        self._look_ahead()

    def _look_ahead(self) -> None:
        wanted = self.result_list.index + 2 * self._tiling.page
        if self.results and not self.results.is_complete and wanted > len(self.result_list.entries):
            self._searcher.extend(wanted)

    def draw(self, width: int, height: int) -> list[Line]:
        tiling = self._tiling = plan_tiles(width - 2, height - 2)
        entries, row = self.result_list.entries, self.result_list.index // tiling.across
        self._top_row = min(row, max(self._top_row, row - tiling.down + 1))
        body: list[Line] = []
        for start in range(self._top_row, self._top_row + tiling.down):
            shown = entries[start * tiling.across :][: tiling.across]
            tiles = [self._tile(entry, tiling) for entry in shown]
            body += [
                [part for line in lines for part in line] for lines in zip(*tiles, strict=True)
            ]
        if not entries:
            body = self.centred(self.notice, is_error=bool(self.results and self.results.error))
        return self.framed(self.padded(body), self.heading(), self._subtitle())

    def _tile(self, entry: Entry, tiling: Tiling) -> list[Line]:
        assert self.results is not None
        match, theme = entry.match, self.theme
        is_selected = self.is_focused and entry is self.result_list.selected
        score = None if self.results.query.is_blank else match.score
        caption = Caption(entry.rank, match.path.stem, score, self._badges(entry))
        styles = (theme.selected, theme.selected) if is_selected else (theme.strong, theme.muted)
        lines = [
            *self._picture(self.results.library, match.photo, tiling, self.terminal),
            caption.line(tiling.picture_columns, self.terminal, *styles),
        ]
        left, right = (Segment(g if is_selected else " ", theme.focus) for g in "▐▌")
        gap = [Segment(" " * tiling.width, theme.text)]
        return [[left, *line, right] for line in lines] + [gap] * (tiling.height - len(lines))

    def _badges(self, entry: Entry) -> str:
        match, burst = entry.match, entry.burst
        badges = {
            "✓": match.path in self.result_list.marked,
            "★": match.remembered,
            "offline": match.photo.offline,
            f"+{len(burst) - 1}": entry.is_folded,
            f"{burst.index(match) + 1}/{len(burst)}": entry.is_open,
        }
        return " ".join(badge for badge, applies in badges.items() if applies)

    def thumbnail(self, library: Library, photo: Photo) -> "Image":
        return library.thumbnail(photo)

    def forget_pictures(self) -> None:
        """For a subclass whose `thumbnail` has changed."""
        self._picture.cache_clear()

    def _draw_picture(
        self, library: Library, photo: Photo, tiling: Tiling, terminal: TerminalCapabilities
    ) -> list[Line]:
        columns, rows, blank = (
            tiling.picture_columns,
            tiling.picture_rows,
            text_styles(terminal).text,
        )
        try:
            return framed(self.thumbnail(library, photo), columns, rows, terminal, blank)
        except SketchscapeError:  # it has just left the library, and the next search will drop it
            return [[Segment(" " * columns, blank)]] * rows

    def heading(self) -> Line:
        is_blank = self.results is None or self.results.query.is_blank
        return [Segment("Newest" if is_blank else "Best matches", self.theme.strong)]

    def _subtitle(self) -> Line:
        marks = len(self.result_list.marked)
        line = [Segment(f"{marks} marked · ", self.theme.accent)] if marks else []
        return [*line, Segment(printable(self.status), self.theme.muted)]

    def on_click(self, event: events.Click) -> None:
        tiling = self._tiling
        row, column = (event.y - 1) // tiling.height, (event.x - 1) // tiling.width
        index = (self._top_row + row) * tiling.across + column
        is_on_page = 0 <= row < tiling.down and 0 <= column < tiling.across
        if is_on_page and index < len(self.result_list.entries):
            self._select(index)
            if event.chain > 1:
                self.app.perform_next(self._on_open)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def _scroll(self, rows: int) -> None:
        self._top_row = max(0, self._top_row + rows)
        self.move(rows, 0)
