"""One photo, as large as the terminal allows. The only place that opens an original."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.filesize import decimal
from rich.segment import Segment
from textual import work
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from sketchscape.errors import SketchscapeError
from sketchscape.pictures import open_picture
from sketchscape.results import Photo
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app.actions import Action, Scope
from sketchscape_tui.app.finder import Failed
from sketchscape_tui.app.keyed import KeyedScreen
from sketchscape_tui.app.lines import Drawn
from sketchscape_tui.app.photo_actions import PhotoActions
from sketchscape_tui.app.pixels import pixel_widget
from sketchscape_tui.app.results import Results
from sketchscape_tui.app.why import Why
from sketchscape_tui.render.blocks import fit, picture_cells
from sketchscape_tui.render.look import Line
from sketchscape_tui.render.text import short_path, shorten

if TYPE_CHECKING:
    from PIL.Image import Image

_BLOCK_SIDE, _PIXEL_SIDE = 512, 1536


@dataclass
class Loaded(Message):
    photo: Photo
    image: "Image"
    is_original: bool
    why: Why


class PreviewScreen(KeyedScreen):
    """Handles the `preview` actions, on the selection of the search screen beneath."""

    DEFAULT_CSS = """
    PreviewScreen {
        #stage, #pixels { height: 1fr; }
        #pixels { display: none; align: center middle; }
        #pixels > * { width: auto; height: auto; }
        #facts { height: 2; }
    }
    """

    def __init__(self, beneath: KeyedScreen, results: Results, photo_actions: PhotoActions) -> None:
        super().__init__(beneath.look, beneath.keymap)
        self._results = results
        self._photo_actions = photo_actions
        self._pixels = pixel_widget() if self.look.colours and not self.look.ascii_only else None
        self._shows_why = False
        self._asked: tuple[Photo, Sketch | None] | None = None
        self.loaded: Loaded | None = None
        self._stage = Drawn(self.look, self._draw_stage, id="stage")
        self._frame = Container(id="pixels")
        self._facts = Drawn(self.look, self._draw_facts, id="facts")

    def compose(self) -> ComposeResult:
        yield from (self._stage, self._frame, self._facts, self.footer)

    def on_mount(self) -> None:
        self._results.changed.subscribe(self, lambda _: self.action_step(0))

    def on_screen_resume(self) -> None:
        self._asked = None  # something may have been taught or corrected meanwhile
        self.action_step(0)

    def handlers(self) -> Mapping[Scope, object]:
        photo: dict[Scope, object] = {"photo": self._photo_actions}
        return {
            "preview": self,
            **(photo if self._results.ranking.selected else {}),
            "app": self.app,
        }

    def footer_name(self, action: Action) -> str:
        return "photo" if action.id == "why" and self._shows_why else super().footer_name(action)

    def after_action(self) -> None:
        super().after_action()
        self._facts.redraw()

    def action_step(self, places: int) -> None:
        self._results.action_select(0, places)
        self._facts.redraw()
        entry, asked = self._results.ranking.selected, self._asked
        self._asked = (entry.match.photo, self._photo_actions.sketch) if entry else None
        if self._asked and self._asked != asked:
            self._load(*self._asked)

    async def action_why(self) -> None:
        self._shows_why = not self._shows_why
        await self._show()

    async def action_leave(self) -> None:
        await self.app.pop_screen()

    @work(thread=True, exclusive=True)
    def _load(self, photo: Photo, sketch: Sketch | None) -> None:
        library = self._photo_actions.library
        try:
            why, image = Why.of(library, photo, sketch), library.thumbnail(photo)
        except SketchscapeError as error:
            self.post_message(Failed(str(error)))
            return
        try:
            original = open_picture(photo.path, _PIXEL_SIDE if self._pixels else _BLOCK_SIDE).image
        except SketchscapeError:
            original = None
        self.post_message(Loaded(photo, original or image, original is not None, why))

    async def on_loaded(self, loaded: Loaded) -> None:
        entry = self._results.ranking.selected
        if entry and entry.match.photo == loaded.photo:
            self.loaded = loaded
            await self._show()

    async def _show(self) -> None:
        pixels = None
        if self.loaded and self._pixels and not self._shows_why:
            pixels = self._pixels(self.loaded.image)
        async with self.batch():
            self._stage.display, self._frame.display = pixels is None, pixels is not None
            await self._frame.remove_children()
            if pixels is None:
                self._stage.redraw()
            else:
                await self._frame.mount(pixels)
            self._facts.redraw()

    def _draw_stage(self, width: int, height: int) -> list[Line]:
        if self.loaded is None:
            return []
        image = self.loaded.image
        if self._shows_why:
            lines = self.loaded.why.panels(image, width, height, self.look)
        else:
            lines = picture_cells(image, *fit(image.size, width, height), self.look).lines(
                self.look
            )
        return [[]] * ((height - len(lines)) // 2) + [self._centred(line) for line in lines]

    def _draw_facts(self, width: int, height: int) -> list[Line]:
        ranking, pens = self._results.ranking, self._facts.pens
        if (entry := ranking.selected) is None:
            return []
        match, photo = entry.match, entry.match.photo
        facts = {
            f"{photo.taken.day} {photo.taken:%B %Y, %H:%M}": True,
            f"{photo.width}\N{MULTIPLICATION SIGN}{photo.height}": True,
            decimal(photo.file_size): True,
            f"{match.score:.0%} match": self._photo_actions.sketch is not None,
            "★ remembered": match.remembered,
            "✓ marked": photo.path in ranking.marked,
            "original out of reach": self.loaded is not None and not self.loaded.is_original,
        }
        path = shorten(short_path(photo.path), width - 8)
        heading = [Segment(f"{entry.rank}  ", pens.accent), Segment(path, pens.strong)]
        details = [Segment(" · ".join(fact for fact, holds in facts.items() if holds), pens.muted)]
        if self._shows_why and self.loaded:
            details = self.loaded.why.legend(self.look)
        return [self._centred(heading), self._centred(details)]

    def _centred(self, line: Line) -> Line:
        margin = (self.size.width - Segment.get_line_length(line)) // 2
        return [Segment(" " * margin, self._stage.pens.text), *line] if margin > 0 else line
