"""How fast camera photos are indexed, beside decoding alone and beside rclip.

Every rate is in photos a second, and is the median of runs that take turns with each other.
"""

import argparse
import json
import shlex
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path
from statistics import median

import pillow_heif
from PIL import Image

from benchmarks.dng import write_dng
from benchmarks.index_runs import Run, run_index
from sketchscape.indexing.pool import default_size

_ORIGINALS = 4
_QUICKLY = {"preset": "ultrafast"}
_WRITERS: dict[str, Callable[[Image.Image, Path], None]] = {
    "with-thumbnail.heic": lambda image, path: image.save(
        path, quality=50, thumbnails=[320], enc_params=_QUICKLY
    ),
    "bare.heic": lambda image, path: image.save(path, quality=50, enc_params=_QUICKLY),
    "lossless.png": lambda image, path: image.save(path, compress_level=1),
    "with-preview.dng": lambda image, path: write_dng(path, image, image.reduce(2)),
}


def decode_small(path: Path) -> None:
    with Image.open(path) as image:
        image.draft("RGB", (256, 256))
        image.load()


def decoding_rate(photos: list[Path], jobs: int) -> float:
    """Unlike indexing, this is not charged for its start-up."""
    with Pool(jobs) as pool:
        pool.map(decode_small, photos[: 2 * jobs], chunksize=1)
        start = time.perf_counter()
        pool.map(decode_small, photos, chunksize=2)
        return len(photos) / (time.perf_counter() - start)


def index_afresh(folder: Path, jobs: int) -> Run:
    with tempfile.TemporaryDirectory() as library:
        return run_index(Path(library), folder, "--jobs", str(jobs))


def rclip_rate(command: str, folder: Path) -> float:
    output = subprocess.run([*shlex.split(command), folder], capture_output=True, check=True)
    return float(output.stdout.split()[-1])


def other_format(name: str, photos: list[Path], count: int, jobs: int) -> dict[str, float]:
    """Encoding is slow, so a few photos are saved, and each copy gets an ending of its own."""
    pillow_heif.register_heif_opener()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}-{name}") for number in range(count)]
        for path, photo in zip(paths[:_ORIGINALS], photos, strict=False):
            _WRITERS[name](Image.open(photo).convert("RGB"), path)
        for number, path in enumerate(paths[_ORIGINALS:]):
            padding = struct.pack(">I4sI", 12, b"free", number)
            path.write_bytes(paths[number % _ORIGINALS].read_bytes() + padding)
        run = index_afresh(Path(folder), jobs)
    return {"rate": round(count / run.seconds, 1), "peak_mb": round(run.peak_mb)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="camera-sized JPEGs, and nothing else")
    parser.add_argument("--rclip", help="a command that indexes a folder and prints its rate")
    parser.add_argument("--jobs", type=int, default=default_size())
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--others", type=int, default=60, help="files of each other format, or 0")
    options = parser.parse_args()
    photos = sorted(options.folder.iterdir())

    decoding, runs, rclip = [], [], []
    for _ in range(options.repeats):
        decoding.append(decoding_rate(photos, options.jobs))
        runs.append(index_afresh(options.folder, options.jobs))
        if options.rclip:
            rclip.append(rclip_rate(options.rclip, options.folder))
    rate = len(photos) / median(run.seconds for run in runs)
    figures: dict[str, object] = {
        "photos": len(photos),
        "jobs": options.jobs,
        "rate": round(rate, 1),
        "peak_mb": round(max(run.peak_mb for run in runs)),
        "decoding_rate": round(median(decoding), 1),
        "share_of_decoding": round(rate / median(decoding), 2),
    }
    if rclip:
        figures |= {"rclip_rate": median(rclip), "times_rclip": round(rate / median(rclip), 1)}
    for name in _WRITERS if options.others else ():
        figures[name] = other_format(name, photos, options.others, options.jobs)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
