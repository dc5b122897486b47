"""Chapter 5: using past finds, as added indexes or as training data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from benchmarks.methods.index import Example, Index, retrieval_ratios
from benchmarks.methods.page import Tables, table
from benchmarks.methods.scenes import Points, Scene, cell_accuracy, joined, label_maps, points_of
from benchmarks.methods.study import Study
from sketchscape.grids import UNPAINTED, Bytes
from sketchscape.sketching.labels import LABELS, MEMBERSHIP
from sketchscape.sketching.simulate import simulate_sketch
from sketchscape.sketching.sketch import Sketch, blank_grid
from training.backpropagation import train

USERS, GOALS_A, GOALS_B = 14, 5, 40
DRAWS = 10
ADDED_SHARE = 108 / 970
"""The thesis's new training data, against its old."""
ITERATIONS = 500
# The top 1, 5 and 10 of Tables 5.1 to 5.3, by what is done with the examples and by query set.
PUBLISHED = {
    ("No examples", "A"): (0.343, 0.643, 0.729),
    ("No examples", "B"): (0.150, 0.575, 0.725),
    ("Set A added", "A"): (0.843, 1.0, 1.0),
    ("Set B added", "A"): (0.043, 0.514, 0.729),
    ("Retrained on set A", "A"): (0.400, 0.700, 0.743),
    ("Retrained on set A", "B"): (0.150, 0.475, 0.650),
}

Ranks = dict[tuple[str, str], list[float]]
Sets = tuple[list[list[Example]], list[Example]]
"""Set A, as each user's sketches of the same few goals, and set B."""


def agreed_labels(sketches: Sequence[Sketch]) -> Bytes:
    """The label at each cell that every sketch allows, or UNPAINTED."""
    grids = np.array([sketch.labels for sketch in sketches])
    agreed = blank_grid()
    for label in reversed(LABELS):  # Where a whole family is allowed, its first member stays.
        brushes = np.flatnonzero(MEMBERSHIP[:, label.code])
        agreed[np.isin(grids, brushes).all(axis=0)] = label.code
    return agreed


def run(study: Study) -> Tables:
    points = points_of(study.training)
    maps = label_maps(train(*points, iterations=ITERATIONS).perceptron, study.scenes)
    thesis: Ranks = defaultdict(list)
    default: Ranks = defaultdict(list)
    rates = []
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        sets = _draw_sets(study.scenes, random)
        added = _agreed_points(
            study.scenes, sets[0], round(ADDED_SHARE * len(points.labels)), random
        )
        retrained = train(*joined([points, added]), iterations=ITERATIONS).perceptron
        new_maps = label_maps(retrained, study.scenes)
        rates.append(cell_accuracy(study.scenes, new_maps))
        _rank_by_thesis(thesis, sets, Index(maps), Index(new_maps))
        _rank_by_default(default, sets, study)
    rows = [
        (
            *case,
            *published,
            *retrieval_ratios(thesis[case]),
            *(retrieval_ratios(default[case]) if case in default else [None] * 3),
        )
        for case, published in PUBLISHED.items()
    ]
    sources = ("Thesis", "Its method here", "Default")
    tops = [top for source in sources for top in (f"{source}: top 1", "5", "10")]
    before = cell_accuracy(study.scenes, maps)
    return {
        "tables 5.1 to 5.3": table(["", "Queries", *tops], rows),
        "retraining": table(
            ["Recognition rate", "Before", "After retraining"],
            [("Thesis", 0.773, 0.789), ("Here", before, np.mean(rates))],
        ),
    }


def _draw_sets(scenes: Sequence[Scene], random: np.random.Generator) -> Sets:
    def drawn(goals: Sequence[int]) -> list[Example]:
        pairs = [(simulate_sketch(scenes[goal].brushes, "memory", random), goal) for goal in goals]
        return [(sketch, goal) for sketch, goal in pairs if not sketch.is_blank]

    drawable = [goal for goal, scene in enumerate(scenes) if np.mean(scene.mask > 0) > 0.5]
    goals = random.permutation(drawable).tolist()
    return [drawn(goals[:GOALS_A]) for _ in range(USERS)], drawn(goals[GOALS_A:][:GOALS_B])


def _agreed_points(
    scenes: Sequence[Scene], users: list[list[Example]], count: int, random: np.random.Generator
) -> Points:
    sketches = defaultdict(list)
    for sketch, goal in _together(users):
        sketches[goal].append(sketch)
    every = joined(
        [Points(scenes[goal].features, agreed_labels(of).ravel()) for goal, of in sketches.items()]
    )
    kept = random.permutation(np.flatnonzero(every.labels != UNPAINTED))[:count]
    return Points(every.features[kept], every.labels[kept])


def _together(users: list[list[Example]], but: list[Example] | None = None) -> list[Example]:
    return [example for user in users if user is not but for example in user]


def _rank_by_thesis(ranks: Ranks, sets: Sets, index: Index, retrained: Index) -> None:
    users, set_b = sets
    for name, queries in (("A", _together(users)), ("B", set_b)):
        ranks["No examples", name] += [index.rank(*query) for query in queries]
        ranks["Retrained on set A", name] += [retrained.rank(*query) for query in queries]
    ranks["Set B added", "A"] += [index.rank(*query, set_b) for query in _together(users)]
    for user in users:
        ranks["Set A added", "A"] += [index.rank(*query, _together(users, user)) for query in user]


def _rank_by_default(ranks: Ranks, sets: Sets, study: Study) -> None:
    def ranked(queries: list[Example], examples: list[Example]) -> list[float]:
        with _remembering(study, examples):
            return [study.indexed().rank(sketch, study.scenes[goal]) for sketch, goal in queries]

    users, set_b = sets
    ranks["No examples", "A"] += ranked(_together(users), [])
    ranks["No examples", "B"] += ranked(set_b, [])
    ranks["Set B added", "A"] += ranked(_together(users), set_b)
    for user in users:
        ranks["Set A added", "A"] += ranked(user, _together(users, user))


@contextmanager
def _remembering(study: Study, examples: list[Example]) -> Iterator[None]:
    default = study.indexed()
    photos = {goal: default.photos[study.scenes[goal].path.stem] for _, goal in examples}
    for sketch, goal in examples:
        default.library.remember(sketch, photos[goal])
    yield
    for photo in photos.values():
        default.library.forget(photo)
