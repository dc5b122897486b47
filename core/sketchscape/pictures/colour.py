"""From any of Pillow's modes and colour spaces to small sRGB images."""

from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms

from sketchscape.grids import Floats

_BAND_PIXELS = 4_000_000
_GAMMA = 2.2
_PERCEPTUAL_QUANTISER = 16


class Space(NamedTuple):
    """A colour space that a file names without embedding a profile, by its ITU-T H.273 codes."""

    primaries: int
    transfer: int


ADOBE_RGB = Space(-1, 4)  # Its primaries have no code.
_TO_LINEAR_SRGB = {
    ADOBE_RGB.primaries: ((1.3984, -0.3984, 0.0), (0.0, 1.0, 0.0), (0.0, -0.0429, 1.0429)),
    # BT.2020 and Display P3
    9: ((1.6605, -0.5876, -0.0729), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1188)),
    12: ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0982)),
}


def shrink(image: Image.Image, size: int) -> Image.Image:
    """Reduce by a whole factor, to no less than `size` a side, in mode L, F, RGB or CMYK."""
    factor = max(1, min(image.size) // size)
    if image.mode in ("L", "RGB", "CMYK") and not image.has_transparency_data:
        return image.reduce(factor)
    # Converting a band at a time spares a huge photo its second and third full-size copies.
    step = factor * max(1, _BAND_PIXELS // (image.width * factor))
    bands = [
        _flatten(image.crop((0, top, image.width, min(top + step, image.height)))).reduce(factor)
        for top in range(0, image.height, step)
    ]
    small = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands)))
    for number, band in enumerate(bands):
        small.paste(band, (0, number * step // factor))
    return small


def _flatten(image: Image.Image) -> Image.Image:
    """Lay what is transparent on white, and look up a palette."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):
        return image.convert("F")
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        return image.convert(mode)
    image = image.convert(f"{mode}A")
    paper = Image.new(mode, image.size, "white")
    paper.paste(image, mask=image)
    return paper


def to_srgb(image: Image.Image, profile: object, space: Space) -> Image.Image:
    """Convert what `shrink` gave, by the original's ICC profile or else by its named space."""
    if image.mode == "F":
        image = _grey(image)
    if profile and isinstance(profile, bytes):
        transform = _transform(profile, image.mode)
        image = transform.apply(image) if transform else image
    elif image.mode == "RGB" and space.primaries in _TO_LINEAR_SRGB:
        matrix = np.array(_TO_LINEAR_SRGB[space.primaries], np.float32)
        linear = _light(space.transfer)[np.asarray(image)] @ matrix.T
        image = Image.fromarray((linear.clip(0, 1) ** (1 / _GAMMA) * 255).round().astype(np.uint8))
    image = image.convert("RGB")
    image.info = {}  # A profile or an orientation left here would be applied again by a viewer.
    return image


def _light(transfer: int) -> Floats:
    """The linear light of each of the 256 levels, where 1 is paper white."""
    levels = np.linspace(0, 1, 256, dtype=np.float32)
    if transfer != _PERCEPTUAL_QUANTISER:
        return (levels**_GAMMA).astype(np.float32)
    # SMPTE ST 2084, for HDR. Its full scale is 10,000 cd/m2, and paper white is 203.
    root = levels ** (1 / 78.84375)
    light = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    return np.asarray(light * 10_000 / 203, np.float32)


def _grey(image: Image.Image) -> Image.Image:
    """Scale a 32-bit image, whose file does not say which value is white."""
    values = np.nan_to_num(np.asarray(image))
    white = next((white for white in (1, 255, 65535) if values.max() <= 2 * white), 2**31)
    return Image.fromarray((values * (255 / white)).clip(0, 255).astype(np.uint8))


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is sRGB already, is broken, or is for another mode."""
    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB IEC61966"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
