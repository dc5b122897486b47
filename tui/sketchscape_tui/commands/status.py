"""`sketchscape status`: what the library holds."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict

from sketchscape import Library
from sketchscape.indexing.reports import Status
from sketchscape_tui.commands.options import JsonOption, LibraryOption
from sketchscape_tui.render.text import counted, printable


def status(as_json: JsonOption = False, library: LibraryOption = None) -> None:
    """Show the library's folders, its offline photos and the files that could not be read."""
    with Library(library) as photos:
        state = photos.status()
    if as_json:
        print(json.dumps(asdict(state), default=os.fspath))
    else:
        print(*map(printable, _lines(state)), sep="\n")


def _lines(state: Status) -> Iterator[str]:
    yield f"Library   {state.location} ({state.size / 1e6:,.1f} MB)"
    yield f"Photos    {state.photos:,}{_offline(state.offline)}"
    if state.labeller:
        yield f"Labeller  {state.labeller}"
    if state.outdated:
        yield f"Outdated  {state.outdated:,} from another model; `sketchscape index` relabels them"
    yield ""
    yield "Folders" if state.folders else "No folders yet: run `sketchscape index FOLDER`."
    for folder in state.folders:
        yield f"  {folder.path}: {counted(folder.photos, 'photo')}{_offline(folder.offline)}"
        yield from (f"    excluding {glob}" for glob in folder.excludes)
    if state.problems:
        yield ""
        yield "Could not be read"
        yield from (f"  {problem.path}: {problem.cause}" for problem in state.problems)


def _offline(count: int) -> str:
    return f" ({count:,} offline)" if count else ""
