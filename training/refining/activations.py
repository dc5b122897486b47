"""The exported network's two last label layers, and what they read in each training photo."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from sketchscape.atomic import atomic_write
from sketchscape.grids import CELLS, PATCHES
from sketchscape.labelling.runtime import open_session
from sketchscape.pictures import open_picture
from training.files import new_array
from training.photos import Photo

SIDE = CELLS // 2
"""Only every second cell of every second row is kept."""

_RECORD = np.dtype(
    [
        ("coarse", "f2", (160, PATCHES, PATCHES)),
        ("fine", "f2", (32, SIDE, SIDE)),
        ("cells", "f2", (3, SIDE, SIDE)),
    ]
)

Layers = dict[str, Tensor]
"""The weights and biases of `Student.labels16`, `labels4` and `features`, by their names there."""


class Activations(NamedTuple):
    """Each is (photos, channels, rows, columns)."""

    coarse: Tensor
    """What `labels16` and `features` read."""
    fine: Tensor
    """What `labels4` reads."""
    cells: Tensor
    """The cells' colours."""

    @classmethod
    def of(cls, records: NDArray[Any], rows: Sequence[int]) -> "Activations":
        return cls(*(torch.from_numpy(records[name][rows]).float() for name in cls._fields))

    def logits(self, layers: Layers) -> Tensor:
        """(photos, labels, 32, 32), before any probability is moved to shadow."""
        coarse = _apply(layers, "labels16", self.coarse)
        return _apply(layers, "labels4", self.fine) + enlarge(coarse)

    def features(self, layers: Layers) -> Tensor:
        return _apply(layers, "features", self.coarse)


def _apply(layers: Layers, name: str, maps: Tensor) -> Tensor:
    return functional.conv2d(maps, layers[f"{name}.weight"], layers[f"{name}.bias"])


def enlarge(maps: Tensor) -> Tensor:
    """Interpolate (photos, channels, rows, columns) at the cells that are kept."""
    return functional.interpolate(maps, CELLS, mode="bilinear")[..., ::2, ::2]


def cache_activations(photos: list[Photo], network: Path, out: Path) -> None:
    model = onnx.shape_inference.infer_shapes(onnx.load(network))
    inputs = {node.input[1]: node.input[0] for node in model.graph.node if node.op_type == "Conv"}
    colours = next(node for node in model.graph.node if node.op_type == "AveragePool").output[0]
    outputs = [inputs["student.labels16.weight"], inputs["student.labels4.weight"], colours]
    part = onnx.utils.Extractor(model).extract_model(["pixels"], outputs)
    session = open_session(part.SerializeToString())
    with new_array(out, (len(photos),), _RECORD) as records:
        for row, photo in enumerate(photos):
            coarse, fine, cells = session.run(None, {"pixels": open_picture(photo.path).pixels})
            records[row] = coarse[0], fine[0, :, ::2, ::2], cells[0, :, ::2, ::2]


def _stored_layers(model: onnx.ModelProto) -> dict[str, onnx.TensorProto]:
    return {
        stored.name.removeprefix("student.").removesuffix(".half"): stored
        for stored in model.graph.initializer
        if stored.name.startswith(("student.labels", "student.features"))
    }


def read_layers(network: Path) -> Layers:
    return {
        name: torch.tensor(onnx.numpy_helper.to_array(stored)).float()
        for name, stored in _stored_layers(onnx.load(network)).items()
    }


def write_layers(network: Path, layers: Layers, out: Path) -> None:
    """Copy the network with these layers in place of its own."""
    model = onnx.load(network)
    for name, stored in _stored_layers(model).items():
        values = layers[name].numpy().astype(onnx.numpy_helper.to_array(stored).dtype)
        stored.CopyFrom(onnx.numpy_helper.from_array(values, stored.name))
    with atomic_write(out) as file:
        file.write(model.SerializeToString())
