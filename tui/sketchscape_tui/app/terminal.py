"""Running the app on a real terminal, and leaving that terminal as it was found."""

import asyncio
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sketchscape.errors import SketchscapeError
from sketchscape_tui.app.application import SketchscapeApp
from sketchscape_tui.app.outcome import Pick
from sketchscape_tui.app.pixels import pixel_widget

_STDIN, _STDOUT, _STDERR = 0, 1, 2


@contextmanager
def whole_terminal() -> Iterator[None]:
    """Point both outputs at the terminal meanwhile.

    Textual draws on stderr but measures stdout, which in `cp "$(sketchscape)" .` is a pipe.
    """
    terminal = next((output for output in (_STDERR, _STDOUT) if os.isatty(output)), None)
    if terminal is None or not os.isatty(_STDIN) or os.environ.get("TERM") == "dumb":
        raise SketchscapeError(
            "the app needs a terminal; in a script, use: sketchscape search --layout 'sky / water'"
        )
    for name in ("COLUMNS", "LINES"):  # they would outrank the true size, even after a resize
        os.environ.pop(name, None)
    originals = {output: os.dup(output) for output in (_STDOUT, _STDERR)}
    try:
        for output in originals:
            os.dup2(terminal, output)
        yield
    finally:
        for output, original in originals.items():
            os.dup2(original, output)
            os.close(original)


def run(app: SketchscapeApp) -> Pick | None:
    """Run until the user leaves, or a signal asks the app to."""

    async def session() -> Pick | None:
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            leave = partial(app.exit, return_code=128 + number)
            asyncio.get_running_loop().add_signal_handler(number, leave)
        return await app.run_async()

    pixel_widget()
    sys.setswitchinterval(0.0005)  # so that a search's thread gives way to a key promptly
    threading.Thread(target=_end_with_the_terminal, args=[app], daemon=True).start()
    try:
        return asyncio.run(session())  # which also waits for the workers' threads
    finally:
        app.search.finder.close()


def _end_with_the_terminal(app: SketchscapeApp) -> None:
    """After a hang-up Textual can wait for ever to write, deaf to signals, so a thread watches."""
    while os.isatty(_STDIN):
        time.sleep(0.25)
    try:
        app.search.keep_sketch()
    finally:
        os._exit(128 + signal.SIGHUP)  # the library is safe from this at any moment
