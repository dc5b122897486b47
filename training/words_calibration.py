"""Measure the inputs of the words model's linear layers, which its 8-bit conversion needs.

    python -m training.words_calibration DATA/train SNAPSHOT

SNAPSHOT is a folder with the published model.safetensors and tokenizer.model.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from sketchscape.grids import Floats
from sketchscape.labelling.runtime import open_session
from sketchscape.labelling.words import files, hub
from sketchscape.labelling.words.conversion import GRAPHS, TOKEN_TABLE, Checkpoint
from sketchscape.labelling.words.encoding import gaussian_windows
from sketchscape.labelling.words.graph import Graph, Linear
from sketchscape.labelling.words.towers import patches, token_ids
from sketchscape.pictures import open_picture

PHOTOS = {"boxed/photos": 40, "unlabelled": 12, "tagged/*": 6, "masked/*/photos": 6}
CAPTIONS = 40
PHRASES = (
    "dog", "red kayak", "sky", "person", "chocolate cake", "grandma's 80th birthday", "plage",
    "ein Hund auf dem Sofa", "закат над морем", "一只猫", "東京タワー", "قطة", "समुद्र तट", "🐕",
)  # fmt: skip


class FloatGraph(Graph):
    """The model as published, with the input of each smoothed layer as a further output."""

    def _watch(self, x: str, layer: str) -> str:
        self.output(layer, x)
        return x

    def _smooth(self, layer: str, linear: Linear) -> tuple[Linear, Floats, Floats]:
        zeros = np.zeros_like(linear.weight[0])
        return linear, zeros, zeros + 1

    def linear(self, x: str, linear: Linear) -> str:
        return self.float_linear(x, linear)


def calibrate(
    checkpoint: Checkpoint, tokenizer: Path, photos: Iterable[Path], phrases: Iterable[str]
) -> dict[str, Floats]:
    """Each layer's (2, inputs): the mean of each channel, and its greatest distance from that."""
    seen: dict[str, list[Floats]] = {}

    def run(name: str, inputs: Iterable[dict[str, Floats]]) -> list[Floats]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "float.onnx")
            with FloatGraph.writing(path, checkpoint.tensor, {}) as graph:
                GRAPHS[name](graph, checkpoint)
            session, results = open_session(path), []
            for feed in inputs:
                *watched, result = session.run(None, feed)
                results.append(result)
                for output, x in zip(session.get_outputs(), watched, strict=False):
                    rows = x.reshape(-1, x.shape[-1])
                    summary = np.stack([rows.min(axis=0), rows.mean(axis=0), rows.max(axis=0)])
                    seen.setdefault(output.name, []).append(summary)
            return results

    tokens = run("vision", ({"patches": patches(open_picture(path))} for path in photos))
    run("head", ({"tokens": each, "windows": gaussian_windows()} for each in tokens))
    splitter = SentencePieceProcessor(str(tokenizer))
    vectors = (
        np.concatenate([checkpoint.tensor(TOKEN_TABLE, slice(id_, id_ + 1)) for id_ in ids])
        for phrase in phrases
        for ids in token_ids(splitter, phrase)
    )
    run("text", ({"vectors": each} for each in vectors))

    calibration = {}
    for layer, summaries in seen.items():
        stacked = np.stack(summaries)
        mean = stacked[:, 1].mean(axis=0)
        calibration[layer] = np.stack([mean, np.abs(stacked - mean).max(axis=(0, 1))])
    return calibration


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.words_calibration", description=__doc__)
    parser.add_argument("data", type=Path, help="holds boxed/, masked/, tagged/ and unlabelled/")
    parser.add_argument("snapshot", type=Path)
    options = parser.parse_args()

    sample = random.Random(0).sample
    photos = [
        path
        for pattern, count in PHOTOS.items()
        for path in sample(sorted(options.data.glob(f"{pattern}/*.jpg")), count)
    ]
    lines = (options.data / "boxed/boxes.jsonl").read_text(encoding="utf-8").splitlines()
    captions = [caption for line in lines for caption in json.loads(line)["captions"]]
    calibration = calibrate(
        Checkpoint(options.snapshot / hub.CHECKPOINT.name),
        options.snapshot / hub.TOKENIZER.name,
        photos,
        [*sample(captions, CAPTIONS), *PHRASES],
    )
    halves = {layer: array.astype(np.float16) for layer, array in calibration.items()}
    np.savez_compressed(files.CALIBRATION, allow_pickle=False, **halves)


if __name__ == "__main__":
    main()
