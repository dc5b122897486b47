"""Chapter 4: a labeller that learns from extracted data, and two ways to spread its errors."""

from collections.abc import Iterable, Sequence

import numpy as np

from benchmarks.methods.extraction import SAMPLED, Examples, examples_of
from benchmarks.methods.index import Index, retrieval_ratios
from benchmarks.methods.page import Tables, table
from benchmarks.methods.scenes import Points, Scene, cell_accuracy, joined, label_maps, points_of
from benchmarks.methods.study import Study
from sketchscape.grids import UNPAINTED, Bytes, Ints
from sketchscape.sketching.labels import LABELS
from sketchscape.sketching.sketch import Sketch
from training.backpropagation import train

POINTS = 9431
"""As many as the thesis extracted."""
ITERATIONS = 500
# The recognition rate, and the retrieval ratios at top 1, 5 and 10, in Tables 4.3 and 4.5.
PUBLISHED = {
    "From masks": (0.707, 0.685, 0.900, 0.931),
    "Extracted": (0.525, 0.392, 0.615, 0.715),
    "RAND": (None, 0.423, 0.715, 0.823),
    "MOD4": (None, 0.405, 0.662, 0.792),
    "MOD4 and RAND": (None, 0.431, 0.715, 0.815),
}
# The share of the extracted data that is correct (Table 4.2), and of the object's points that get
# its label (Table 4.4), for the thesis's nearest object: blue sky, leaves and concrete among them.
PUBLISHED_BY_OBJECT = {
    "sky": (0.977, 0.684),
    "water": (0.814, 0.448),
    "mountain": (0.446, 0.235),
    "rock": (0.239, 0.179),
    "trees": (0.682, 0.850),
    "road": (0.736, 0.284),
}
_UNPUBLISHED = (None, None)


def confusion_counts(truths: Bytes, maps: Bytes) -> Ints:
    """The (right label, given label) counts of the labelled cells."""
    known = truths != UNPAINTED
    counts = np.zeros((len(LABELS), len(LABELS)), np.int64)
    np.add.at(counts, (truths[known], maps[known]), 1)
    return counts


def randomised(maps: Bytes, counts: Ints, random: np.random.Generator) -> Bytes:
    """RAND: turn each label i into j as often as j was the right label where i was given."""
    redrawn = maps.copy()
    for label in np.flatnonzero(counts.sum(axis=0)):
        cells, right = maps == label, counts[:, label]
        redrawn[cells] = random.choice(len(right), cells.sum(), p=right / right.sum())
    return redrawn


def interleaved(four: Sequence[Bytes]) -> Bytes:
    """MOD4: each of four labellers' (..., rows, columns) maps gives one cell of every 2x2."""
    rows, columns = np.indices(four[0].shape[-2:]) % 2
    maps: Bytes = np.choose(2 * rows + columns, four)
    return maps


def run(study: Study) -> Tables:
    objects = examples_of(study.examples)
    extracted = {name: _extracted_points(examples) for name, examples in objects.items()}
    masked = [
        (scene, SAMPLED[scene.truth.ravel()[SAMPLED] != UNPAINTED]) for scene in study.examples
    ]
    noisy, clean = _thinned(joined(list(extracted.values()))), _thinned(points_of(masked))
    networks = [train(*noisy, iterations=ITERATIONS, seed=seed).perceptron for seed in range(4)]

    # RAND learns the tendency of the errors from the example photos, not from those searched.
    known = [label_maps(network, study.examples) for network in networks]
    truths, random = _truths(study.examples), np.random.default_rng(0)
    four = [label_maps(network, study.scenes) for network in networks]
    mod4 = interleaved(four)
    variants = {
        "From masks": label_maps(train(*clean, iterations=ITERATIONS).perceptron, study.scenes),
        "Extracted": four[0],
        "RAND": randomised(four[0], confusion_counts(truths, known[0]), random),
        "MOD4": mod4,
        "MOD4 and RAND": randomised(mod4, confusion_counts(truths, interleaved(known)), random),
    }
    rows = [(name, *PUBLISHED[name], *_scores(study, maps)) for name, maps in variants.items()]
    rows.append(("Default", *[None] * 4, *_default_scores(study)))
    tops = ("top 1", "top 5", "top 10")
    return {
        "table 4.2": table(
            ["Object", "Photos with", "Photos without", "Vectors kept", "Correct", "Thesis"],
            [
                (
                    name,
                    len(of.positives),
                    len(of.negatives),
                    len(extracted[name].labels),
                    of.purity(of.extracted()),
                    PUBLISHED_BY_OBJECT.get(name, _UNPUBLISHED)[0],
                )
                for name, of in objects.items()
            ],
        ),
        "tables 4.3 and 4.5": table(["", "Thesis: rate", *tops, "Here: rate", *tops], rows),
        "table 4.4": _inclination(study, four[0], objects.values()),
    }


def _extracted_points(examples: Examples) -> Points:
    """All 19 features of the vectors that were chosen by R, G, B and Y."""
    features = np.concatenate([scene.features[SAMPLED] for scene in examples.positives])
    features = features[examples.extracted().chosen()]
    return Points(features, np.full(len(features), examples.label.members[0], np.uint8))


def _thinned(points: Points) -> Points:
    kept = np.random.default_rng(0).permutation(len(points.labels))[:POINTS]
    return Points(points.features[kept], points.labels[kept])


def _truths(scenes: Iterable[Scene]) -> Bytes:
    return np.array([scene.truth for scene in scenes])


def _perfect_sketches(study: Study) -> dict[int, Sketch]:
    sketches = (Sketch(scene.brushes) for scene in study.scenes)
    return {goal: sketch for goal, sketch in enumerate(sketches) if not sketch.is_blank}


def _scores(study: Study, maps: Bytes) -> list[float]:
    index = Index(maps)
    ranks = (index.rank(sketch, goal) for goal, sketch in _perfect_sketches(study).items())
    return [cell_accuracy(study.scenes, maps), *retrieval_ratios(ranks)]


def _default_scores(study: Study) -> list[float]:
    default = study.indexed()
    ranks = (
        default.rank(sketch, study.scenes[goal])
        for goal, sketch in _perfect_sketches(study).items()
    )
    return [cell_accuracy(study.scenes, default.label_maps(study.scenes)), *retrieval_ratios(ranks)]


def _inclination(study: Study, maps: Bytes, objects: Iterable[Examples]) -> str:
    truths, default = _truths(study.scenes), study.indexed().label_maps(study.scenes)
    labels = [examples.label for examples in objects]
    codes, counts = [label.members[0] for label in labels], confusion_counts(truths, maps)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    rows = [
        (
            label.name,
            *shares[code, codes],
            PUBLISHED_BY_OBJECT.get(label.name, _UNPUBLISHED)[1],
            float(label.cells_in(default)[truths == code].mean()),
        )
        for label, code in zip(labels, codes, strict=True)
    ]
    names = [label.name for label in labels]
    return table(["Right label", *names, "Thesis: right", "Default: right"], rows)
