"""The keys that say what to look for: painting, typing, filtering and teaching."""

from sketchscape_tui.app.keys.actions import (
    ARROWS,
    PAGING,
    SHIFTED_ARROWS,
    Action,
    Hint,
    Motion,
    Scope,
)


class Painting(Scope):
    move = Motion(ARROWS, "Move")
    stride = Motion(SHIFTED_ARROWS, "Move in big steps")
    edge = Motion(PAGING, "Move to an edge")
    paint = Action("space enter", "Paint at the cursor", Hint(9, "paint"))
    pen = Action("P", "Pen down or up: paint as you move", Hint(5, "pen"))
    pour_up = Action("[", "Pour from this row to the top", Hint(7, "pour up"))
    pour_down = Action("]", "Pour from this row to the bottom", Hint(7, "pour down"))
    peak = Action("^", "Peak, with its summit here", Hint(7, "peak"))
    rectangle = Action("R", "Rectangle, from here", Hint(6, "rectangle"))
    line = Action("I \\", "Line, from here", Hint(3, "line"))
    fill = Action("F", "Flood fill", Hint(4, "fill"))
    eyedropper = Action("E", "Eyedropper: take up this cell's brush", Hint(2, "eyedropper"))
    nudge = Action("N", "Nudge the whole sketch", Hint(2, "nudge"))
    smaller = Action("- _", "Smaller brush, steeper peak", Hint(3, "smaller"))
    larger = Action("+ =", "Larger brush, wider peak", Hint(3, "larger"))
    zoom = Action("Z", "Zoom to cell for cell, or back", Hint(2, "zoom"))
    undo = Action("U ctrl+z", "Undo", Hint(7, "undo"))
    redo = Action("Y ctrl+y ctrl+r", "Redo", Hint(2, "redo"))
    clear = Action("X", "Clear the sketch", Hint(7, "clear"))
    lift = Action("escape", "Lift the pen")


class Shape(Scope):
    land = Action("space enter", "Land the shape", Hint(9, "land it"))
    drop = Action("escape", "Drop the shape", Hint(9, "cancel"))


class Colouring(Scope):
    no_colour = Action(". space", "No colour", Hint(9, "no colour"))
    leave_colours = Action("escape C", "Back to the brushes", Hint(9, "back"))


class Searching(Scope):
    type = Action("/", "Type a sentence, a layout or a mix", Hint(8, "type it"))
    word = Action("W", "Paint with any word or phrase", Hint(8, "word"))
    leave_out = Action("B", "But not: leave something out", Hint(3, "but not"))
    drop_last = Action("backspace", "Drop the last part of the query")
    colour = Action("C", "Give the brush a colour", Hint(6, "colour"))
    open = Action("O ctrl+o", "Open a .sketch file", Hint(1, "open sketch"))
    save = Action("S ctrl+s", "Save a .sketch file", Hint(1, "save"))
    add_folder = Action("A", "Add a folder of photos", Hint(3, "add folder"))
    refresh = Action("f5 ctrl+l", "Look for new and changed photos")
    keep_patch = Action("T", "Keep the patch in hand as a taught brush", Hint(8, "keep patch"))


class Dropping(Scope):
    drop_1 = Action("1", "Drop that part of the query")
    drop_2 = Action("2", "Drop that part of the query")
    drop_3 = Action("3", "Drop that part of the query")
    drop_4 = Action("4", "Drop that part of the query")
    drop_5 = Action("5", "Drop that part of the query")
    drop_6 = Action("6", "Drop that part of the query")
    drop_7 = Action("7", "Drop that part of the query")
    drop_8 = Action("8", "Drop that part of the query")
    drop_9 = Action("9", "Drop that part of the query")


class Filtering(Scope):
    filter_folder = Action(
        "f", "Filter by name, place, keyword, camera or folder", Hint(7, "filter")
    )
    filter_date = Action("d", "Filter by date taken", Hint(4, "date"))
    filter_shape = Action("p", "Filter: portrait, landscape or both", Hint(4, "shape"))
    filter_rating = Action("s", "Filter by stars: one more at each press", Hint(3, "stars"))
    unfilter = Action("r", "Reset the filters", Hint(5, "reset filters"))


class Teaching(Scope):
    learn = Action("enter ctrl+s", "Learn from these strokes", Hint(9, "learn"))
    leave_lesson = Action("escape", "Back to the search", Hint(9, "back"))


class Reviewing(Scope, needs_results=True):
    """Among the photos in which a taught brush finds its subject."""

    paint_on = Action("enter", "Paint on this photo too", Hint(9, "paint on it"))
    leave_finds = Action("escape", "Back to the canvas")


class TaughtBrush(Scope, needs_results=True):
    rename = Action("M", "Rename the taught brush", Hint(6, "rename"))
    unteach = Action("D", "Remove the taught brush", Hint(6, "remove"))
