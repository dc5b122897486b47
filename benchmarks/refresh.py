"""How indexing scales: its memory on ten times the files, and a refresh beside a bare walk.

The refresh is timed again once every photo has a sidecar.
"""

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

from benchmarks.index_runs import add_sidecar, run_index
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


def time_refreshes(work: Path, count: int, baseline: Path | None) -> dict[str, float]:
    """The runs take turns. The first of each, which reads any new sidecars, is not counted."""
    walks, calls, commands, others = [], [], [], []
    for _ in range(1 + _REPEATS):
        commands.append(run_index(work / "library"))
        walks.append(seconds_for(lambda: bare_walk(str(work / "photos"))))
        calls.append(seconds_for(lambda: refresh(work / "library", count)))
        if baseline:
            others.append(run_index(work / "baseline", checkout=baseline))
    command = median(run.seconds for run in commands[1:])
    figures = {
        "first_seconds": commands[0].seconds,
        "peak_mb": max(run.peak_mb for run in commands[1:]),
        "walk_seconds": median(walks[1:]),
        "call_seconds": median(calls[1:]),
        "command_seconds": command,
        "call_to_walk": median(calls[1:]) / median(walks[1:]),
        "command_to_walk": command / median(walks[1:]),
    }
    if baseline:
        figures["command_to_baseline"] = command / median(run.seconds for run in others[1:])
    return figures


def measure(work: Path, count: int, options: argparse.Namespace) -> dict[str, float]:
    photos = work / "photos"
    write_photos(photos, count, options.per_folder)
    arguments = photos, "--labeller", options.labeller
    first = run_index(work / "library", *arguments)
    figures = {
        "index_seconds": first.seconds,
        "index_peak_mb": first.peak_mb,
        "index_parent_peak_mb": first.parent_peak_mb,
    }
    if options.baseline:
        other = run_index(work / "baseline", *arguments, checkout=options.baseline)
        figures["index_to_baseline"] = first.seconds / other.seconds
    for case in "refresh", "with_sidecars":
        for photo in photos.glob("*/*.jpg") if case == "with_sidecars" else ():
            add_sidecar(photo)
        timings = time_refreshes(work, count, options.baseline)
        figures |= {f"{case}_{name}": value for name, value in timings.items()}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--per-folder", type=int, default=200)
    parser.add_argument("--labeller", choices=MODELS, default=DEFAULT_LABELLER)
    parser.add_argument("--baseline", type=Path, help="a checkout of an earlier release")
    options = parser.parse_args()
    results = []
    for count in (options.files // 10, options.files):
        with tempfile.TemporaryDirectory() as work:
            results.append(measure(Path(work), count, options))
        print(json.dumps({"files": count} | {k: round(v, 3) for k, v in results[-1].items()}))
    small, large = results
    growth = {
        f"{key[:-3]}_growth": large[key] / small[key]
        for key in large
        if "peak" in key and small[key]
    }
    print(json.dumps({key: round(ratio, 2) for key, ratio in growth.items()}))


if __name__ == "__main__":
    main()
