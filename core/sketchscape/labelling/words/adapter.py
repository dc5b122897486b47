"""From the words model's outputs to the embeddings that a library stores.

The bundled weights, which `python -m training.words` fits, shorten each region's vector and take
a phrase's vector into the same space.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from sketchscape.grids import BLOCKS, Floats

WHOLE_SIZE = 768
"""The length of the model's vectors: a phrase's, and a whole photo's."""
REGION_SIZE = 384
"""The length of a stored region's vector."""

ADAPTER_FILE = Path(__file__).with_name("adapter.npz")

_PACKED = np.dtype(
    [
        ("whole", "i1", WHOLE_SIZE),
        ("mean", "<f2", REGION_SIZE),
        ("step", "<f2", (BLOCKS**2, 1)),
        ("nibbles", "u1", (BLOCKS**2, REGION_SIZE // 2)),
    ]
)
PACKED_BYTES = _PACKED.itemsize
_MIDDLE_LEVEL = np.float32(7.5)
_STEP = 0.335
"""In standard deviations: the step with which 16 even levels best hold a normal distribution."""


class Embeddings(NamedTuple):
    """What the words model sees in a photo. For many photos, each array has a first axis more."""

    whole: Floats
    """(768,), of unit length. Its dot product with a phrase's or a photo's is their likeness."""
    regions: Floats
    """(8, 8, 384), by row and column. The average region of all photos is near zero."""


@cache
def _weights() -> dict[str, Floats]:
    with np.load(ADAPTER_FILE) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays}


@cache
def adapter_id() -> str:
    """Changes with the weights, and so whenever stored embeddings would mean something else."""
    return xxhash.xxh3_64_hexdigest(ADAPTER_FILE.read_bytes())[:8]


def unit(vectors: Floats) -> Floats:
    """Scale vectors, along the last axis, to a length of 1."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)
    return scaled


def adapt(whole: Floats, regions: Floats) -> Embeddings:
    """From the vision tower's (..., 768) whole-photo and (..., 8, 8, 768) region vectors."""
    weights = _weights()
    return Embeddings(unit(whole), (unit(regions) - weights["mean"]) @ weights["regions"])


def region_query(phrase: Floats) -> Floats:
    """From a phrase's (768,) vector to the (384,) one that is multiplied with regions."""
    return unit(phrase @ _weights()["phrases"])


def pack_embeddings(embeddings: Embeddings) -> bytes:
    """Store one photo's. A region takes four bits a value, as its difference from their mean."""
    whole = np.rint(127 * embeddings.whole / np.abs(embeddings.whole).max())
    regions = embeddings.regions.reshape(BLOCKS**2, REGION_SIZE)
    mean = regions.mean(axis=0)
    offsets = regions - mean
    step = (_STEP * np.sqrt(np.square(offsets).mean(axis=1, keepdims=True))).clip(min=1e-4)
    levels = np.rint(offsets / step + _MIDDLE_LEVEL).clip(0, 15).astype(np.uint8)
    high, low = np.split(levels, 2, axis=1)
    return np.array((whole, mean, step, high << 4 | low), _PACKED).tobytes()


def unpack_embeddings(blobs: Sequence[bytes]) -> Embeddings:
    """Give (photos, 768) and (photos, 8, 8, 384)."""
    packed = np.frombuffer(b"".join(blobs), _PACKED)
    nibbles = packed["nibbles"]
    regions: Floats = np.concatenate([nibbles >> 4, nibbles & 15], axis=-1) - _MIDDLE_LEVEL
    regions *= packed["step"].astype(np.float32)
    regions += packed["mean"][:, None].astype(np.float32)
    whole = unit(packed["whole"].astype(np.float32))
    return Embeddings(whole, regions.reshape(-1, BLOCKS, BLOCKS, REGION_SIZE))
