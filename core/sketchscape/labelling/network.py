"""The default labeller: a small network distilled from DINOv2, run by onnxruntime."""

import os
from pathlib import Path

from sketchscape.grids import Bytes
from sketchscape.labelling.base import Features, Labelling


class NetworkLabeller:
    """Runs the ONNX graph, which holds every step from raw pixels to probabilities."""

    def __init__(self, weights: Path) -> None:
        # onnxruntime reports its use to Microsoft unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # For a host program that imported it first.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Indexing runs one process on each core.
        options.enable_mem_pattern = False  # Reusing small buffers keeps more in the cache.
        self._session = onnxruntime.InferenceSession(
            weights.read_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def label(self, pixels: Bytes) -> Labelling:
        outputs = ["probabilities", "features", "scene"]
        probabilities, patches, scene = self._session.run(outputs, {"pixels": pixels})
        return Labelling(probabilities, Features(patches, scene))
