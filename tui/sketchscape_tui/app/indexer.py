"""Indexing folders in the background."""

import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.dom import DOMNode
from textual.message import Message

from sketchscape import Library, Progress
from sketchscape.errors import SketchscapeError
from sketchscape_tui.app.finder import Failed


@dataclass
class Indexed(Message):
    folder: Path
    problems: int


class Indexer:
    """Takes folders one at a time, and posts an `Indexed` or a `Failed` to its owner for each."""

    def __init__(self, owner: DOMNode, library: Library) -> None:
        self.progress = ""
        """A few words on the run under way, if there is one."""
        self._owner = owner
        self._library = library
        self._turn = threading.Lock()
        self._stop = threading.Event()

    def add(self, folder: Path) -> None:
        self.progress = self.progress or "looking for photos"
        self._owner.run_worker(partial(self._index, folder), group="indexer", thread=True)

    def stop(self) -> None:
        self._stop.set()

    def _index(self, folder: Path) -> None:
        with self._turn:
            try:
                report = self._library.index(folder, on_progress=self._note, stop=self._stop)
                outcome: Message = Indexed(folder, len(report.problems))
            except SketchscapeError as error:
                outcome = Failed(str(error))
            self.progress = ""
        self._owner.post_message(outcome)

    def _note(self, at: Progress) -> None:
        if at.stage == "waiting":
            self.progress = "waiting for another index run"
        elif at.stage == "scanning" or not at.total:
            self.progress = f"looking for photos: {at.done:,} so far"
        else:
            bar = ("━" * (10 * at.done // at.total)).ljust(10, "─")
            self.progress = f"indexing {bar} {at.done:,} of {at.total:,}"
