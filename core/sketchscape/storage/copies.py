"""Leaving out the dead copies of a photo that also has a live one."""

import os
import threading
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from sketchscape.results import Photo

_MOST_SECONDS = 0.5
_stuck: list[threading.Thread] = []
"""Threads that were given up on, as they wait for a mount that does not answer."""


def without_dead_copies(files: Iterable[Photo]) -> list[Photo]:
    """Drop each file that is offline, or whose folder has gone, if a copy of it is neither.

    Only the folders of photos with several files are looked at, and never the files themselves.
    """
    files = list(files)
    online = Counter(file.id for file in files if not file.offline)
    files = [file for file in files if not (file.offline and online[file.id])]
    gone = _missing({file.path.parent for file in files if online[file.id] > 1})
    if not gone:
        return files
    live = {file.id for file in files if file.path.parent not in gone}
    return [file for file in files if file.id not in live or file.path.parent not in gone]


def _missing(folders: Collection[Path]) -> set[Path]:
    """Those that are known not to exist. A mount that hangs holds up one search, briefly."""
    _stuck[:] = [thread for thread in _stuck if thread.is_alive()]
    if len(folders) < 2 or _stuck:
        return set()
    missing: list[Path] = []

    def look() -> None:
        missing.extend(folder for folder in folders if not os.path.isdir(folder))

    thread = threading.Thread(target=look, name="copies", daemon=True)
    thread.start()
    thread.join(_MOST_SECONDS)
    if thread.is_alive():
        _stuck.append(thread)
    return set(missing)
