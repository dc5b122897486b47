"""The main screen: the canvas and its palette, with the results beside them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sketchscape import Library
from sketchscape.sketching.drawing import Ink
from sketchscape.sketching.editor import Editor
from sketchscape.sketching.filters import Filters
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.sketching.sketch import Sketch
from sketchscape_tui.app import questions
from sketchscape_tui.app.actions import Scope
from sketchscape_tui.app.browsing import Browsing
from sketchscape_tui.app.canvas import Canvas
from sketchscape_tui.app.easel import Easel
from sketchscape_tui.app.finder import Failed, Finder, Found, Question
from sketchscape_tui.app.indexer import Indexed, Indexer
from sketchscape_tui.app.keymap import Keymap
from sketchscape_tui.app.photo_actions import PhotoActions
from sketchscape_tui.app.results import Results
from sketchscape_tui.app.sketch_files import LastSketch
from sketchscape_tui.render.look import Look
from sketchscape_tui.render.text import counted, short_path

_TICK = 0.5
"""Seconds between looks at the library, and between saves of a changing sketch."""

_WELCOME = """\
Paint the photo you remember.

A letter picks a brush, arrows
move, and `{paint}` paints.


Try these keys:
`s {pour-up}`            sky above
`m {stride-up} {stride-up} {peak} {paint}`  a mountain
`w {stride-down} {stride-down} {stride-down} {pour-down}`      water below
Or press `{type}` and type it."""


class SearchScreen(Easel):
    """Handles the `search` actions, and passes messages between its parts."""

    def __init__(
        self,
        look: Look,
        keymap: Keymap,
        library: Library,
        folder: Path | None,
        sketch: Sketch | None,
    ) -> None:
        self._last = LastSketch(library.folder, library.vocabulary)
        editor = Editor(self._last.sketch, Ink(BUILT_IN.named("sky").code))
        editor.load(sketch or editor.sketch)
        welcome = re.sub(r"{(.+?)}", lambda name: keymap.main(name[1]), _WELCOME)
        canvas = Canvas(editor, look, "Sketch", welcome=welcome)
        self.results = Results(look)
        super().__init__(keymap, canvas, self.results)
        self.finder = Finder(self, library, self.results.warm)
        self.finder.question = Question(editor.sketch, Filters(folder=folder))
        self.indexer = Indexer(self, library)
        self.photo_actions = PhotoActions(self, self.results, self.finder)
        self.browsing = Browsing(self, self.results, self.finder, self.photo_actions)
        self._folder = folder

    def on_mount(self) -> None:
        if self._folder:
            self._add_folder(self._folder)
        self.call_after_refresh(self.finder.search)
        self.set_interval(_TICK, self._tick)

    def on_unmount(self) -> None:
        self.keep_sketch()
        self.indexer.stop()
        self.finder.stop()

    def keep_sketch(self) -> None:
        self._last.keep(self.canvas.editor.preview)

    def on_screen_resume(self) -> None:
        if self.results.found:  # something may have been taught or corrected meanwhile
            self.finder.search()

    def handlers(self) -> Mapping[Scope, object]:
        if self.focused is self.palette:
            return {"colours": self.palette, "app": self.app}
        handlers = self.painting_handlers({})
        if self.focused is self.results:
            handlers = {"grid": self.results, "photo": self.photo_actions, "results": self.browsing}
            if not self.browsing.has_photo:
                del handlers["photo"]
        return handlers | {"panes": self, "search": self, "app": self.app}

    def action_colour(self) -> None:
        self.set_focus(self.palette)
        self.palette.redraw()

    async def action_type(self) -> None:
        await self.ask(questions.words(self.canvas))

    async def action_open(self) -> None:
        await self.ask(questions.open_sketch(self.canvas))

    async def action_save(self) -> None:
        await self.ask(questions.save_sketch(self.canvas, self.say))

    async def action_add_folder(self) -> None:
        await self.ask(questions.folder(self._add_folder))

    def _add_folder(self, folder: Path) -> None:
        self.finder.may_show_samples = False
        filters = self.finder.question.filters
        if filters.folder and not folder.is_relative_to(filters.folder):
            self.finder.ask(filters=replace(filters, folder=None))
        self.indexer.add(folder)
        self.finder.search()

    def on_canvas_changed(self) -> None:
        self.finder.ask(query=self.canvas.shown)

    def on_mix_typed(self, typed: questions.MixTyped) -> None:
        self.finder.ask(query=typed.mix)

    def on_found(self, found: Found) -> None:
        editor, vocabulary = self.canvas.editor, found.vocabulary
        if list(vocabulary) != list(editor.sketch.vocabulary):
            editor.relabel(vocabulary)
            self.canvas.propose(None)
            self.share_out()
            self.palette.redraw()
        self.results.show(found)
        self._describe_library()
        if self.focused is self.results:
            self.footer.redraw()

    def on_failed(self, failed: Failed) -> None:
        self._describe_library()

    def on_indexed(self, indexed: Indexed) -> None:
        self.finder.search()
        if count := indexed.problems:
            files = f"{counted(count, 'file')} in {short_path(indexed.folder)}"
            self.say(f"Could not read {files}: see 'sketchscape status'", "warning")

    def on_results_running_out(self, event: Results.RunningOut) -> None:
        self.finder.want(event.bursts)

    def on_results_opened(self) -> None:
        self.app.call_later(self.browsing.action_preview)

    def _tick(self) -> None:
        self.keep_sketch()
        self.finder.search_if_changed()
        if self.indexer.progress:
            self._describe_library()

    def _describe_library(self) -> None:
        self.results.status, self.results.notice = self._status_and_notice()
        self.results.redraw()

    def _status_and_notice(self) -> tuple[str, str]:
        found, add = self.results.found, self.keymap.main("add-folder")
        if self.indexer.progress:
            return self.indexer.progress, "Photos appear as they are read…"
        if found is None:
            return "", "The library cannot be searched."
        status = counted(found.size, "photo")
        if found.library is not self.finder.own:
            status = f"{found.size} sample photos · {add} adds your folder"
        if found.size and self.browsing.is_filtered:
            return status, "No photo passes the filters."
        return status, f"No photos. {add} adds a folder."
