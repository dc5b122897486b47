"""Turn the student into the ONNX file that the product loads."""

from pathlib import Path

import numpy as np
import onnx
import timm
import torch
from torch import Tensor, nn

from sketchscape.atomic import atomic_write
from sketchscape.grids import PIXELS
from training.colours import add_shadow, as_photos
from training.student import BACKBONE, Student


class Labeller(nn.Module):
    """uint8 (256, 256, 3) pixels to label probabilities, patch features and a scene vector."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        # Training on scenery makes the late stages forget what a lighthouse or a railway is.
        # Teaching needs that, so an untrained copy of them runs on the same frozen stem.
        stages = timm.create_model(BACKBONE, pretrained=True).get_submodule("blocks").children()
        self.scenery = nn.Sequential(*list(stages)[3:])
        self.eval()

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        cells, at4, at8 = self.student.stem(as_photos(pixels[None]))
        logits, features = self.student.decode(cells, at4, at8)
        # onnxruntime's own softmax is several times slower along any axis but the last.
        odds = (logits - logits.amax(1, keepdim=True)).exp()
        probabilities = add_shadow(odds / odds.sum(1, keepdim=True), cells)
        return probabilities[0], features[0].permute(1, 2, 0), self.scenery(at8).mean((2, 3))[0]


def export(student: Student, out: Path) -> None:
    program = torch.onnx.export(
        Labeller(student),
        (torch.zeros(PIXELS, PIXELS, 3, dtype=torch.uint8),),
        input_names=["pixels"],
        output_names=["probabilities", "features", "scene"],
        opset_version=20,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _store_as_float16(model.graph)
    # The exporter's notes hold stack traces, and with them paths from the machine that ran it.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
    model.ir_version = 10  # The newest that the oldest supported onnxruntime reads.
    with atomic_write(out) as file:
        file.write(model.SerializeToString())


def _store_as_float16(graph: onnx.GraphProto) -> None:
    """Halve the file. onnxruntime folds the casts back to float32 when it loads the graph."""
    for stored in graph.initializer:
        weights, name = onnx.numpy_helper.to_array(stored), stored.name
        if weights.dtype == np.float32 and weights.size > 1000:
            stored.CopyFrom(
                onnx.numpy_helper.from_array(weights.astype(np.float16), f"{name}.half")
            )
            cast = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
