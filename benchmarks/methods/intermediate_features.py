"""Obeid, Jedynak and Daoudi: six proportions against colour histograms, as an index."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benchmarks.methods.page import Tables, plot, table
from benchmarks.methods.study import Study
from sketchscape.grids import Bytes, Ints, Mask
from sketchscape.sketching.mix import parse_mix

RECALLS = np.arange(11) / 10
MIXES = (
    "sky=50",
    "water=40",
    "vegetation=70",
    "rock=30",
    "water=40,sand=20",
    "sky=40,vegetation=50",
)
PRODUCT = {
    "Six proportions": ("histogram", "proportions"),
    "Default labeller, proportions": ("network", "proportions"),
    "Default": ("network", "tolerant"),
}
HISTOGRAMS = {"256-bin colour histogram": (8, 8, 4), "4-bin colour histogram": (2, 1, 2)}


def interpolated_precision(relevant: Mask) -> NDArray[np.float64]:
    """The best precision at or beyond each of RECALLS, given which places of a ranking are hits."""
    found = np.cumsum(relevant)
    precision = found / np.arange(1, len(found) + 1)
    best_from_here = np.maximum.accumulate(precision[::-1])[::-1]
    curve: NDArray[np.float64] = best_from_here[np.searchsorted(found / found[-1], RECALLS)]
    return curve


def histogram_rankings(pictures: Sequence[Bytes], bins: tuple[int, int, int]) -> Ints:
    """For each picture, all of them by Swain and Ballard's histogram intersection."""
    cells = (np.ravel_multi_index((pixels * np.array(bins) // 256).T, bins) for pixels in pictures)
    counts = np.array([np.bincount(each.ravel(), minlength=np.prod(bins)) for each in cells])
    overlaps = np.array([np.minimum(own, counts).sum(axis=1) for own in counts])
    return np.argsort(-overlaps, axis=1, kind="stable")


def run(study: Study) -> Tables:
    pictures = [scene.picture.pixels for scene in study.scenes]
    rankings = {name: histogram_rankings(pictures, bins) for name, bins in HISTOGRAMS.items()}
    rankings |= {name: _rankings_by_example(study, *method) for name, method in PRODUCT.items()}
    categories = np.array([scene.path.stem.partition("_")[0] for scene in study.scenes])
    rows = []
    labels = {"x": "recall", "y": "interpolated precision"}
    with plot(study.images / "precision-recall.png", **labels) as axes:
        for name, orders in rankings.items():
            hits = [
                categories[order[order != n]] == categories[n] for n, order in enumerate(orders)
            ]
            curve = np.mean([interpolated_precision(row) for row in hits if row.any()], axis=0)
            axes.plot(RECALLS, curve, marker="o", markersize=3, label=name)
            rows.append((name, *curve[[1, 5]], curve.mean()))
        axes.set_ylim(0, 1)
    header = ["Index", "Precision at recall 0.1", "at 0.5", "Mean of 11 recalls"]
    return {"precision and recall": table(header, rows), "mixes": _mixes(study)}


def _rankings_by_example(study: Study, labeller: str, matcher: str) -> Ints:
    indexed = study.indexed(labeller)
    numbers = {scene.path.stem: number for number, scene in enumerate(study.scenes)}
    queries = (indexed.library.like(indexed.photos[stem]) for stem in numbers)
    results = (indexed.library.search(query, len(numbers), matcher) for query in queries)
    return np.array([[numbers[match.path.stem] for match in matches] for matches in results])


def _mixes(study: Study) -> str:
    """How far the masks of the first ten results are from the shares that were asked for."""
    truths = {scene.path.stem: scene.truth for scene in study.scenes}
    rows = []
    for text in MIXES:
        mix = parse_mix(text)
        gaps = {
            stem: np.mean(
                [abs(label.cells_in(truth).mean() - s) for label, s in mix.shares.items()]
            )
            for stem, truth in truths.items()
        }
        results = [study.indexed(name).library.search(mix, 10) for name in ("histogram", "network")]
        means = [np.mean([gaps[match.path.stem] for match in matches]) for matches in results]
        rows.append((f"`{text}`", np.mean(list(gaps.values())), *means))
    return table(["`--mix`", "Any photo", "Histogram labeller", "Default"], rows)
