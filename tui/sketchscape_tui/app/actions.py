"""Everything that a key can do. The footer, help, command palette and keys.toml all read this."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from sketchscape.grids import CELLS
from sketchscape.sketching.editor import Tool

Scope: TypeAlias = Literal[
    "shape", "canvas", "colours", "grid", "results", "preview", "photo", "panes", "search",
    "lesson", "finds", "brush", "prompt", "help", "app",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Action:
    """One row of the table."""

    id: str
    """Its name in keys.toml."""
    keys: str
    """Its default keys, with spaces between them."""
    title: str
    call: tuple[object, ...] = ()
    """The `action_` method of its scope's handler, and its arguments. By default, its id."""
    footer: tuple[int, str] | None = None
    """How badly it needs a place in the footer, from 1 to 9, and its short name there."""
    when: str | None = None
    """An attribute of the handler, which must be true for it to be on offer."""
    click: tuple[object, ...] = ()
    """What to call instead when it is chosen with the mouse, or in the command palette."""
    is_motion: bool = False
    """Motions share a line in the help, and stay out of the command palette."""


def _motions(prefix: str, title: str, keys: tuple[str, ...], *call: object) -> list[Action]:
    steps = {"left": (0, -1), "down": (1, 0), "up": (-1, 0), "right": (0, 1)}
    return [
        Action(f"{prefix}-{name}", key, title, (*call, *step), is_motion=True)
        for (name, step), key in zip(steps.items(), keys, strict=True)
    ]


def _tool(tool: Tool, keys: str, title: str, need: int) -> Action:
    name = tool.replace(" ", "-")
    return Action(name, keys, title, ("use", tool), (need, tool.value), click=("hold", tool))


_ARROWS = ("left h", "down j", "up k", "right l")
_SHIFTED = ("H shift+left", "J shift+down", "K shift+up", "L shift+right")
_PAGING = ("home", "pagedown", "pageup", "end")

