"""Section 4.4: at what recognition rate r does the goal beat a rival of similarity S?"""

from collections.abc import Callable

import numpy as np

from benchmarks.methods.index import Index
from benchmarks.methods.page import Tables, plot, table
from benchmarks.methods.study import Study
from sketchscape.grids import CELLS, UNPAINTED, Bytes
from sketchscape.sketching.sketch import Sketch

K = 10
SIMILARITIES = (0.2, 0.657, 0.9)
TRIALS = 60
RATES = np.linspace(0, 1, 101)

Random = np.random.Generator
ErrorModel = Callable[[Bytes, Bytes, float, Random], Bytes]
"""Labels rivals, given their true labels, the goal's, and r."""


def with_errors(truth: Bytes, rate: float, random: Random) -> Bytes:
    """Keep each cell's label with probability `rate`, or else give it any of the other K - 1."""
    wrong = (truth + random.integers(1, K, truth.shape, np.uint8)) % K
    return np.where(random.random(truth.shape, np.float32) < rate, truth, wrong)


def random_errors(rivals: Bytes, goal: Bytes, rate: float, random: Random) -> Bytes:
    return with_errors(rivals, rate, random)


def shared_parts_right(rivals: Bytes, goal: Bytes, rate: float, random: Random) -> Bytes:
    return np.where(rivals == goal, rivals, with_errors(rivals, rate, random))


def win_rate(model: ErrorModel, similarity: float, rate: float) -> float:
    """How often the goal's index matches a perfect sketch better than a rival's does."""
    random = np.random.default_rng(0)
    goal = random.integers(K, size=(CELLS, CELLS), dtype=np.uint8)
    goals = np.broadcast_to(goal, (TRIALS, CELLS, CELLS))
    rivals = model(with_errors(goals, similarity, random), goal, rate, random)
    sketch = Sketch(goal)
    own = Index(with_errors(goals, rate, random)).scores(sketch)
    return float(np.mean(own > Index(rivals).scores(sketch)))


def similarity_bound(similarity: float) -> float:
    """r > S + (1 - S)(1 - r)/(K - 1), solved for r."""
    return (similarity * (K - 2) + 1) / (K - similarity)


def run(study: Study) -> Tables:
    rows = []
    labels = {"x": "recognition rate r", "y": "share of trials that the goal wins"}
    with plot(study.images / "error-models.png", **labels) as axes:
        for number, similarity in enumerate(SIMILARITIES):
            for name, model, line, *bounds in (
                ("random", random_errors, "-", 1 / K, 1 / K),
                ("similarity", shared_parts_right, "--", similarity, similarity_bound(similarity)),
            ):
                wins = np.array([win_rate(model, similarity, rate) for rate in RATES])
                axes.plot(RATES, wins, f"C{number}{line}", label=f"{name} model, S = {similarity}")
                rows.append((name, similarity, *bounds, RATES[np.argmax(wins > 0.5)]))
    header = ["Model", "S", "Thesis: r must pass", "Exact bound", "Simulated: the goal mostly wins"]
    return {"error models": table(header, sorted(rows)), "similarity": _nearest_rivals(study)}


def _nearest_rivals(study: Study) -> str:
    index = Index(np.array([scene.brushes for scene in study.scenes]))
    rivals = np.array(
        [
            np.delete(index.scores(Sketch(scene.brushes)), number)
            for number, scene in enumerate(study.scenes)
            if (scene.brushes != UNPAINTED).any()
        ],
        float,
    )
    row = ("Mean similarity S", 0.657, rivals.max(axis=1).mean(), rivals.mean())
    return table(["", "Thesis", "Here: to the nearest photo", "Here: to any photo"], [row])
