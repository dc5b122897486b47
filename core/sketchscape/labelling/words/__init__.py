"""The words model, SigLIP 2, which embeds photos and phrases so that they can be compared.

Importing this is cheap. Its libraries are loaded only when a tower is, or to install it.
"""

from typing import TYPE_CHECKING

from sketchscape.grids import Floats
from sketchscape.labelling.words.adapter import Embeddings, adapt, adapter_id
from sketchscape.labelling.words.encoding import Encoding
from sketchscape.labelling.words.files import ModelError, is_installed, model_folder
from sketchscape.labelling.words.hub import DOWNLOAD_BYTES
from sketchscape.labelling.words.installation import INSTALLED_BYTES, install
from sketchscape.labelling.words.label_head import head_id
from sketchscape.labelling.words.towers import load_text, load_vision

if TYPE_CHECKING:
    from sketchscape.pictures import Picture

__all__ = [
    "DOWNLOAD_BYTES",
    "INSTALLED_BYTES",
    "Embeddings",
    "Encoding",
    "ModelError",
    "embed_phrase",
    "embed_picture",
    "encode_picture",
    "install",
    "is_installed",
    "load_text",
    "load_vision",
    "model_folder",
    "model_id",
]


def model_id() -> str:
    """Changes whenever embeddings or improved labels would. The model need not be installed."""
    return f"{model_folder().name}-{adapter_id()}-{head_id()}"


def encode_picture(picture: "Picture") -> Encoding:
    return load_vision().encode(picture)


def embed_picture(picture: "Picture") -> Embeddings:
    """What a library stores of a photo."""
    encoding = encode_picture(picture)
    return adapt(encoding.whole, encoding.regions)


def embed_phrase(text: str) -> Floats:
    """A read-only (768,) unit vector. Case and spacing make no difference. Thread-safe."""
    return load_text().embed(text)
