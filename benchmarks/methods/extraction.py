"""Chapter 3: how pure is training data that comes from photos known only to hold an object?"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.methods.page import Tables, table
from benchmarks.methods.scenes import Scene
from benchmarks.methods.study import Study
from sketchscape.grids import CELLS, PATCHES, UNPAINTED, Bytes, Floats, stretch
from sketchscape.labelling import DEFAULT_LABELLER, MODELS
from sketchscape.labelling.features import NAMES
from sketchscape.sketching.brushes import Label
from sketchscape.sketching.labels import BUILT_IN
from sketchscape.teaching.extraction import (
    CLUSTERS,
    Extraction,
    discriminant_space,
    extract,
    principal_space,
)

OBJECTS = (
    *("sky", "water", "mountain", "rock", "sand"),
    *("trees", "grass", "road", "building", "vehicle"),
)
SMALLEST_SHARE = 0.1
MOST_POSITIVES = 31
"""The thesis had that many of sky, which keeps Table 3.3 comparable."""
SEEDS = range(3)
SAMPLED = stretch(np.arange(CELLS**2).reshape(CELLS, CELLS), PATCHES).ravel()
"""The cells that vectors are taken from: one in each of the network's patches."""
# By whether the map is weighted, and by space: the correct data of Table 3.2, then Table 3.3.
PUBLISHED = {
    (False, "BEST"): (0.673, "23.1", "34.5"),
    (False, "DISC"): (0.598, "22.0", "45.6"),
    (False, "PCOMP"): (0.638, "22.8", "43.8"),
    (True, "BEST"): (0.699, "24.1", "31.6"),
    (True, "DISC"): (0.649, "25.1", "25.2"),
    (True, "PCOMP"): (0.594, "28.9", "25.3"),
}

Describe = Callable[[Scene], Floats]


@cache
def colour_and_height(scene: Scene) -> Floats:
    return scene.features[SAMPLED][:, [NAMES.index(name) for name in "RGBY"]]


@cache
def patch_features(scene: Scene) -> Floats:
    features = MODELS[DEFAULT_LABELLER].load().label(scene.picture.pixels).features
    assert features is not None
    return features.patches.reshape(len(SAMPLED), -1)


@dataclass(frozen=True)
class Examples:
    """The photos with an object, and those without."""

    label: Label
    positives: list[Scene]
    negatives: list[Scene]

    @property
    def truth(self) -> Bytes:
        """The label of each positive vector."""
        return np.concatenate([scene.truth.ravel()[SAMPLED] for scene in self.positives])

    def extracted(
        self,
        describe: Describe = colour_and_height,
        weighted: bool = True,
        space: str = "DISC",
        seed: int = 0,
    ) -> Extraction:
        positives = [describe(scene) for scene in self.positives]
        negatives = np.concatenate([describe(scene) for scene in self.negatives])
        vectors, known = np.concatenate(positives), self.truth != UNPAINTED
        projection = None
        if space == "BEST":
            projection = discriminant_space(vectors[known], self.truth[known].astype(np.int64))
        elif space == "PCOMP":
            projection = principal_space(vectors)
        return extract(positives, negatives, space=projection, weighted=weighted, seed=seed)

    def purity(self, extraction: Extraction | None = None) -> float:
        """The object's share of the labelled vectors that were chosen, or of all. 0 for none."""
        truth = self.truth[extraction.chosen()] if extraction else self.truth
        return float(self.label.cells_in(truth).sum() / max(np.sum(truth != UNPAINTED), 1))


def examples_of(scenes: list[Scene]) -> dict[str, Examples]:
    """Sort photos by the thesis's rule, for each of the OBJECTS that has enough of both kinds."""
    order = np.random.default_rng(0).permutation(len(scenes))
    found = {}
    for label in map(BUILT_IN.named, OBJECTS):
        shares = {scenes[number]: label.cells_in(scenes[number].truth).mean() for number in order}
        positives = [scene for scene, share in shares.items() if share > SMALLEST_SHARE]
        negatives = [scene for scene, share in shares.items() if not share]
        if len(positives) > 1 and negatives:
            found[label.name] = Examples(label, positives[:MOST_POSITIVES], negatives)
    return found


def run(study: Study) -> Tables:
    objects = examples_of(study.examples)
    purities, spreads = [], []
    for (weighted, space), (correct, *spread) in PUBLISHED.items():
        method = "weighted by ratio" if weighted else "normal", space
        here = [
            _purity(objects, each, weighted, space) for each in (colour_and_height, patch_features)
        ]
        purities.append((*method, correct, *here))
        spreads.append((*method, *spread, *_spread(objects["sky"], weighted, space)))
    unselected = np.mean([examples.purity() for examples in objects.values()])
    purities.append(("none: every vector kept", None, None, unselected, unselected))
    header = ["SOM", "Space"]
    return {
        "table 3.2": table([*header, "Thesis", "R, G, B, Y here", "Default's features"], purities),
        "table 3.3": table(
            [*header, "Thesis: mean", "variance", "Here: mean", "variance"], spreads
        ),
    }


def _purity(
    objects: Mapping[str, Examples], describe: Describe, weighted: bool, space: str
) -> float:
    purities = [
        examples.purity(examples.extracted(describe, weighted, space, seed))
        for examples in objects.values()
        for seed in SEEDS
    ]
    return float(np.mean(purities))


def _spread(examples: Examples, weighted: bool, space: str) -> list[str]:
    """The mean and the variance of the number of photos in a cluster."""
    counts = []
    for seed in SEEDS:
        clusters = examples.extracted(colour_and_height, weighted, space, seed).clusters
        by_photo = clusters.reshape(len(examples.positives), -1)
        counts.append([(by_photo == cluster).any(axis=1).sum() for cluster in range(CLUSTERS)])
    return [f"{np.mean(counts):.1f}", f"{np.var(counts, axis=1).mean():.1f}"]
