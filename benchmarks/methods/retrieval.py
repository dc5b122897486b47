"""Table 2.6, and every labeller and matcher that the product offers, side by side."""

from functools import cache

from benchmarks.methods.page import Tables, table
from benchmarks.methods.scenes import cell_accuracy
from benchmarks.methods.study import Study
from sketchscape.evaluation.dataset import recall
from sketchscape.sketching.text import read_sketch

THESIS = ("perceptron", "exact")
DEFAULT = ("network", "tolerant")
METHODS = (
    ("histogram", "proportions"),
    ("histogram", "exact"),
    THESIS,
    ("perceptron", "tolerant"),
    ("network", "exact"),
    DEFAULT,
)
DATASET_OF_STYLE = {"traced": "siftflow", "memory": "siftflow", "drawn": "landscapes"}
TABLE_2_6 = {
    "traced": ("In view", {1: 0.606, 5: 0.879, 20: 0.939}),
    "memory": ("From memory", {1: 0.190, 5: 0.476, 20: 0.714}),
}


def run(study: Study) -> Tables:
    @cache
    def found(style: str, labeller: str, matcher: str) -> dict[int, float]:
        dataset = DATASET_OF_STYLE[style]
        indexed = study.indexed(labeller, dataset)
        paths = sorted((study.data / "eval" / dataset / "sketches" / style).glob("*.sketch"))
        queries = [(read_sketch(path), indexed.photos[path.stem]) for path in paths]
        return recall(indexed.library, queries, matcher).top

    columns = [(style, top) for style in ("memory", "drawn") for top in (1, 5)]
    side_by_side = table(
        ["`--labeller`", "`--matcher`", *(f"`{style}` top {top}" for style, top in columns)],
        [(*method, *(found(style, *method)[top] for style, top in columns)) for method in METHODS],
    )
    gain = found("memory", *DEFAULT)[1] / found("memory", *THESIS)[1]
    verdict = f"From memory, the default puts the photo first {gain:.1f} times as often as"
    return {
        "labellers": _labellers(study),
        "side by side": f"{side_by_side}\n\n{verdict} the thesis's method.",
        "table 2.6": table(
            ["Goal", "Sketches", "Top", "Thesis", "Its method here", "Default"],
            [
                (
                    goal,
                    f"`{style}`",
                    top,
                    ratio,
                    *(found(style, *m)[top] for m in (THESIS, DEFAULT)),
                )
                for style, (goal, ratios) in TABLE_2_6.items()
                for top, ratio in ratios.items()
            ],
        ),
    }


def _labellers(study: Study) -> str:
    rows = []
    for labeller, published in (("histogram", None), ("perceptron", 0.773), ("network", None)):
        indexed = study.indexed(labeller)
        accuracy = cell_accuracy(study.scenes, indexed.label_maps(study.scenes))
        rows.append((labeller, published, accuracy, round(indexed.rate)))
    return table(["`--labeller`", "Paper", "Cell accuracy here", "Photos indexed a second"], rows)
