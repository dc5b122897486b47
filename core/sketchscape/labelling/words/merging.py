"""Token merging (Bolya et al., 2023): the later layers run on averages of tokens that are alike."""

import numpy as np

from sketchscape.labelling.words.encoding import TOKEN_SIDE
from sketchscape.labelling.words.graph import Graph

_PLACE_WEIGHT = 0.4
"""How far apart the photo's opposite sides count, beside keys of unit length."""
_DENSITY_SHARPNESS = 25.0


class TokenMerger:
    """Adds merging to a graph, and tracks which of the 196 patches each token stands for."""

    def __init__(self, graph: Graph) -> None:
        self._op = graph.op
        self._members = self._op("Identity", np.eye(TOKEN_SIDE**2, dtype=np.float32))
        """(tokens, 196): 1 where the token holds the patch."""
        self.log_sizes: str | None = None
        """(tokens,), once any have been merged."""

    def merge(self, x: str, keys: str, reach: float, fewest: int) -> str:
        """Reduce (tokens, 768) to fewer tokens: many fewer in a plain photo than in a busy one.

        This is density-peak clustering. A token is kept if none in a denser spot is within `reach`,
        or if it is among the `fewest` furthest from one. Each other joins the nearest that is kept.
        """
        op = self._op
        sizes = self._sizes()
        distances = self._squared_distances(keys, sizes)
        nearness = op("Exp", op("Mul", distances, -_DENSITY_SHARPNESS))
        density = op("ReduceSum", nearness, np.array([1]))
        # Ward's criterion: it costs more to merge tokens that stand for many patches.
        inverse = op("Reciprocal", sizes)
        costs = op("Div", distances, op("Add", inverse, op("Transpose", inverse)))
        is_denser = op("Less", density, op("Transpose", density))
        to_denser = op("Where", is_denser, costs, np.inf)
        gaps = op("ReduceMin", to_denser, axes=[1], keepdims=0)
        beyond = op("ReduceSum", op("CastLike", op("Greater", gaps, reach), np.array(0)))
        kept = op("TopK", gaps, op("Max", beyond, np.array(fewest)))
        nearest = op("ArgMin", op("Gather", costs, kept), keepdims=0)
        is_member = op("Equal", op("Gather", kept, nearest), op("Unsqueeze", kept, np.array([1])))
        clusters = op("CastLike", is_member, x)

        self._members = op("MatMul", clusters, self._members)
        merged_sizes = self._sizes()
        self.log_sizes = op("Log", op("Transpose", merged_sizes))
        shares = op("Div", op("Mul", clusters, op("Transpose", sizes)), merged_sizes)
        return op("MatMul", shares, x)

    def unmerge(self, x: str) -> str:
        """Give each of the 196 patches the token that holds it."""
        return self._op("Gather", x, self._op("ArgMax", self._members, keepdims=0))

    def _sizes(self) -> str:
        """(tokens, 1). None is quite 0, even if two kept tokens were identical."""
        counts = self._op("ReduceSum", self._members, np.array([1]))
        return self._op("Max", counts, 1e-6)

    def _squared_distances(self, keys: str, sizes: str) -> str:
        op = self._op
        grid = np.indices((TOKEN_SIDE, TOKEN_SIDE), np.float32).reshape(2, -1).T / TOKEN_SIDE
        places = op("Div", op("MatMul", self._members, _PLACE_WEIGHT * grid), sizes)
        points = op("Concat", op("LpNormalization", keys), places, axis=1)
        squares = op("ReduceSumSquare", points, axes=[1])
        both = op("Add", squares, op("Transpose", squares))
        return op("Gemm", points, points, both, alpha=-2.0, transB=1)
