"""The results on the search screen, and all the keys that work there."""

from collections.abc import Iterator

from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.results import Browsing, Leaving
from sketchscape_tui.app.screens.base import BaseScreen
from sketchscape_tui.app.screens.photo_actions import PhotoActions
from sketchscape_tui.app.session import Session
from sketchscape_tui.app.widgets.result_grid import ResultGrid


class ResultsPane(ResultGrid):
    def __init__(self, session: Session) -> None:
        super().__init__(session.result_list, session.searcher, on_open=Browsing.preview)
        self._session = session
        self._photo_actions = PhotoActions(session)

    def key_bindings(self) -> Iterator[Binding]:
        screen, entry = self.screen, self.result_list.selected
        assert isinstance(screen, BaseScreen)
        yield from super().key_bindings()
        yield from self._photo_actions.key_bindings(screen)
        yield Browsing.preview.bind(self._preview, when=entry is not None)
        is_burst = entry is not None and len(entry.burst) > 1
        yield Browsing.burst.bind(self.result_list.toggle_burst, when=is_burst)
        yield Leaving.leave_results.bind(self.app.back_to_canvas)

    def unsaved(self) -> str | None:
        """What quitting would lose, as a sentence."""
        return "The marks are not kept." if self.result_list.marked else None

    async def _preview(self) -> None:
        from sketchscape_tui.app.screens.preview import PreviewScreen

        await self.app.push_screen(PreviewScreen(self._session, self, self._photo_actions))