# fmt: off
ACTIONS: dict[Scope, list[Action]] = {
    "shape": [
        Action("land", "space enter", "Land the shape", ("paint",), (9, "land it")),
        Action("drop", "escape", "Drop the shape", footer=(9, "cancel")),
    ],
    "canvas": [
        *_motions("move", "Move", _ARROWS, "move", 0),
        *_motions("stride", "Move in big steps", _SHIFTED, "move", 8),
        *_motions("edge", "Move to an edge", _PAGING, "move", CELLS),
        Action("paint", "space enter", "Paint at the cursor", footer=(9, "paint")),
        Action("pen", "P", "Pen down or up: paint as you move", footer=(5, "pen")),
        _tool(Tool.POUR_UP, "[", "Pour from this row to the top", 7),
        _tool(Tool.POUR_DOWN, "]", "Pour from this row to the bottom", 7),
        _tool(Tool.PEAK, "^", "Peak, with its summit here", 7),
        _tool(Tool.RECTANGLE, "R", "Rectangle, from here", 6),
        _tool(Tool.LINE, "I \\", "Line, from here", 3),
        _tool(Tool.FILL, "F", "Flood fill", 4),
        _tool(Tool.EYEDROPPER, "E", "Eyedropper: take up this cell's brush", 2),
        _tool(Tool.NUDGE, "N", "Nudge the whole sketch", 2),
        Action("smaller", "- _", "Smaller brush, steeper peak", ("size", -1), (3, "smaller")),
        Action("larger", "+ =", "Larger brush, wider peak", ("size", 1), (3, "larger")),
        Action("zoom", "Z", "Zoom to cell for cell, or back", (), (2, "zoom"), when="can_zoom"),
        Action("undo", "U ctrl+z", "Undo", footer=(7, "undo")),
        Action("redo", "Y ctrl+y ctrl+r", "Redo", footer=(2, "redo")),
        Action("clear", "X", "Clear the sketch", footer=(7, "clear")),
        Action("lift", "escape", "Lift the pen", ("drop",), when="is_pen_down"),
    ],
    "colours": [
        Action("no-colour", ". space", "No colour", footer=(9, "no colour")),
        Action("leave-colours", "escape C", "Back to the brushes", ("leave",), (9, "back")),
    ],
    "grid": [
        *_motions("select", "Select", _ARROWS, "select"),
        *_motions("page", "Page, or go to an end", _PAGING, "page"),
    ],
    "results": [
        Action("preview", "space", "Large preview", (), (9, "preview"), when="has_photo"),
        Action("burst", "b", "Open or fold a burst", (), (8, "burst"), when="is_on_burst"),
        Action("filter-folder", "f", "Filter by folder", footer=(4, "folder")),
        Action("filter-date", "d", "Filter by date taken", footer=(4, "date")),
        Action("filter-shape", "p", "Filter: portrait, landscape or both", footer=(4, "shape")),
        Action("unfilter", "r", "Reset the filters", (), (8, "reset filters"), when="is_filtered"),
        Action("leave-results", "escape", "Back to the sketch", ("leave",)),
    ],
    "preview": [
        Action("previous", "left h up k", "Previous photo", ("step", -1), (5, "previous")),
        Action("next", "right l down j", "Next photo", ("step", 1), (5, "next")),
        Action("why", "w", "Show its labels, and why it ranked", footer=(9, "why")),
        Action("leave-preview", "escape space", "Back to the results", ("leave",), (9, "back")),
    ],
    "photo": [
        Action("pick", "enter", "Pick: print the path and quit", footer=(9, "pick and quit")),
        Action("like", "m", "More like this: edit its labels", footer=(8, "more like this")),
        Action("mark", "x", "Mark, to pick or copy several", footer=(6, "mark")),
        Action("copy", "c y", "Copy the path", footer=(7, "copy path")),
        Action("view", "o", "Open in the desktop's viewer", (), (5, "open"), when="has_desktop"),
        Action("forget", "u", "Forget this find", (), (8, "forget"), when="is_remembered"),
        Action("teach", "t", "Teach a brush, or correct a label", footer=(5, "teach")),
    ],
    "panes": [
        Action("switch", "tab shift+tab", "Go between canvas and results", footer=(9, "switch")),
    ],
    "search": [
        Action("type", "/", "Type a layout or a mix", footer=(8, "type it")),
        Action("colour", "C", "Give the brush a colour", footer=(6, "colour")),
        Action("open", "O ctrl+o", "Open a .sketch file", footer=(1, "open sketch")),
        Action("save", "S ctrl+s", "Save a .sketch file", footer=(1, "save")),
        Action("add-folder", "A", "Add a folder of photos", footer=(3, "add folder")),
    ],
    "lesson": [
        Action("learn", "enter ctrl+s", "Learn from these strokes", footer=(9, "learn")),
        Action("leave-lesson", "escape", "Back to the search", ("leave",), (9, "back")),
    ],
    "finds": [
        Action("paint-on", "enter", "Paint on this photo too", footer=(9, "paint on it")),
        Action("leave-finds", "escape", "Back to the canvas", ("switch",)),
    ],
    "brush": [
        Action("rename", "M", "Rename the taught brush", (), (6, "rename"), when="is_taught"),
        Action("unteach", "D", "Remove the taught brush", (), (6, "remove"), when="is_taught"),
    ],
    "prompt": [
        Action("accept", "enter", "Accept"),
        Action("complete", "tab", "Complete the name"),
        Action("cancel", "escape", "Cancel"),
    ],
    "help": [
        Action("help-down", "down j pagedown space", "Read on", ("scroll", 1), (9, "read on")),
        Action("help-up", "up k pageup", "Read back", ("scroll", -1)),
        Action("leave-help", "escape ? enter", "Close the help", ("leave",), (9, "close")),
    ],
    "app": [
        Action("commands", ": ctrl+p", "Command palette", footer=(8, "more")),
        Action("help", "? f1", "Help", footer=(9, "help")),
        Action("quit", "q", "Quit", footer=(9, "quit")),
    ],
}
# fmt: on

HEADINGS: dict[str, tuple[Scope, ...]] = {
    "On the canvas": ("canvas",),
    "With a shape in hand": ("shape",),
    "Searching": ("panes", "search"),
    "In the results": ("grid", "results"),
    "With a photo selected": ("photo",),
    "In the preview": ("preview",),
    "Teaching": ("lesson", "finds", "brush"),
    "Anywhere": ("app",),
}
"""The sections of the help."""

TOGETHER: tuple[tuple[Scope, ...], ...] = (
    ("canvas", "panes", "search", "app"),
    ("canvas", "brush"),
    ("shape", "panes", "search", "brush", "app"),
    ("colours", "app"),
    ("grid", "results", "photo", "panes", "search", "app"),
    ("preview", "photo", "app"),
    ("lesson", "brush", "panes", "app"),
    ("finds", "grid", "brush", "panes", "app"),
    ("prompt",),
    ("help",),
)
"""Scopes that listen at once, and so must not share a key."""
