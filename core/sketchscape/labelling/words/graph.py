"""Writing a transformer's layers as an ONNX graph with 8-bit weights."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from sketchscape.grids import Floats
from sketchscape.labelling.words.encoding import WIDTH

HEADS = 12
HEAD_WIDTH = WIDTH // HEADS

_OPSETS = {"": 17, "com.microsoft": 1}
_IR_VERSION = 8
_FUSED_OPERATORS = {"DynamicQuantizeMatMul", "FastGelu"}
_NORM_EPSILON = 1e-6
_PAGE_BYTES = 1 << 16
"""Large constants start on a multiple of this, so that every system can memory-map them."""
_ALPHA = 0.75
"""SmoothQuant's migration strength: how much of a channel's range moves into the weights."""


class Linear(NamedTuple):
    weight: Floats
    """(outputs, inputs)"""
    bias: Floats


class Graph:
    """Collects nodes, and streams large constants to a file so that few are in memory at once.

    Layers are named as in the checkpoint, which `tensor` reads. `calibration` holds a (2, inputs)
    array for each smoothed layer: the mean of each input channel, and how far it strays from that.
    """

    def __init__(
        self, tensor: Callable[[str], Floats], calibration: Mapping[str, Floats], weights: BinaryIO
    ) -> None:
        self.tensor = tensor
        self._calibration = calibration
        self._weights = weights
        self._graph = onnx.GraphProto(name="tower")

    @classmethod
    @contextmanager
    def writing(
        cls, path: Path, tensor: Callable[[str], Floats], calibration: Mapping[str, Floats]
    ) -> Iterator[Self]:
        """Write NAME.onnx, and its large constants to NAME.weights beside it."""
        with path.with_suffix(".weights").open("wb") as weights:
            graph = cls(tensor, calibration, weights)
            yield graph
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(graph._graph, opset_imports=opsets, ir_version=_IR_VERSION)
        path.write_bytes(model.SerializeToString())

    def input(self, name: str, *shape: int | str) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def op(self, operator: str, *inputs: str | float | NDArray[Any], **attributes: Any) -> str:
        """Add a node, whose inputs are other nodes' outputs or constants.

        Return its output, which for TopK is the indices.
        """
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _FUSED_OPERATORS else ""
        outputs = [f"{output}.values", output] if operator == "TopK" else [output]
        node = helper.make_node(operator, names, outputs, domain=domain, **attributes)
        self._graph.node.append(node)
        return output

    def parameters(self, layer: str) -> Linear:
        return Linear(self.tensor(f"{layer}.weight"), self.tensor(f"{layer}.bias"))

    def norm(self, x: str, gain: Floats, bias: Floats) -> str:
        return self.op("LayerNormalization", x, gain, bias, epsilon=_NORM_EPSILON)

    def linear(self, x: str, linear: Linear) -> str:
        """In 8 bits. The input's step is set by its range on each run."""
        integers, steps = quantise(linear.weight)
        return self.op("DynamicQuantizeMatMul", x, integers.T, steps, "", linear.bias)

    def float_linear(self, x: str, linear: Linear) -> str:
        return self.op("Add", self.op("MatMul", x, linear.weight.T), linear.bias)

    def attention(self, x: str, layer: str, log_sizes: str | None = None) -> tuple[str, str]:
        """The first half of an encoder layer, on (tokens, 768). Also returns the keys.

        With `log_sizes`, each token counts as the number of tokens that were merged into it.
        """
        name = f"{layer}.self_attn"
        q, k, v, out = (self.parameters(f"{name}.{n}_proj") for n in ("q", "k", "v", "out"))
        # Attention averages the values, so centring and scaling them does the same to its output.
        out, mean, scale = self._smooth(f"{name}.out_proj", out)
        v = Linear(v.weight / scale[:, None], (v.bias - mean) / scale)
        queries, keys, values = self._after_norm(x, f"{layer}.layer_norm1", f"{name}.qkv", q, k, v)

        def by_head(y: str, *order: int) -> str:
            split = self.op("Reshape", y, np.array([-1, HEADS, HEAD_WIDTH]))
            return self.op("Transpose", split, perm=order)

        scores = self.op("MatMul", by_head(queries, 1, 0, 2), by_head(keys, 1, 2, 0))
        scores = self.op("Mul", scores, HEAD_WIDTH**-0.5)
        if log_sizes:
            scores = self.op("Add", scores, log_sizes)
        y = self.op("MatMul", self.op("Softmax", scores), by_head(values, 1, 0, 2))
        y = self.op("Reshape", self.op("Transpose", y, perm=(1, 0, 2)), np.array([-1, WIDTH]))
        return self.op("Add", x, self.linear(self._watch(y, f"{name}.out_proj"), out)), keys

    def mlp(self, x: str, layer: str, norm: str = "layer_norm2") -> str:
        """The second half of an encoder layer."""
        name = f"{layer}.mlp"
        first, second = self.parameters(f"{name}.fc1"), self.parameters(f"{name}.fc2")
        (y,) = self._after_norm(x, f"{layer}.{norm}", f"{name}.fc1", first)
        y = self.op("FastGelu", y)
        # A few tokens are far larger than the rest here, so each token gets a scale of its own.
        peak = self.op("Max", self.op("ReduceMax", y, axes=[-1]), 1.0)
        y = self.op("Mul", y, self.op("Reciprocal", peak))
        y = self.linear(y, Linear(second.weight, np.zeros_like(second.bias)))
        return self.op("Add", x, self.op("Add", self.op("Mul", y, peak), second.bias))

    def _watch(self, x: str, layer: str) -> str:
        """Marks the input of a smoothed layer, for the subclass that measures the calibration."""
        return x

    def _smooth(self, layer: str, linear: Linear) -> tuple[Linear, Floats, Floats]:
        """The same layer for the input (x - mean) / scale, whose channels have more equal ranges.

        This is SmoothQuant (Xiao et al., 2023). Returns the layer, the mean and the scale.
        """
        mean, reach = self._calibration[layer].astype(np.float32)
        weight_reach = np.abs(linear.weight).max(axis=0)
        scale = reach.clip(1e-3) ** _ALPHA / weight_reach.clip(1e-5) ** (1 - _ALPHA)
        return Linear(linear.weight * scale, linear.bias + linear.weight @ mean), mean, scale

    def _after_norm(self, x: str, norm: str, layer: str, *linears: Linear) -> list[str]:
        """Linear layers that share a layer norm, which smooths their input at no cost."""
        together = Linear(*map(np.concatenate, zip(*linears, strict=True)))
        together, mean, scale = self._smooth(layer, together)
        gain, bias = self.parameters(norm)
        x = self._watch(self.norm(x, gain / scale, (bias - mean) / scale), layer)
        weights, biases = (np.split(array, len(linears)) for array in together)
        return [self.linear(x, Linear(*pair)) for pair in zip(weights, biases, strict=True)]

    def _constant(self, value: float | NDArray[Any]) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.float32)
        name = f"constant{len(self._graph.initializer)}"
        if array.nbytes < _PAGE_BYTES:
            self._graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE_BYTES))
        place = {
            "location": Path(self._weights.name).name,
            "offset": self._weights.tell(),
            "length": self._weights.write(array.tobytes()),
        }
        self._graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
            external_data=[{"key": key, "value": str(value)} for key, value in place.items()],
        )
        return name


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Round each row of (outputs, inputs) to whole multiples of a step of its own.

    Without VNNI, x86 adds the products of two neighbouring weights and their inputs (0 to 255) in
    16 bits, and saturates. So the step keeps the sum of such a pair within 128 too: 255 * 128 fits.
    """
    pairs = weight[:, 0::2] + weight[:, 1::2]
    largest = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
    steps = largest.clip(1e-12) / 127  # Rounding can add 1 to a pair.
    return np.rint(weight / steps[:, None]).astype(np.int8), steps
