"""The built-in labels: everything that a labeller can say a cell shows."""

import numpy as np

from sketchscape.sketching.brushes import Label, Vocabulary, canonical_name  # noqa: F401

LABELS = (
    Label(0, "u", "blue-sky", "#5fafff"),
    Label(1, "c", "cloud", "#c6c6c6"),
    Label(2, "w", "water", "#005fd7", aliases=("sea",)),
    Label(3, "m", "mountain", "#875faf"),
    Label(4, "r", "rock", "#af8787"),
    Label(5, "n", "snow", "#ffffff"),
    Label(6, "a", "sand", "#ffd787"),
    Label(7, "o", "soil", "#875f00"),
    Label(8, "t", "trees", "#005f00"),
    Label(9, "g", "grass", "#87d700"),
    Label(10, "d", "dead-leaves", "#d75f00"),
    Label(11, "x", "shadow", "#303030"),
    Label(12, "p", "road", "#767676", aliases=("concrete",)),
    Label(13, "b", "building", "#af0000"),
    Label(14, "e", "person", "#ff87d7"),
    Label(15, "v", "vehicle", "#00d7af"),
    Label(16, "z", "animal", "#d7d700"),
    Label(17, "?", "other", "#5f5f87"),
)
"""What a labeller tells apart, in the order of its probabilities. Libraries store these codes."""

OTHER = LABELS[-1]

FAMILIES = (
    Label(18, "s", "sky", "#afd7ff", family=(0, 1)),
    Label(19, "f", "foliage", "#00af5f", aliases=("leaves", "vegetation"), family=(8, 9, 10)),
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

FIRST_TAUGHT_CODE = len(LABELS + FAMILIES)
"""A library numbers its taught labels from here."""

MEMBERSHIP = np.array(
    [[label.code in brush.members for label in LABELS] for brush in LABELS + FAMILIES], np.uint16
)
"""(built-in brushes, labels): 1 where the brush stands for the label."""

TEXTURES = tuple(map(BUILT_IN.named, ("sky", "water", "snow", "rock", "foliage", "sand")))
"""The six intermediate features of Obeid, Jedynak and Daoudi."""
