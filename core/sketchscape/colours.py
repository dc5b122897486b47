"""The named colours that a region of a sketch can carry."""

from sketchscape.labels import Label, Vocabulary

NAMED_COLOURS = (
    Label(0, "r", "red", "#d70000"),
    Label(1, "o", "orange", "#ff8700"),
    Label(2, "y", "yellow", "#ffd700", aliases=("golden",)),
    Label(3, "g", "green", "#00af00"),
    Label(4, "b", "blue", "#0087ff"),
    Label(5, "v", "purple", "#875fd7", aliases=("violet",)),
    Label(6, "p", "pink", "#ff87af"),
    Label(7, "n", "brown", "#875f00"),
    Label(8, "w", "white", "#ffffff"),
    Label(9, "e", "grey", "#8a8a8a", aliases=("gray",)),
    Label(10, "k", "black", "#000000"),
)

COLOURS = Vocabulary(NAMED_COLOURS, kind="colour")
