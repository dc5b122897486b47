"""What workers are asked to do. The parent imports this too, so decoders load only in a task."""

import io
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sketchscape.indexing.fingerprints import orientation_of, with_orientation
from sketchscape.labelling import Model
from sketchscape.labelling.base import Labelling
from sketchscape.pictures.details import Details, SidecarDetails, same_shot
from sketchscape.pictures.names import Sidecar
from sketchscape.storage.photos import PhotoRecord

if TYPE_CHECKING:
    from sketchscape.pictures import Picture


class Models(NamedTuple):
    """The models that a task runs."""

    labeller: Model | None = None
    words: bool = False

    def load(self) -> None:
        from sketchscape.pictures import open_picture  # noqa: F401

        if self.labeller:
            self.labeller.load()
        if self.words:
            from sketchscape.labelling import words

            words.load_vision()

    def __str__(self) -> str:
        names = [f"the {self.labeller.name} labeller"] if self.labeller else []
        return " and ".join(names + ["the words model"] * self.words) or "the decoders"


class PackedEmbeddings(NamedTuple):
    """What the words model made of a photo, as it is stored."""

    model: str
    packed: bytes
    improved: tuple[int, bytes, bytes] | None = None
    """Better built-in labels, from `pack_labels`."""
    from_thumbnail: bool = False


class Description(NamedTuple):
    """What a worker found in a file."""

    fingerprint: bytes
    embedded: Details
    sidecars: SidecarDetails
    record: PhotoRecord | None = None
    """None if only the details were read."""
    embeddings: PackedEmbeddings | None = None


def read_details(path: bytes, content: bytes, sidecars: Sequence[Sidecar]) -> Description:
    """Read a file's header and sidecars, but no pixels. `content` is the file's hash."""
    from sketchscape.pictures import read_embedded
    from sketchscape.pictures.sidecars import read_sidecars

    return _details(content, read_embedded(os.fsdecode(path)), read_sidecars(path, sidecars))


def describe_file(
    path: bytes, content: bytes, sidecars: Sequence[Sidecar], models: Models
) -> Description:
    """Decode a file once, for both models."""
    from sketchscape.indexing.describe import describe
    from sketchscape.pictures import open_picture
    from sketchscape.pictures.sidecars import read_sidecars

    assert models.labeller
    beside = read_sidecars(path, sidecars)
    picture = open_picture(os.fsdecode(path), sidecars=beside)
    found = _details(content, picture.details, beside)
    labelling = models.labeller.load().label(picture.pixels)
    return found._replace(
        record=describe(picture, labelling, models.labeller, found.fingerprint),
        embeddings=_embed(picture, labelling) if models.words else None,
    )


def _details(content: bytes, embedded: Details, sidecars: SidecarDetails) -> Description:
    fingerprint = with_orientation(content, embedded.orientation, sidecars.orientation)
    return Description(fingerprint, embedded, sidecars)


def is_paired(raw: bytes, partners: Sequence[bytes]) -> bool:
    """Whether any of the files named like a RAW file holds the same shot."""
    from sketchscape.pictures import read_embedded

    own = read_embedded(os.fsdecode(raw))
    return any(same_shot(own, read_embedded(os.fsdecode(path))) for path in partners)


def embed_file(path: str, fingerprint: bytes, labeller: Model | None) -> PackedEmbeddings:
    """Embed a photo that is in the library, turned as it was when it was labelled.

    The `labeller` runs again, since its stored output is too coarse to be improved.
    """
    from sketchscape.pictures import open_picture

    turned = SidecarDetails(Details(orientation=orientation_of(fingerprint)))
    picture = open_picture(path, sidecars=turned)
    return _embed(picture, labeller.load().label(picture.pixels) if labeller else None)


def embed_thumbnail(jpeg: bytes) -> PackedEmbeddings:
    from PIL import Image

    from sketchscape.pictures import Picture

    image = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
    return _embed(Picture(image, *image.size))._replace(from_thumbnail=True)


def _embed(picture: "Picture", labelling: Labelling | None = None) -> PackedEmbeddings:
    """Also improve the picture's labelling, if it has the features that the label head needs."""
    from sketchscape.indexing.describe import pack_labels
    from sketchscape.labelling import words
    from sketchscape.labelling.words.adapter import adapt, pack_embeddings
    from sketchscape.labelling.words.label_head import improve

    tokens, regions, whole = words.encode_picture(picture)
    return PackedEmbeddings(
        words.model_id(),
        pack_embeddings(adapt(whole, regions)),
        pack_labels(improve(labelling, tokens)) if labelling and labelling.features else None,
    )
