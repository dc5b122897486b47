"""The whole table of actions. The keys, footer, help, command palette and keys.toml all read it."""

from sketchscape_tui.app.keys import results
from sketchscape_tui.app.keys.actions import Scope
from sketchscape_tui.app.keys.asking import (
    Colouring,
    Dropping,
    Filtering,
    Painting,
    Reviewing,
    Searching,
    Shape,
    TaughtBrush,
    Teaching,
)
from sketchscape_tui.app.keys.common import Anywhere, Choosing, Panes, Prompting, Reading

TOGETHER: tuple[tuple[type[Scope], ...], ...] = (
    (Painting, Panes, Searching, Anywhere),
    (Painting, TaughtBrush),
    (Shape, Panes, Searching, TaughtBrush, Anywhere),
    (Colouring, Anywhere),
    (*results.IN_THE_PANE, Filtering, Dropping, Panes, Searching, Anywhere),
    *results.OTHER_SCREENS,
    (Teaching, TaughtBrush, Panes, Anywhere),
    (Reviewing, results.Grid, TaughtBrush, Panes, Anywhere),
    (Prompting, Choosing),
    (Reading,),
)
"""Scopes that listen at once, and so must not share a key."""

ACTIONS = {a.name: a for scopes in TOGETHER for scope in scopes for a in scope.actions}

HELP_SECTIONS: dict[str, tuple[type[Scope], ...]] = {
    "On the canvas": (Painting,),
    "With a shape in hand": (Shape,),
    "Searching": (Panes, Searching),
    **results.HELP_SECTIONS,
    "Narrowing the results": (Filtering, Dropping),
    "Teaching": (Teaching, Reviewing, TaughtBrush),
    "Anywhere": (Anywhere,),
}
