"""How indexing scales: its memory on ten times the files, and a refresh beside a bare walk."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from statistics import median

from PIL import Image

from benchmarks.index_runs import run_index
from sketchscape import Library
from sketchscape.labelling import DEFAULT_LABELLER, MODELS
from sketchscape.locations import sample_photos

_REPEATS = 7


def write_photos(root: Path, count: int, per_folder: int) -> None:
    """Small real photos, each with an ending of its own, so that every one must be labelled."""
    jpegs = []
    for path in sorted(sample_photos().glob("*.jpg")):
        Image.open(path).resize((96, 64)).save(jpeg := BytesIO(), "JPEG")
        jpegs.append(jpeg.getvalue())
    for number in range(count):
        folder = root / f"roll-{number // per_folder:04}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"IMG_{number:06}.jpg").write_bytes(jpegs[number % len(jpegs)] + b"%d" % number)


def bare_walk(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                bare_walk(entry.path)
            else:
                entry.stat()


def refresh(library: Path, count: int) -> None:
    with Library(library) as photos:
        assert photos.index().unchanged == count


def seconds_for(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def measure(work: Path, count: int, per_folder: int, labeller: str) -> dict[str, float]:
    photos, library = work / "photos", work / "library"
    write_photos(photos, count, per_folder)
    first = run_index(library, photos, "--labeller", labeller)
    walks, calls, commands = [], [], []
    for _ in range(_REPEATS):
        walks.append(seconds_for(lambda: bare_walk(str(photos))))
        calls.append(seconds_for(lambda: refresh(library, count)))
        commands.append(run_index(library))
    return {
        "index_seconds": first.seconds,
        "index_peak_mb": first.peak_mb,
        "index_parent_peak_mb": first.parent_peak_mb,
        "refresh_peak_mb": max(run.peak_mb for run in commands),
        "walk_seconds": median(walks),
        "refresh_call_seconds": median(calls),
        "refresh_command_seconds": median(run.seconds for run in commands),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--per-folder", type=int, default=200)
    parser.add_argument("--labeller", choices=MODELS, default=DEFAULT_LABELLER)
    options = parser.parse_args()
    results = []
    for count in (options.files // 10, options.files):
        with tempfile.TemporaryDirectory() as work:
            results.append(measure(Path(work), count, options.per_folder, options.labeller))
        print(json.dumps({"files": count} | {k: round(v, 3) for k, v in results[-1].items()}))
    small, large = results
    ratios = {
        "refresh_call_to_walk": large["refresh_call_seconds"] / large["walk_seconds"],
        "refresh_command_to_walk": large["refresh_command_seconds"] / large["walk_seconds"],
    } | {f"{key[:-3]}_growth": large[key] / small[key] for key in large if key.endswith("_mb")}
    print(json.dumps({key: round(ratio, 2) for key, ratio in ratios.items()}))


if __name__ == "__main__":
    main()
