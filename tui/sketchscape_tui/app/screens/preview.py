"""One photo, as large as the terminal allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from rich.filesize import decimal
from rich.segment import Segment
from textual import work
from textual.app import ComposeResult

from sketchscape import Library
from sketchscape.errors import SketchscapeError
from sketchscape.pictures import open_picture
from sketchscape.results import Photo
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.keys.actions import Binding
from sketchscape_tui.app.keys.results import Previewing
from sketchscape_tui.app.screens.base import BaseScreen
from sketchscape_tui.app.screens.photo_actions import PhotoActions
from sketchscape_tui.app.session import Session
from sketchscape_tui.app.widgets.lines import Drawn
from sketchscape_tui.app.widgets.result_grid import ResultGrid
from sketchscape_tui.app.widgets.why import Why
from sketchscape_tui.app.workers.threads import in_thread
from sketchscape_tui.render.blocks import fit, picture_cells
from sketchscape_tui.render.cells import Line
from sketchscape_tui.render.text import short_path, shorten

if TYPE_CHECKING:
    from PIL.Image import Image

_SIDE = 512


@dataclass(frozen=True, slots=True)
class Loaded:
    photo: Photo
    image: "Image"
    is_original: bool
    why: Why

    @classmethod
    def of(cls, library: Library, photo: Photo, sketch: Sketch | None) -> "Loaded":
        why = Why.of(library, photo, sketch)
        try:
            return cls(photo, open_picture(photo.path, _SIDE).image, True, why)
        except SketchscapeError:
            return cls(photo, library.thumbnail(photo), False, why)


class PreviewScreen(BaseScreen):
    """Shows the selection of the search screen beneath."""

    DEFAULT_CSS = """
    PreviewScreen {
        #stage { height: 1fr; }
        #facts { height: 2; }
    }
    """

    def __init__(self, session: Session, grid: ResultGrid, photo_actions: PhotoActions) -> None:
        super().__init__()
        self.searcher = session.searcher
        self._session = session
        self._grid = grid
        self._photo_actions = photo_actions
        self._shows_why = False
        self.loaded: Loaded | None = None
        self._stage = Drawn(self._draw_stage, id="stage")

    def compose(self) -> ComposeResult:
        yield from (self._stage, Drawn(self._draw_facts, id="facts"), self.footer)

    def on_mount(self) -> None:
        self._session.listeners.append(self._follow_selection)
        self._follow_selection()

    def on_unmount(self) -> None:
        self._session.listeners.remove(self._follow_selection)

    def key_bindings(self) -> Iterator[Binding]:
        yield Previewing.previous.bind(partial(self._step, -1))
        yield Previewing.next.bind(partial(self._step, 1))
        yield Previewing.why.bind(self._toggle_why, label="photo" if self._shows_why else None)
        yield Previewing.leave_preview.bind(self.app.pop_screen)
        yield from self._photo_actions.key_bindings(self)

    def _step(self, places: int) -> None:
        self._grid.move(0, places)
        self._follow_selection()

    def _toggle_why(self) -> None:
        self._shows_why = not self._shows_why

    def _follow_selection(self) -> None:
        if entry := self._session.result_list.selected:
            self._load(entry.match.photo, self._photo_actions.sketch)

    @work(exclusive=True)
    async def _load(self, photo: Photo, sketch: Sketch | None) -> None:
        try:
            self.loaded = await in_thread(partial(Loaded.of, self._session.library, photo, sketch))
        except SketchscapeError as error:
            self.app.say(str(error), "error")
        self.redraw()

    def _draw_stage(self, width: int, height: int) -> list[Line]:
        if self.loaded is None:
            return []
        image, terminal = self.loaded.image, self.app.terminal
        if self._shows_why:
            lines = self.loaded.why.panels(image, width, height, terminal)
        else:
            lines = picture_cells(image, *fit(image.size, width, height), terminal).lines(terminal)
        return [[]] * ((height - len(lines)) // 2) + [self._centred(line) for line in lines]

    def _draw_facts(self, width: int, height: int) -> list[Line]:
        result_list, theme = self._session.result_list, self._stage.theme
        if (entry := result_list.selected) is None:
            return []
        match, photo = entry.match, entry.match.photo
        facts = {
            f"{photo.taken.day} {photo.taken:%B %Y, %H:%M}": True,
            f"{photo.width}\N{MULTIPLICATION SIGN}{photo.height}": True,
            decimal(photo.file_size): True,
            f"{match.score:.0%} match": self._photo_actions.sketch is not None,
            "★ remembered": match.remembered,
            "✓ marked": photo.path in result_list.marked,
            "original out of reach": self.loaded is not None and not self.loaded.is_original,
        }
        path = shorten(short_path(photo.path), width - 8)
        heading = [Segment(f"{entry.rank}  ", theme.accent), Segment(path, theme.strong)]
        details = [Segment(" · ".join(fact for fact, holds in facts.items() if holds), theme.muted)]
        if self._shows_why and self.loaded:
            details = self.loaded.why.legend(self.app.terminal)
        return [self._centred(heading), self._centred(details)]

    def _centred(self, line: Line) -> Line:
        margin = (self.size.width - Segment.get_line_length(line)) // 2
        return [Segment(" " * margin, self._stage.theme.text), *line] if margin > 0 else line
