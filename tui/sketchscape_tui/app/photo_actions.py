"""What can be done with the selected photo, in the results and in the preview alike."""

import os
from pathlib import Path

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.results import Match
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app import desktop
from sketchscape_tui.app.easel import Easel
from sketchscape_tui.app.finder import Finder
from sketchscape_tui.app.keyed import KeyedScreen
from sketchscape_tui.app.outcome import Pick
from sketchscape_tui.app.results import Results


class PhotoActions:
    """Handles the `photo` actions, which are on offer only while there is a result."""

    def __init__(self, screen: Easel, results: Results, finder: Finder) -> None:
        self._screen = screen
        self._results = results
        self._finder = finder
        self._ranking = results.ranking
        self._marked_for: dict[Path, Sketch | None] = {}  # marks outlast the sketch that found them
        self.has_desktop = desktop.viewer() is not None

    @property
    def match(self) -> Match:
        assert self._ranking.selected is not None
        return self._ranking.selected.match

    @property
    def library(self) -> Library:
        assert self._results.found is not None
        return self._results.found.library

    @property
    def sketch(self) -> Sketch | None:
        """The sketch that the results answer, if they answer one."""
        found = self._results.found
        query = found and not found.question.is_blank and found.question.query
        return query if isinstance(query, Sketch) else None

    @property
    def is_remembered(self) -> bool:
        return self.match.remembered

    def action_pick(self) -> None:
        photos, warning = self._ranking.chosen(), None
        try:
            for photo in photos:
                if sketch := self._marked_for[photo.path] if self._ranking.marked else self.sketch:
                    self.library.remember(sketch, photo)
        except SketchscapeError as error:
            warning = f"the find was not remembered: {error}"
        self._screen.app.exit(Pick([photo.path for photo in photos], warning))

    def action_forget(self) -> None:
        self.library.forget(self.match.photo)
        self._finder.search()
        self._screen.say(f"Forgot what found {self.match.path.name}")

    async def action_like(self) -> None:
        screen, sketch = self._screen, self.library.like(self.match.photo)
        if not screen.is_active:
            await screen.app.pop_screen()
        screen.canvas.load(sketch)
        screen.set_focus(screen.canvas)

    def action_mark(self) -> None:
        self._ranking.toggle_mark()
        self._marked_for[self.match.path] = self.sketch
        self._results.redraw()

    def action_copy(self) -> None:
        photos = self._ranking.chosen()
        text = desktop.address([photo.path for photo in photos])
        self._screen.app.copy_to_clipboard(os.fsencode(text).decode(errors="replace"))
        desktop.copy_through_tmux(text)
        self._screen.say(f"Copied {text if len(photos) == 1 else f'{len(photos)} paths'}")

    def action_view(self) -> None:
        desktop.view(self.match.path)

    async def action_teach(self) -> None:
        from sketchscape_tui.app.teaching import what_to_teach

        screen = self._screen.app.screen
        assert isinstance(screen, KeyedScreen)
        on_samples = self.library is not self._finder.own
        await screen.ask(what_to_teach(screen, self.library, self.match.photo, on_samples))
