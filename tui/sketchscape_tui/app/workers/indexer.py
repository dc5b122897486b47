"""Indexing in the background."""

import asyncio
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.dom import DOMNode
from textual.message import Message

from sketchscape import Library, Progress
from sketchscape.errors import SketchscapeError
from sketchscape_tui.app.workers.threads import in_thread, start
from sketchscape_tui.render.text import counted, short_path


class Indexer:
    """Takes one run at a time, and posts a `Finished` to its owner after each."""

    @dataclass
    class Finished(Message):
        warning: str = ""

    def __init__(self, owner: DOMNode) -> None:
        self.progress = ""
        """A few words on the run under way, if there is one."""
        self._owner = owner
        self._turn = asyncio.Lock()
        self._stop = threading.Event()

    def add(self, library: Library, folder: Path) -> None:
        self.progress = self.progress or "looking for photos"
        start(self._owner, partial(self._index, library, folder), "indexer")

    def stop(self) -> None:
        self._stop.set()

    async def _index(self, library: Library, folder: Path) -> None:
        async with self._turn:
            warning = ""
            try:
                run = partial(library.index, folder, on_progress=self._note, stop=self._stop)
                if problems := (await in_thread(run)).problems:
                    files = f"{counted(len(problems), 'file')} in {short_path(folder)}"
                    warning = f"Could not read {files}: see 'sketchscape status'"
            except SketchscapeError as error:
                warning = str(error)
            self.progress = ""
        self._owner.post_message(self.Finished(warning))

    def _note(self, at: Progress) -> None:
        if at.stage == "waiting":
            self.progress = "waiting for another index run"
        elif at.stage == "scanning" or not at.total:
            self.progress = f"looking for photos: {at.done:,} so far"
        else:
            bar = ("━" * (10 * at.done // at.total)).ljust(10, "─")
            self.progress = f"indexing {bar} {at.done:,} of {at.total:,}"
