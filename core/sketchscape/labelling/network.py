"""The default labeller: a small network distilled from DINOv2, run by onnxruntime."""

from pathlib import Path

from sketchscape.grids import Bytes
from sketchscape.labelling.base import Features, Labelling
from sketchscape.labelling.runtime import open_session

SHADED = "wmrnaotgdpb"
"""The glyphs of the labels that give a share of their probability to shadow in a dark cell."""


class NetworkLabeller:
    """Runs the ONNX graph, which holds every step from raw pixels to probabilities."""

    def __init__(self, weights: Path) -> None:
        self._session = open_session(weights.read_bytes())

    def label(self, pixels: Bytes) -> Labelling:
        outputs = ["probabilities", "features", "scene"]
        probabilities, patches, scene = self._session.run(outputs, {"pixels": pixels})
        return Labelling(probabilities, Features(patches, scene))
