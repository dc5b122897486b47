"""Writing a camera RAW file, since real ones are too large to keep with the project."""

import struct
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import IFDRational, ImageFileDirectory_v2
from PIL.TiffTags import BYTE, LONG, SHORT, SIGNED_RATIONAL

_XYZ_TO_SRGB = (32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570)
_UNCOMPRESSED, _JPEG = 1, 7
_YCBCR, _MOSAIC = 6, 32803
_CFA_PATTERN = 33422
_TYPES: dict[int, int] = {
    Tag.CFARepeatPatternDim: SHORT,
    Tag.DNGVersion: BYTE,
    Tag.SubIFDs: LONG,
    Tag.ColorMatrix1: SIGNED_RATIONAL,
    _CFA_PATTERN: BYTE,
}
_CAMERA: dict[int, object] = {
    Tag.Make: "Sketchscape",
    Tag.Model: "Ideal",
    Tag.DNGVersion: bytes([1, 4, 0, 0]),
    Tag.ColorMatrix1: tuple(IFDRational(value, 10000) for value in _XYZ_TO_SRGB),
    Tag.AsShotNeutral: (IFDRational(1),) * 3,
}
_RGGB: dict[int, object] = {Tag.CFARepeatPatternDim: (2, 2), _CFA_PATTERN: bytes([0, 1, 1, 2])}


def write_dng(
    path: Path,
    scene: Image.Image,
    preview: Image.Image | None,
    orientation: int = 1,
    taken: str | None = "2019:08:04 17:30:00",
) -> None:
    """Write the mosaic that an ideal sRGB sensor would see, behind a JPEG preview if given."""
    rgb = np.asarray(scene)
    mosaic = rgb[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = rgb[::2, ::2, 0], rgb[1::2, 1::2, 2]
    linear = (np.linspace(0, 1, 256) ** 2.2 * 65535).astype("<u2")[mosaic]
    camera = _CAMERA | {Tag.Orientation: orientation}
    if taken:
        camera[Tag.DateTime] = taken
    raw = _RGGB | _layout(scene, (16,), _UNCOMPRESSED, _MOSAIC)
    file = bytearray(8)
    first = _append(file, raw if preview else raw | camera, linear.tobytes())
    if preview:
        preview.save(jpeg := BytesIO(), "JPEG", quality=90)
        tags = camera | _layout(preview, (8, 8, 8), _JPEG, _YCBCR)
        first = _append(file, tags | {Tag.NewSubfileType: 1, Tag.SubIFDs: first}, jpeg.getvalue())
    struct.pack_into("<4sI", file, 0, b"II*\0", first)
    path.write_bytes(file)


def _layout(
    image: Image.Image, bits: tuple[int, ...], compression: int, photometric: int
) -> dict[int, object]:
    return {
        Tag.NewSubfileType: 0,
        Tag.ImageWidth: image.width,
        Tag.ImageLength: image.height,
        Tag.RowsPerStrip: image.height,
        Tag.BitsPerSample: bits,
        Tag.SamplesPerPixel: len(bits),
        Tag.Compression: compression,
        Tag.PhotometricInterpretation: photometric,
    }


def _append(file: bytearray, tags: dict[int, object], strip: bytes) -> int:
    """Add a TIFF directory and its one strip, and give the directory's offset."""
    directory = ImageFileDirectory_v2()
    directory.tagtype.update(_TYPES)
    # Pillow counts a strip's offset from the end of its directory.
    directory.update(tags | {Tag.StripOffsets: 0, Tag.StripByteCounts: len(strip)})
    offset = len(file)
    file += directory.tobytes(offset) + strip
    return offset
