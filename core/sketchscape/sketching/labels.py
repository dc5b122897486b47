"""The built-in labels: everything that a labeller can say a cell shows."""

import numpy as np

from sketchscape.sketching.brushes import Label, Vocabulary

LABELS = (
    Label("blue-sky", 0, "u", "#5fafff"),
    Label("cloud", 1, "c", "#c6c6c6"),
    Label("water", 2, "w", "#005fd7", aliases=("sea",)),
    Label("mountain", 3, "m", "#875faf"),
    Label("rock", 4, "r", "#af8787"),
    Label("snow", 5, "n", "#ffffff"),
    Label("sand", 6, "a", "#ffd787"),
    Label("soil", 7, "o", "#875f00"),
    Label("trees", 8, "t", "#005f00"),
    Label("grass", 9, "g", "#87d700"),
    Label("dead-leaves", 10, "d", "#d75f00"),
    Label("shadow", 11, "x", "#303030"),
    Label("road", 12, "p", "#767676", aliases=("concrete",)),
    Label("building", 13, "b", "#af0000"),
    Label("person", 14, "e", "#ff87d7"),
    Label("vehicle", 15, "v", "#00d7af"),
    Label("animal", 16, "z", "#d7d700"),
    Label("other", 17, "?", "#5f5f87"),
)
"""What a labeller tells apart, in the order of its probabilities. Libraries store these codes."""

OTHER = LABELS[-1]

FAMILIES = (
    Label("sky", 18, "s", "#afd7ff", family=(0, 1)),
    Label("foliage", 19, "f", "#00af5f", aliases=("leaves", "vegetation"), family=(8, 9, 10)),
)
"""Brushes for people who forget which member it was."""

_SYNONYMS = {
    "sky": "skies sunset sunrise",
    "cloud": "clouds cloudy overcast fog mist",
    "water": "lake river ocean pond waves wave bay stream waterfall",
    "mountain": "mountains hill hills peak peaks volcano",
    "rock": "rocks rocky stone stones cliff cliffs boulder canyon",
    "snow": "snowy ice glacier",
    "sand": "beach sandy desert dune dunes",
    "soil": "earth dirt mud",
    "trees": "tree forest woods wood jungle bush bushes",
    "grass": "grassy field fields meadow lawn",
    "dead-leaves": "autumn",
    "shadow": "shadows shade silhouette",
    "road": "roads street pavement path highway",
    "building": "buildings house houses city town tower church castle",
    "person": "people persons man men woman women child children kid kids boy girl crowd",
    "vehicle": "vehicles car cars bus truck van train boat boats ship bike bicycle motorbike",
    "animal": "animals",
}

BUILT_IN = Vocabulary(
    LABELS + FAMILIES,
    synonyms={word: name for name, words in _SYNONYMS.items() for word in words.split()},
)

MEMBERSHIP = np.array(
    [[label.code in brush.members for label in LABELS] for brush in LABELS + FAMILIES], np.uint16
)
"""(built-in brushes, labels): 1 where the brush stands for the label."""

TEXTURES = tuple(map(BUILT_IN.named, ("sky", "water", "snow", "rock", "foliage", "sand")))
"""The six intermediate features of Obeid, Jedynak and Daoudi."""
