"""How `library/` was written. It runs only under the release that made format 1 (a0fb3a4)."""

import shutil
from pathlib import Path

import numpy as np

from sketchscape import Library, format_sketch, parse_layout
from sketchscape.locations import sample_photos

ROOT = Path("/tmp/sketchscape-format-1")
FOLDERS = {
    "Pictures/2019": ["lake-sherburne", "horse", "camels", "sunset", "colosseum", "windmill-1"],
    "Pictures/2019/Private": ["giraffe"],
    "Pictures/exports": ["igloo"],
    "Unplugged": ["fog", "polar-bear"],
    "examples": ["windmill-2", "windmill-3", "windmill-4"],
}


def box(top, left, bottom, right):
    mask = np.zeros((64, 64), bool)
    mask[top:bottom, left:right] = True
    return mask


def write():
    for folder, names in FOLDERS.items():
        (ROOT / folder).mkdir(parents=True)
        for name in names:
            shutil.copy(sample_photos() / f"{name}.jpg", ROOT / folder)
    (ROOT / "Pictures/broken.jpg").write_bytes(b"not a photo")
    with Library(ROOT / "library") as library:
        library.index(ROOT / "Pictures", exclude=["exports"])
        library.index(ROOT / "Unplugged")
        library.remove_folder(ROOT / "Pictures/2019/Private")
        lake, horse, camels, windmill = (
            library.photo(ROOT / f"Pictures/2019/{name}.jpg")
            for name in ("lake-sherburne", "horse", "camels", "windmill-1")
        )
        library.teach("mill", ROOT / "examples")
        library.teach_strokes("mill", windmill, box(16, 24, 48, 40), box(0, 0, 8, 64))
        library.teach_strokes("pony", horse, box(20, 16, 44, 48), box(0, 0, 0, 0))
        last = parse_layout("blue sky / orange mill / grass", library.vocabulary)
        library.remember(parse_layout("sky / mountain / water"), lake)
        library.remember(last, windmill)
        library.remember(parse_layout("cloud / trees"), library.photo(ROOT / "Unplugged/fog.jpg"))
        snow = library.vocabulary.named("snow").code
        library.correct(camels, np.where(box(48, 0, 64, 64), snow, 255).astype(np.uint8))
        shutil.rmtree(ROOT / "Unplugged")
        library.index()
    (ROOT / "library/last.sketch").write_text(format_sketch(last))
    shutil.copytree(ROOT / "library", Path(__file__).with_name("library"))


if __name__ == "__main__":
    write()
