"""From the published checkpoint to the files that onnxruntime runs, with no torch."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sketchscape.grids import Floats
from sketchscape.labelling.words import files
from sketchscape.labelling.words.encoding import PHRASE_TOKENS, TOKEN_SIDE, WIDTH
from sketchscape.labelling.words.graph import HEAD_WIDTH, HEADS, Graph, Linear
from sketchscape.labelling.words.merging import TokenMerger

TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
_TABLE_ROWS_AT_ONCE = 4096
_MERGES = {1: (0.131, 89), 4: (0.156, 76), 7: (0.166, 48)}
"""By layer of the vision tower, the reach of merging and the fewest tokens that it leaves.

In an everyday photo, about 178, 152 and 96 of the 196 tokens go on from these layers.
"""


class Checkpoint:
    """Reads a safetensors file, and tells `on_read` the size of each piece read.

    It maps the file anew each time, so that the pages that were read do not stay in memory.
    """

    def __init__(self, path: Path, on_read: Callable[[int], None] = lambda _: None) -> None:
        self._path = path
        self._on_read = on_read
        with safe_open(path, "numpy") as file:
            names = file.keys()
            self.shapes = {name: file.get_slice(name).get_shape() for name in names}

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        start, stop, _ = rows.indices(self.shapes[name][0])
        with safe_open(self._path, "numpy") as file:
            tensor: Floats = file.get_slice(name)[start:stop]
        self._on_read(tensor.nbytes)
        return tensor

    def layers(self, tower: str) -> list[str]:
        count = sum(name.startswith(tower) and "norm1.bias" in name for name in self.shapes)
        return [f"{tower}.encoder.layers.{index}" for index in range(count)]


def convert(
    checkpoint: Checkpoint, tokenizer: Path, calibration: Mapping[str, Floats], folder: Path
) -> None:
    """Fill an empty folder with the converted model."""
    for name, build in GRAPHS.items():
        with Graph.writing(folder / f"{name}.onnx", checkpoint.tensor, calibration) as graph:
            build(graph, checkpoint)
    with (folder / files.TOKEN_TABLE).open("wb") as table:
        for start in range(0, checkpoint.shapes[TOKEN_TABLE][0], _TABLE_ROWS_AT_ONCE):
            rows = slice(start, start + _TABLE_ROWS_AT_ONCE)
            table.write(files.pack_token_vectors(checkpoint.tensor(TOKEN_TABLE, rows)))
    shutil.copyfile(tokenizer, folder / files.TOKENIZER)
    files.write_manifest(folder)


def _vision_tower(graph: Graph, checkpoint: Checkpoint) -> None:
    """From (196, 768) patches of pixels, in -1..1, to as many tokens."""
    x = graph.input("patches", TOKEN_SIDE**2, WIDTH)
    weight, bias = graph.parameters("vision_model.embeddings.patch_embedding")
    bias = bias + graph.tensor("vision_model.embeddings.position_embedding.weight")
    x = graph.float_linear(x, Linear(weight.reshape(WIDTH, -1), bias))
    merger = TokenMerger(graph)
    for index, layer in enumerate(checkpoint.layers("vision_model")):
        x, keys = graph.attention(x, layer, merger.log_sizes)
        if index in _MERGES:
            x = merger.merge(x, keys, *_MERGES[index])
        x = graph.mlp(x, layer)
    x = graph.norm(x, *graph.parameters("vision_model.post_layernorm"))
    graph.output("tokens", merger.unmerge(x))


def _pooling_head(graph: Graph, _: Checkpoint) -> None:
    """From (196, 768) tokens and (n, 196) windows to (1 + n, 768) embeddings.

    The first is the whole photo's, pooled by the head's attention. Each window replaces that
    attention for one of the others.
    """
    tokens = graph.input("tokens", TOKEN_SIDE**2, WIDTH)
    windows = graph.input("windows", "regions", TOKEN_SIDE**2)
    head = "vision_model.head"
    weights, biases = (
        np.split(graph.tensor(f"{head}.attention.in_proj_{part}"), 3) for part in ("weight", "bias")
    )
    query, key, value = map(Linear, weights, biases)

    # The one query is a constant, so it folds into the keys. Their bias cancels in the softmax.
    in_head = np.repeat(np.eye(HEADS, dtype=np.float32), HEAD_WIDTH, axis=1)
    probe = query.weight @ graph.tensor(f"{head}.probe").ravel() + query.bias
    scorers = (in_head * probe) @ key.weight / HEAD_WIDTH**0.5
    attention = graph.op("Softmax", graph.op("Gemm", scorers, tokens, transB=1))
    by_head = graph.float_linear(graph.op("MatMul", attention, tokens), value)
    whole = graph.op("ReduceSum", graph.op("Mul", by_head, in_head), np.array([0]))
    regions = graph.float_linear(graph.op("MatMul", windows, tokens), value)

    x = graph.op("Concat", whole, regions, axis=0)
    x = graph.float_linear(x, graph.parameters(f"{head}.attention.out_proj"))
    graph.output("embeddings", graph.mlp(x, head, norm="layernorm"))


def _text_tower(graph: Graph, checkpoint: Checkpoint) -> None:
    """From (64, 768) token vectors to a (1, 768) embedding."""
    x = graph.input("vectors", PHRASE_TOKENS, WIDTH)
    x = graph.op("Add", x, graph.tensor("text_model.embeddings.position_embedding.weight"))
    for layer in checkpoint.layers("text_model"):
        x, _ = graph.attention(x, layer)
        x = graph.mlp(x, layer)
    last = graph.op("Gather", x, np.array([-1]))
    last = graph.norm(last, *graph.parameters("text_model.final_layer_norm"))
    graph.output("embedding", graph.float_linear(last, graph.parameters("text_model.head")))


GRAPHS = {"vision": _vision_tower, "head": _pooling_head, "text": _text_tower}
