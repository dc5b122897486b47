"""What tmux knows of the terminal beyond it, and the way to that terminal."""

import os
import subprocess
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Client:
    """The terminal that is attached to this tmux session."""

    term: str
    """Its TERM."""
    name: str
    """Its answer to XTVERSION."""
    features: frozenset[str]
    cell_size: tuple[int, int] | None
    allows_passthrough: bool


def run(*arguments: str, text: bytes = b"") -> str | None:
    """A tmux command's output, or None outside tmux or if it fails."""
    if not os.environ.get("TMUX"):
        return None
    try:
        command = ["tmux", *arguments]
        done = subprocess.run(command, input=text, capture_output=True, timeout=2, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace")


def _variables(names: str) -> list[str] | None:
    """The values of tmux's variables for this pane. One that tmux does not have is empty."""
    template = "|".join(f"#{{{name}}}" for name in names.split())
    pane = os.environ.get("TMUX_PANE", "")
    values = (run("display-message", "-p", "-t", pane, template) or "").rstrip("\n").split("|")
    return values if len(values) == len(names.split()) else None


def client() -> Client | None:
    """None outside tmux, and while no terminal is attached."""
    values = _variables(
        "client_termname client_termtype client_termfeatures"
        " client_cell_width client_cell_height allow-passthrough"
    )
    if not values or not values[0]:
        return None
    term, name, features, *size, passthrough = values
    width, height = (int(side or 0) for side in size)
    return Client(
        term,
        name,
        frozenset(features.split(",")),
        (width, height) if width and height else None,
        passthrough not in ("0", "off"),  # before tmux 3.3 there is no option, and it is allowed
    )


@dataclass(frozen=True, slots=True)
class Pane:
    """Where this pane's corner is on the terminal beyond, and its cursor's row in the pane."""

    left: int
    top: int
    cursor_row: int
    client: str = ""
    """Changes when another terminal attaches."""


def pane() -> Pane | None:
    """None while the pane is out of sight, or scrolled back."""
    values = _variables(
        "client_pid pane_left pane_top cursor_y status status-position"
        " window_active pane_in_mode window_zoomed_flag pane_active"
    )
    if not values:
        return None
    pid, left, top, row, status, position, is_shown, is_scrolled, is_zoomed, is_active = values
    if is_shown != "1" or is_scrolled != "0" or (is_zoomed == "1" and is_active != "1"):
        return None
    status_rows = int({"on": "1", "off": "0"}.get(status, status)) if position == "top" else 0
    return Pane(int(left), int(top) + status_rows, int(row), pid)


def wrapped(sequence: str) -> str:
    """An escape sequence that tmux hands on unread."""
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
