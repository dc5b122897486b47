"""From a decoded picture to all that a library stores of it."""

import io

import numpy as np
import PIL
import xxhash
from PIL.Image import Image, Resampling

from sketchscape.grids import BLOCKS, PATCHES, Bytes
from sketchscape.labelling import Model
from sketchscape.labelling.base import Labelling
from sketchscape.pictures import Picture
from sketchscape.sketching import colours
from sketchscape.storage import packing
from sketchscape.storage.photos import THUMBNAIL_SIZE, PhotoRecord


def describe(
    picture: Picture, labelling: Labelling, model: Model, fingerprint: bytes
) -> PhotoRecord:
    """Pack all that searching, showing and teaching need of a picture that `model` labelled."""
    present, planes, label_map = pack_labels(labelling)
    small = _thumbnail(picture.image)
    jpeg = io.BytesIO()
    small.save(jpeg, "JPEG", quality=78, optimize=True)
    return PhotoRecord(
        fingerprint=fingerprint,
        model=model.id,
        width=picture.width,
        height=picture.height,
        present=present,
        planes=planes,
        label_map=label_map,
        colour_map=colours.colour_map(_averaged(small, 2 * PATCHES)).tobytes(),
        miniature=_averaged(small, BLOCKS).tobytes(),
        thumbnail=jpeg.getvalue(),
        features=None if labelling.features is None else packing.pack_features(labelling.features),
        pixel_hash=xxhash.xxh3_128_digest(picture.image.tobytes()),
        decoder=PIL.__version__,
    )


def pack_labels(labelling: Labelling) -> tuple[int, bytes, bytes]:
    """Which labels are present, their planes, and the label map."""
    present, planes = packing.pack_probabilities(labelling.probabilities)
    return present, planes, packing.pack_label_map(labelling.label_map)


def _thumbnail(image: Image) -> Image:
    scale = min(1, THUMBNAIL_SIZE / max(image.size))
    # A long strip keeps enough rows for its colour map, at the cost of its aspect.
    width, height = (max(round(side * scale), min(side, BLOCKS)) for side in image.size)
    small = image.resize((width, height), Resampling.BILINEAR, reducing_gap=1.5)
    small.info = {}  # or the JPEG would carry the photo's comment
    return small


def _averaged(image: Image, side: int) -> Bytes:
    return np.asarray(image.resize((side, side), Resampling.BOX))
