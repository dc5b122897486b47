"""The results pane: a scrolling grid of ranked thumbnails."""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.segment import Segment
from textual import events
from textual.message import Message
from textual.signal import Signal

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.results import Photo
from sketchscape.sketching.filters import Filters, parse_period
from sketchscape.sketching.mix import Mix
from sketchscape_tui.app.finder import Found, Question
from sketchscape_tui.app.geometry import Tiling, plan_tiles
from sketchscape_tui.app.lines import Panel
from sketchscape_tui.app.ranking import Entry, Ranking
from sketchscape_tui.render.look import Line, Look
from sketchscape_tui.render.text import printable
from sketchscape_tui.render.tiles import Caption, framed

if TYPE_CHECKING:
    from PIL.Image import Image


class Results(Panel, can_focus=True):
    """Shows a ranking a page at a time, and handles the `grid` actions."""

    class Opened(Message):
        """The selected tile was clicked again."""

    @dataclass
    class RunningOut(Message):
        """The page is near the end of what has been ranked so far."""

        bursts: int
        """How many it could do with."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.ranking = Ranking()
        self.found: Found | None = None
        self.status = ""
        """What the foot of the frame says about the library."""
        self.notice = "Getting the photos ready…"
        """What is said in place of the tiles while there are none."""
        self.changed: Signal[None] = Signal(self, "changed")
        self._top_row = 0
        self._tiling = plan_tiles(0, 0)
        self._picture = lru_cache(maxsize=512)(self._draw_picture)

    def warm(self, found: Found) -> None:
        """Draw the first page's pictures ahead of time. Safe in any thread."""
        for burst in found.bursts[: self._tiling.page]:
            self._picture(found.library, burst[0].photo, self._tiling)

    def show(self, found: Found) -> None:
        if self.found and self.found.library is not found.library:
            self.ranking.marked.clear()
        is_same_question = self.found is not None and self.found.question == found.question
        if is_same_question and (self.screen.focused is self or self.ranking.index):
            self.ranking.update(found.bursts)
        else:
            self.ranking.restart(found.bursts)
        self.found = found
        self._look_ahead()
        self.redraw()
        self.changed.publish(None)

    def action_select(self, down: int, right: int) -> None:
        self.select(self.ranking.index + down * self._tiling.across + right, clamp=down > 0)

    def action_page(self, down: int, right: int) -> None:
        step = down * self._tiling.page + right * len(self.ranking.entries)
        self.select(self.ranking.index + step, clamp=True)

    def select(self, index: int, clamp: bool = False) -> None:
        if clamp or index >= 0:
            self.ranking.select(index)
        self._look_ahead()
        self.redraw()

    def _look_ahead(self) -> None:
        wanted = self.ranking.index + 2 * self._tiling.page
        if self.found and not self.found.is_whole and wanted > len(self.ranking.entries):
            self.post_message(self.RunningOut(wanted))

    def draw(self, width: int, height: int) -> list[Line]:
        tiling = self._tiling = plan_tiles(width - 2, height - 2)
        entries, row = self.ranking.entries, self.ranking.index // tiling.across
        self._top_row = min(row, max(self._top_row, row - tiling.down + 1))
        body: list[Line] = []
        for start in range(self._top_row, self._top_row + tiling.down):
            shown = entries[start * tiling.across :][: tiling.across]
            tiles = [self._tile(entry, tiling) for entry in shown]
            body += [
                [part for line in lines for part in line] for lines in zip(*tiles, strict=True)
            ]
        if not entries:
            body = [[]] * (height // 2 - 2) + [
                [Segment(self.notice.center(width - 2), self.pens.muted)]
            ]
        return self.framed(self.padded(body), self.heading(), self._subtitle())

    def _tile(self, entry: Entry, tiling: Tiling) -> list[Line]:
        assert self.found is not None
        match, pens = entry.match, self.pens
        is_selected = self.has_focus and entry is self.ranking.selected
        score = None if self.found.question.is_blank else match.score
        caption = Caption(entry.rank, match.path.stem, score, self._badges(entry))
        styles = (pens.selected, pens.selected) if is_selected else (pens.strong, pens.muted)
        lines = [
            *self._picture(self.found.library, match.photo, tiling),
            caption.line(tiling.picture_columns, self.look, *styles),
        ]
        left, right = (Segment(g if is_selected else " ", pens.focus) for g in "▐▌")
        gap = [Segment(" " * tiling.width, pens.text)]
        return [[left, *line, right] for line in lines] + [gap] * (tiling.height - len(lines))

    def _badges(self, entry: Entry) -> str:
        match, burst = entry.match, entry.burst
        badges = {
            "✓": match.path in self.ranking.marked,
            "★": match.remembered,
            "offline": match.photo.offline,
            f"+{len(burst) - 1}": entry.is_folded,
            f"{burst.index(match) + 1}/{len(burst)}": entry.is_open,
        }
        return " ".join(badge for badge, applies in badges.items() if applies)

    def thumbnail(self, library: Library, photo: Photo) -> "Image":
        return library.thumbnail(photo)

    def _draw_picture(self, library: Library, photo: Photo, tiling: Tiling) -> list[Line]:
        columns, rows = tiling.picture_columns, tiling.picture_rows
        try:
            return framed(self.thumbnail(library, photo), columns, rows, self.look, self.pens.text)
        except SketchscapeError:  # it has just left the library, and the next search will drop it
            return [[Segment(" " * columns, self.pens.text)]] * rows

    def heading(self) -> Line:
        question = self.found.question if self.found else Question()
        title = "Newest" if question.is_blank else "Best matches"
        details = describe(question.filters)
        if isinstance(question.query, Mix):
            title = "Mix"
            shares = question.query.shares.items()
            details[:0] = [f"{label.name} {share:.0%}" for label, share in shares]
        line = [Segment(title, self.pens.strong)]
        if details:
            line.append(Segment("  " + printable(" · ".join(details)), self.pens.accent))
        return line

    def _subtitle(self) -> Line:
        marks = len(self.ranking.marked)
        line = [Segment(f"{marks} marked · ", self.pens.accent)] if marks else []
        return [*line, Segment(self.status, self.pens.muted)]

    def on_click(self, event: events.Click) -> None:
        tiling = self._tiling
        row, column = (event.y - 1) // tiling.height, (event.x - 1) // tiling.width
        index = (self._top_row + row) * tiling.across + column
        is_on_page = 0 <= row < tiling.down and 0 <= column < tiling.across
        if is_on_page and index < len(self.ranking.entries):
            self.select(index)
            if event.chain > 1:
                self.post_message(self.Opened())

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def _scroll(self, rows: int) -> None:
        self._top_row = max(0, self._top_row + rows)
        self.action_select(rows, 0)


def describe(filters: Filters) -> list[str]:
    """A few words for each filter that is set. Dates read as they are typed."""
    first, last = _shortest(filters.since, end=0), _shortest(filters.until, end=1)
    words = [
        filters.folder and f"in {filters.folder.name or filters.folder}",
        first if first == last else f"{first}..{last}",
        filters.orientation,
    ]
    return [phrase for phrase in words if phrase]


def _shortest(day: date | None, end: int) -> str:
    """The year or the month that starts (0) or ends (1) on a day, or else the day."""
    if day is None:
        return ""
    year, month, whole = str(day)[:4], str(day)[:7], str(day)
    return next(text for text in (year, month, whole) if parse_period(text)[end] == day)
