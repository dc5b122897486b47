"""Opening and saving `.sketch` files."""

import os
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from sketchscape.errors import SketchscapeError
from sketchscape.sketching.query import Query
from sketchscape.sketching.text import format_query, read_query
from sketchscape.textfiles import write_text
from sketchscape_tui.app.completion import complete_path, typed_path
from sketchscape_tui.app.screens.base import BaseScreen
from sketchscape_tui.app.session import Session
from sketchscape_tui.app.workers.threads import in_thread
from sketchscape_tui.render.text import short_path

_SUFFIX = ".sketch"
_complete = partial(complete_path, suffix=_SUFFIX)


async def ask_to_open(
    screen: BaseScreen, session: Session, use: Callable[[Query], Awaitable[None]]
) -> None:
    def read(path: Path) -> Query:
        path = path if os.path.isfile(path) else _with_suffix(path)
        return read_query(path, session.brushes.vocabulary)

    async def accept(text: str) -> None:
        await use(await in_thread(partial(read, typed_path(text))))

    await screen.ask("Open", f"A {_SUFFIX} file. Tab completes.", accept, complete=_complete)


async def ask_to_save(screen: BaseScreen, session: Session) -> None:
    warned_about: set[Path] = set()

    async def accept(text: str) -> None:
        path = _with_suffix(typed_path(text))
        if os.path.lexists(path) and path not in warned_about:
            warned_about.add(path)
            raise SketchscapeError(f"{path.name} exists. Press Enter again to replace it.")
        await in_thread(partial(write_text, path, format_query(session.query)))
        screen.app.say(f"Saved {short_path(path)}")

    await screen.ask("Save as", f"{_SUFFIX} is added to the name.", accept, complete=_complete)


def _with_suffix(path: Path) -> Path:
    """So that no answer can name a photo."""
    return path if path.suffix.lower() == _SUFFIX else Path(f"{path}{_SUFFIX}")
