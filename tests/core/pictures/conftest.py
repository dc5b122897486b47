import numpy as np
import pillow_heif
import pytest
from PIL import Image

from sketchscape.locations import sample_photos


@pytest.fixture(scope="session")
def scene():
    pillow_heif.register_heif_opener()
    with Image.open(sample_photos() / "lake-sherburne.jpg") as image:
        return Image.fromarray(np.asarray(image.convert("RGB").resize((480, 320))))


@pytest.fixture(scope="session")
def difference(scene):
    """The mean difference, of 255, between a picture and how it should look."""

    def measure(picture, expected=scene):
        wanted = expected.convert("RGB").resize((256, 256), Image.Resampling.BILINEAR)
        return np.abs(picture.pixels.astype(int) - np.asarray(wanted)).mean()

    return measure
