"""The keys that look through the results, and act on a photo."""

from sketchscape_tui.app.keys.actions import ARROWS, PAGING, Action, Hint, Motion, Scope
from sketchscape_tui.app.keys.common import Anywhere


class Grid(Scope, needs_results=True):
    select = Motion(ARROWS, "Select")
    page = Motion(PAGING, "Page, or go to an end")


class Browsing(Scope, needs_results=True):
    preview = Action("space", "Large preview", Hint(9, "preview"))
    burst = Action("b", "Open or fold a burst", Hint(8, "burst"))


class Leaving(Scope):
    leave_results = Action("escape", "Back to the sketch")


class Previewing(Scope, needs_results=True):
    previous = Action("left h up k", "Previous photo", Hint(5, "previous"))
    next = Action("right l down j", "Next photo", Hint(5, "next"))
    why = Action("w", "Show its labels, and why it ranked", Hint(9, "why"))
    leave_preview = Action("escape space", "Back to the results", Hint(9, "back"))


class OnPhoto(Scope, needs_results=True):
    pick = Action("enter", "Pick: print the path and quit", Hint(9, "pick and quit"))
    like = Action("m", "More like this: edit its labels", Hint(8, "more like this"))
    mark = Action("x", "Mark, to pick or copy several", Hint(6, "mark"))
    copy = Action("c y", "Copy the path", Hint(7, "copy path"))
    view = Action("o", "Open in the desktop's viewer", Hint(5, "open"))
    forget = Action("u", "Forget what found this photo", Hint(8, "forget"))
    teach = Action("t", "Teach a brush, or correct a label", Hint(5, "teach"))


IN_THE_PANE: tuple[type[Scope], ...] = (Grid, Browsing, Leaving, OnPhoto)
"""What listens while the search screen's results have the focus."""

OTHER_SCREENS: tuple[tuple[type[Scope], ...], ...] = ((Previewing, OnPhoto, Anywhere),)
"""What listens on each screen that opens from the results."""

HELP_SECTIONS: dict[str, tuple[type[Scope], ...]] = {
    "In the results": (Grid, Browsing, Leaving),
    "With a photo selected": (OnPhoto,),
    "In the preview": (Previewing,),
}
