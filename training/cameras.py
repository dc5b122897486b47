"""The ways in which two cameras, or two edits, differ over one scene."""

import io
import random

import numpy as np
from PIL import Image, ImageEnhance


def rephotograph(image: Image.Image, chance: random.Random, soft: bool) -> Image.Image:
    """Vary exposure, colour, sharpness and compression. A `soft` image is blurred no further."""
    if chance.random() < 0.8:
        image = image.point(_tone_curves(chance))
    if chance.random() < 0.5:
        saturation = 0 if chance.random() < 0.07 else chance.uniform(0.6, 1.4)
        image = ImageEnhance.Color(image).enhance(saturation)
    if not soft and chance.random() < 0.15:
        side = chance.randint(110, 200)
        image = _compress(image.resize((side, side)), chance).resize(image.size)
    elif chance.random() < (0.6 if soft else 0.3):
        sharpness = chance.uniform(2, 7) if soft else chance.uniform(0, 2.5)
        image = ImageEnhance.Sharpness(image).enhance(sharpness)
    return _compress(image, chance) if chance.random() < 0.15 else image


def _tone_curves(chance: random.Random) -> list[int]:
    """A look-up table for red, green and blue in turn."""
    exposure = chance.uniform(0.4, 0.8) if chance.random() < 0.08 else chance.uniform(0.85, 1.15)
    gamma = chance.lognormvariate(0, 0.18)
    haze = chance.uniform(0, 0.25) if chance.random() < 0.12 else 0
    warmth, tint = chance.gauss(0, 0.04), chance.gauss(0, 0.015)
    gains = exposure * np.array([[1 + warmth], [1 + tint], [1 - warmth]])
    curves = haze + (1 - haze) * gains * np.linspace(0, 1, 256) ** gamma
    table: list[int] = (255 * curves.clip(0, 1)).round().astype(int).ravel().tolist()
    return table


def _compress(image: Image.Image, chance: random.Random) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=chance.randint(50, 95))
    return Image.open(file)
