"""Moving about the results, and narrowing them."""

from dataclasses import replace
from typing import Any

from sketchscape.sketching.filters import Filters, parse_period
from sketchscape_tui.app.asking import Ask, complete_path, typed_path
from sketchscape_tui.app.easel import Easel
from sketchscape_tui.app.finder import Finder
from sketchscape_tui.app.photo_actions import PhotoActions
from sketchscape_tui.app.results import Results
from sketchscape_tui.render.text import short_path


class Browsing:
    """Handles the `results` actions."""

    def __init__(
        self, screen: Easel, results: Results, finder: Finder, photo_actions: PhotoActions
    ) -> None:
        self._screen = screen
        self._results = results
        self._finder = finder
        self._photo_actions = photo_actions

    @property
    def _filters(self) -> Filters:
        return self._finder.question.filters

    @property
    def has_photo(self) -> bool:
        return self._results.ranking.selected is not None

    @property
    def is_on_burst(self) -> bool:
        entry = self._results.ranking.selected
        return entry is not None and len(entry.burst) > 1

    @property
    def is_filtered(self) -> bool:
        return self._filters != Filters()

    async def action_preview(self) -> None:
        from sketchscape_tui.app.preview import PreviewScreen

        preview = PreviewScreen(self._screen, self._results, self._photo_actions)
        await self._screen.app.push_screen(preview)

    def action_burst(self) -> None:
        self._results.ranking.toggle_burst()
        self._results.redraw()

    def action_leave(self) -> None:
        self._screen.set_focus(self._screen.canvas)

    async def action_filter_folder(self) -> None:
        def accept(text: str) -> None:
            folder = typed_path(text) if text else None
            self._filter(folder=folder and folder.resolve())

        entry = self._results.ranking.selected
        folder = self._filters.folder or (entry and entry.match.path.parent)
        hint = "Tab completes. Ctrl+U empties it, which lets every folder through."
        start = short_path(folder) if folder else ""
        await self._screen.ask(Ask("Only in", hint, accept, start, complete_path))

    async def action_filter_date(self) -> None:
        def accept(text: str) -> None:
            first, dots, last = (part.strip() for part in text.partition(".."))
            last = last if dots else first
            self._filter(
                since=parse_period(first)[0] if first else None,
                until=parse_period(last)[1] if last else None,
            )

        hint = "2019 · 2019-06 · 2019-06-21..2020 · ..2015 · nothing, for any date"
        await self._screen.ask(Ask("Taken in", hint, accept))

    def action_filter_shape(self) -> None:
        following = {None: "landscape", "landscape": "portrait", "portrait": None}
        self._filter(orientation=following[self._filters.orientation])

    def action_unfilter(self) -> None:
        self._finder.ask(filters=Filters())

    def _filter(self, **changes: Any) -> None:
        self._finder.ask(filters=replace(self._filters, **changes))
