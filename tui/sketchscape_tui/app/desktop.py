"""The world outside the terminal: the clipboard and the desktop's viewer."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sketchscape.errors import SketchscapeError


def address(paths: Sequence[Path]) -> str:
    """Paths as the user's own machine would name them: over SSH, as `scp` takes them."""
    host = f"{socket.gethostname()}:" if os.environ.get("SSH_CONNECTION") else ""
    return "\n".join(f"{host}{path}" for path in paths)


def copy_through_tmux(text: str) -> None:
    """By default tmux drops a program's request to copy, but it will make one of its own."""
    if os.environ.get("TMUX"):
        with suppress(OSError, subprocess.TimeoutExpired):
            command = ["tmux", "load-buffer", "-w", "-"]
            subprocess.run(command, input=os.fsencode(text), capture_output=True, timeout=2)


def viewer() -> str | None:
    """The command that opens a file on the user's desktop, if they are at one."""
    if sys.platform == "darwin":
        return None if os.environ.get("SSH_CONNECTION") else shutil.which("open")
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return shutil.which("xdg-open") if has_display else None


def view(path: Path) -> None:
    """Open a photo, in a viewer that outlives the app."""
    command = viewer()
    if command is None or not os.path.exists(path):
        raise SketchscapeError(f"{path}: it cannot be reached now")
    silent = subprocess.DEVNULL
    process = subprocess.Popen(
        [command, path], stdin=silent, stdout=silent, stderr=silent, start_new_session=True
    )
    threading.Thread(target=process.wait, daemon=True).start()
