import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image
from psd_tools import PSDImage

from benchmarks.dng import write_dng
from sketchscape.pictures import open_picture
from sketchscape.pictures.isolation import isolated

BROKEN_EXIF = b"Exif\0\0II*\0\x08\0\0\0\xff\xff" + b"\xee" * 40
FIRST_USE = """
import sys, warnings
import numpy
from PIL import Image
Image.init()
def settings():
    return Image.MAX_IMAGE_PIXELS, list(warnings.filters), dict(Image.OPEN), dict(Image.EXTENSION)
before = settings()
from sketchscape.pictures import open_picture
for path in sys.argv[1:]:
    open_picture(path)
assert settings() == before
"""


def test_the_first_use_changes_no_setting(tmp_path, scene):
    for suffix in "jpg", "heic", "tif":
        scene.reduce(10).save(tmp_path / f"a.{suffix}")
    small = np.asarray(scene.reduce(10))
    tifffile.imwrite(tmp_path / "b.tif", small / 255, photometric="rgb", compression="lzw")
    (tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode(small, effort=1))
    PSDImage.frompil(scene).save(tmp_path / "a.psd")
    write_dng(tmp_path / "a.dng", scene, None)
    subprocess.run([sys.executable, "-c", FIRST_USE, *tmp_path.iterdir()], check=True)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "gif", "heic"])
def test_the_callers_limit_is_theirs_alone(tmp_path, scene, monkeypatch, suffix):
    path = tmp_path / f"a.{suffix}"
    scene.reduce(10).convert("RGB" if suffix == "jpg" else "RGBA").save(path)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert open_picture(path).width == 48
    with pytest.raises(Image.DecompressionBombError):
        Image.open(path)


def test_another_thread_keeps_its_limit_and_its_warnings(tmp_path, scene, monkeypatch):
    scene.save(path := tmp_path / "a.jpg", exif=BROKEN_EXIF)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100_000)
    with warnings.catch_warnings(record=True) as caught, ThreadPoolExecutor() as threads:
        warnings.simplefilter("always")
        assert all(threads.map(open_picture, [path] * 8))
        assert not caught
        with isolated():
            threads.submit(lambda: Image.open(path).close()).result()
    assert {warning.category for warning in caught} == {UserWarning, Image.DecompressionBombWarning}
    assert all("PIL" in warning.filename for warning in caught)
