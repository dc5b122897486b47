"""The converted model's folder: where it is, what it holds, and whether that is undamaged."""

import hashlib
import json
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from sketchscape.errors import SketchscapeError
from sketchscape.grids import Floats
from sketchscape.labelling.words.encoding import WIDTH
from sketchscape.locations import models_folder

CALIBRATION = Path(__file__).parent / "calibration.npz"

FOLDER_PREFIX = "siglip2-base-"
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.model"
TOKEN_TABLE = "tokens.table"
VISION_FILES = ("vision.onnx", "vision.weights", "head.onnx", "head.weights")
TEXT_FILES = ("text.onnx", "text.weights", TOKENIZER)
ALL_FILES = (*VISION_FILES, *TEXT_FILES, TOKEN_TABLE)

_CONVERSION = 2
"""Raise this when the checkpoint, its conversion or the towers' inputs change."""

# A phrase reads a few rows of a large table, so each row has a checksum of its own.
_TOKEN_ROW = np.dtype([("checksum", "<u4"), ("step", "<f4"), ("integers", "i1", WIDTH)])


class ModelError(SketchscapeError):
    """The words model is missing or damaged, or could not be installed."""


@cache
def version() -> str:
    """Changes whenever the towers' outputs would."""
    return xxhash.xxh3_64_hexdigest(CALIBRATION.read_bytes(), seed=_CONVERSION)[:8]


def model_folder() -> Path:
    return models_folder() / f"{FOLDER_PREFIX}{version()}"


def is_installed() -> bool:
    """Whether the model is on this machine. Its files are checked only as they are loaded."""
    return os.path.isdir(model_folder())


def write_manifest(folder: Path) -> None:
    checksums = {name: _checksum(folder / name) for name in ALL_FILES}
    manifest = {"version": version(), "checksums": checksums}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def find_fault(folder: Path, names: Iterable[str] = ALL_FILES) -> str | None:
    """Say what is wrong with these files of a converted model, if anything is."""
    name = MANIFEST
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["version"] != version():
            return f"{folder} was converted by another version of Sketchscape"
        checksums = {name: manifest["checksums"][name] for name in names}
        for name, checksum in checksums.items():
            if _checksum(folder / name) != checksum:
                return f"{folder / name} is damaged"
    except OSError as error:
        return f"{folder / name}: {error.strerror}"
    except (ValueError, LookupError, TypeError):
        return f"{folder / MANIFEST} is damaged"
    return None


def check(folder: Path, names: Iterable[str]) -> None:
    """Raise ModelError unless these files of the installed model are whole."""
    if not os.path.isdir(folder):
        raise ModelError("the words model is not installed; run `sketchscape index --words`")
    if fault := find_fault(folder, names):
        raise _needs_repair(fault)


def pack_token_vectors(vectors: Floats) -> bytes:
    """Rows of the token table, with 8 bits for each number."""
    rows = np.zeros(len(vectors), _TOKEN_ROW)
    rows["step"] = np.abs(vectors).max(axis=1).clip(1e-12) / 127
    rows["integers"] = np.rint(vectors / rows["step"][:, None])
    rows["checksum"] = _row_checksums(rows)
    return rows.tobytes()


def read_token_vectors(folder: Path, ids: list[int]) -> Floats:
    path = folder / TOKEN_TABLE
    try:
        rows = np.asarray(np.memmap(path, _TOKEN_ROW, mode="r")[ids])
    except OSError as error:
        raise _needs_repair(f"{path}: {error.strerror}") from error
    except (ValueError, IndexError) as error:
        raise _needs_repair(f"{path} is damaged") from error
    if rows["checksum"].tolist() != _row_checksums(rows):
        raise _needs_repair(f"{path} is damaged")
    vectors: Floats = rows["integers"] * rows["step"][:, None]
    return vectors


def _row_checksums(rows: NDArray[Any]) -> list[int]:
    contents = rows.view(np.uint8).reshape(len(rows), -1)[:, _TOKEN_ROW["checksum"].itemsize :]
    return [xxhash.xxh32_intdigest(row.data) for row in contents]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()


def _needs_repair(fault: str) -> ModelError:
    return ModelError(f"{fault}; run `sketchscape index --words` to repair the words model")
