"""Section 2.3.4: pixels against regions, sensitivity, and the elimination of features."""

from collections.abc import Collection

import numpy as np

from benchmarks.methods import regions
from benchmarks.methods.page import Tables, plot, table
from benchmarks.methods.scenes import Points, Sample, points_of, sample_cells
from benchmarks.methods.study import POINTS, Study
from sketchscape.evaluation import masks
from sketchscape.grids import Floats
from sketchscape.labelling.features import COLOUR, LOCATION, TEXTURE
from sketchscape.labelling.perceptron import Perceptron
from training.backpropagation import train

NETWORKS = 10
ITERATIONS = 1000
GROUPS = {
    "colour": COLOUR,
    "location": LOCATION,
    "texture": TEXTURE,
    "size": regions.SIZE,
    "shape": regions.SHAPE,
}
# What is eliminated; then the thesis's converged networks, iterations and recognition rate.
ELIMINATIONS = (
    ("nothing (NON)", (), 6, 764, 0.764),
    ("colour (COL)", COLOUR, 0, None, 0.470),
    ("location (LOC)", LOCATION, 1, 1895, 0.637),
    ("size (SIZ)", regions.SIZE, 6, 1450, 0.735),
    ("shape (SHP)", regions.SHAPE, 5, 1055, 0.754),
    ("texture (TXT)", TEXTURE, 8, 1508, 0.803),
    ("all but colour and location (CL)", TEXTURE + regions.SIZE + regions.SHAPE, 0, None, 0.794),
)


def sensitivities(perceptron: Perceptron, features: Floats) -> Floats:
    """S_ik, the (samples, inputs, outputs) slope of each output along each input."""
    hidden, outputs = perceptron.activations(features)
    through_hidden = perceptron.hidden_weights * (hidden * (1 - hidden))[:, None]
    slopes: Floats = through_hidden @ perceptron.output_weights * (outputs * (1 - outputs))[:, None]
    return slopes


def without(points: Points, eliminated: Collection[str]) -> Points:
    """Fix some of the region features at zero."""
    kept = np.array([name not in eliminated for name in regions.NAMES])
    return points._replace(features=points.features * kept)


def run(study: Study) -> Tables:
    testing = sample_cells(study.scenes[::2], POINTS)
    by_pixel = points_of(study.training), points_of(testing)
    by_region = (
        points_of(study.training, regions.region_features),
        points_of(testing, regions.region_features),
    )
    plain = [without(points, regions.SIZE + regions.SHAPE) for points in by_region]
    rows = [
        ("Pixel", 0.773, 0.944, *_rates(*by_pixel)),
        ("Region with shape and size", 0.695, 0.921, *_rates(*by_region)),
        ("Region without them", 0.682, 0.915, *_rates(*plain)),
    ]
    sources = ("Thesis", "33 photos", "330 photos")
    header = ["", *(f"{source}: {data}" for source in sources for data in ("test", "training"))]
    _plot_sensitivity(study, by_region[0])
    default = f"The default is right at {_default_rate(study, testing):.1%} of these test points."
    return {
        "table 2.3": f"{table(header, rows)}\n\n{default}",
        "tables 2.4 and 2.5": _eliminations(*by_region),
    }


def _tenths(points: Points) -> list[Points]:
    """Ten training sets of the thesis's size."""
    parts = zip(*(np.array_split(array, 10) for array in points), strict=True)
    return [Points(*part) for part in parts]


def _rates(training: Points, testing: Points) -> list[float]:
    """The test and the training rate: the mean over the ten small sets, and then for all as one."""

    def rates(points: Points) -> list[float]:
        perceptron = train(*points, iterations=ITERATIONS).perceptron
        return [testing.recognised(perceptron), points.recognised(perceptron)]

    return [*np.mean([rates(tenth) for tenth in _tenths(training)], axis=0), *rates(training)]


def _default_rate(study: Study, testing: Sample) -> float:
    maps = study.indexed().label_maps([scene for scene, _ in testing])
    counts = [
        masks.confusion(scene.mask.take(cells), label_map.take(cells), scene.dark.take(cells))
        for (scene, cells), label_map in zip(testing, maps, strict=True)
    ]
    return masks.cell_accuracy(np.sum(counts, axis=0))


def _eliminations(training: Points, testing: Points) -> str:
    rows = []
    for name, eliminated, *published in ELIMINATIONS:
        every, test = without(training, eliminated), without(testing, eliminated)
        few = _tenths(every)[0]
        fits = [train(*few, iterations=ITERATIONS, seed=seed) for seed in range(NETWORKS)]
        best = max(test.recognised(fit.perceptron) for fit in fits)
        error = np.mean([fit.error for fit in fits])
        here = sum(fit.converged for fit in fits), f"{error:.3f}", best
        large = test.recognised(train(*every, iterations=ITERATIONS).perceptron)
        rows.append((name, *published, *here, large))
    header = ["Eliminated", "Thesis: converged", "iterations", "best rate"]
    return table([*header, "33 photos: converged", "final error", "best rate", "330 photos"], rows)


def _plot_sensitivity(study: Study, training: Points) -> None:
    perceptron = train(*training, iterations=ITERATIONS).perceptron
    # Per unit of each feature's range in the data, as if each had been stretched to fill 0..1.
    greatest = np.abs(sensitivities(perceptron, training.features)).max(axis=(0, 2))
    heights = dict(zip(regions.NAMES, greatest * np.ptp(training.features, axis=0), strict=True))
    with plot(study.images / "sensitivity.png", x="", y="greatest sensitivity") as axes:
        for group, names in GROUPS.items():
            axes.bar(names, [heights[name] for name in names], label=group)
        axes.tick_params(axis="x", rotation=90)
