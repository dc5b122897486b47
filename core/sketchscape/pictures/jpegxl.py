"""JPEG XL. Its decoder gives only pixels, so the size and colour space are read here."""

from contextlib import suppress
from io import BytesIO
from typing import BinaryIO

import numpy as np

from sketchscape.pictures.colour import SRGB, Space, shrink_samples, to_srgb
from sketchscape.pictures.containers import find_box
from sketchscape.pictures.decoding import Decoded, decode
from sketchscape.pictures.isolation import check_size

_CODESTREAM_MAGIC = b"\xff\x0a"
_CONTAINER_MAGIC = b"\0\0\0\x0cJXL \r\n\x87\n"
_HEADER_BYTES = 64
_MODES = ("L", "LA", "RGB", "RGBA")
_ASPECTS = (1, 1.2, 4 / 3, 1.5, 16 / 9, 1.25, 2)


def decode_jpegxl(file: BinaryIO, size: int) -> Decoded | None:
    """Return None for any other format."""
    header = file.read(_HEADER_BYTES)
    if header.startswith(_CONTAINER_MAGIC):
        whole = find_box(file, b"jxlc", limit=_HEADER_BYTES)
        header = whole or find_box(file, b"jxlp", limit=_HEADER_BYTES)[4:]
    if not header.startswith(_CODESTREAM_MAGIC):
        return None
    import imagecodecs

    fields = _Fields(header[2:])
    check_size(*_read_size(fields))
    is_repacked_jpeg = find_box(file, b"jbrd", limit=1)
    file.seek(0)
    content = file.read()
    if is_repacked_jpeg:  # Unpacking it is quicker, and brings back its profile.
        with suppress(imagecodecs.JpegxlError):
            return decode(BytesIO(imagecodecs.jpegxl_decode_jpeg(content, numthreads=1)), size)
    samples = np.atleast_3d(imagecodecs.jpegxl_decode(content, index=0, numthreads=1))
    bits, space = _read_format(fields)
    image = shrink_samples(samples, _MODES[min(samples.shape[2], 4) - 1], size, bits)
    return Decoded(to_srgb(image, None, space), (samples.shape[1], samples.shape[0]))


class _Fields:
    """The bit fields of a header, as ISO/IEC 18181-1 packs them."""

    def __init__(self, header: bytes) -> None:
        self._bits = int.from_bytes(header, "little")

    def take(self, count: int = 1) -> int:
        self._bits, value = divmod(self._bits, 1 << count)
        return value

    def choose(self, *codings: tuple[int, int]) -> int:
        """Two bits pick one of four codings, each an offset and a count of bits to add to it."""
        offset, count = codings[self.take(2)]
        return offset + self.take(count)

    def enum(self) -> int:
        return self.choose((0, 0), (1, 0), (2, 4), (18, 6))

    def depth(self) -> int:
        if not self.take():
            return self.choose((8, 0), (10, 0), (12, 0), (1, 6))
        bits = self.choose((32, 0), (16, 0), (24, 0), (1, 6))
        self.take(4)  # The exponent's share of a float.
        return bits


def _read_size(fields: _Fields) -> tuple[int, int]:
    is_small = fields.take()

    def side() -> int:
        if is_small:
            return 8 * (fields.take(5) + 1)
        return fields.choose((1, 9), (1, 13), (1, 18), (1, 30))

    height, aspect = side(), fields.take(3)
    return int(height * _ASPECTS[aspect - 1]) if aspect else side(), height


def _read_format(fields: _Fields) -> tuple[int, Space]:
    """The bits of a sample, or 0 if unknown, and the colour space. sRGB stands for the rare."""
    if fields.take():  # All is as by default.
        return 8, SRGB
    if fields.take():
        fields.take(3)  # The orientation, which the decoder applies.
        if fields.take(3):  # A second size, a preview or an animation.
            return 0, SRGB
    bits = fields.depth()
    fields.take()
    for _ in range(fields.choose((0, 0), (1, 0), (2, 4), (1, 12))):
        if fields.take():  # An extra channel of 8-bit alpha.
            continue
        kind, _, shift = fields.enum(), fields.depth(), fields.take(2)
        if kind or shift or fields.take(2):  # Not plain alpha, or it has a name.
            return bits, SRGB
        fields.take()
    fields.take()
    # The default, an ICC profile, no RGB, or a white other than D65.
    if fields.take() or fields.take() or fields.enum() or fields.enum() != 1:
        return bits, SRGB
    primaries = fields.enum()
    if primaries == 2 or fields.take():  # Its own primaries or gamma.
        return bits, SRGB
    return bits, Space(12 if primaries == 11 else primaries, fields.enum())
