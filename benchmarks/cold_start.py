"""Time the first search after opening a library whose files are not in the system's cache.

It uses only the public API, so it can time another checkout of Sketchscape as the baseline. Each
checkout searches a library that its own `benchmarks.large_library` wrote. It needs Linux.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LAYOUTS = (
    "sky / mountain / water",
    "sky cloud / trees building / grass",
    "blue sky / snow rock",
    "cloud / water / sand",
    "trees / grass",
)
_HERE = Path(__file__).resolve().parents[1]


def evict(library: Path) -> None:
    """Drop a library's files from the cache."""
    if sys.platform != "linux":
        raise SystemExit("only Linux lets a user drop a file from the cache")
    for path in filter(Path.is_file, library.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file.fileno())  # Only pages that have been written out can be dropped.
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def first_search(library: Path, layout: str) -> float:
    """Milliseconds from opening the library to its first results."""
    from sketchscape import Library, parse_layout

    sketch = parse_layout(layout)
    evict(library)
    start = time.perf_counter()
    with Library(library) as opened:
        opened.search(sketch)
        return 1000 * (time.perf_counter() - start)


def run_in(checkout: Path, *arguments: str | Path) -> str:
    """Run Python on a checkout's code, and give what it prints."""
    path = os.pathsep.join(map(str, (checkout / "core", checkout)))
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": path},
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout


def measure(libraries: dict[Path, Path], rounds: int) -> list[float]:
    """The median for each checkout and its library. They take turns, each time in a new process."""
    times = [
        [
            float(run_in(code, __file__, "--once", library, layout))
            for code, library in libraries.items()
        ]
        for layout in LAYOUTS * rounds
    ]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.cold_start", description=__doc__)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--baseline", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--lean", action="store_true", help="leave out thumbnails and features")
    parser.add_argument("--work", type=Path, help="keeps the libraries for the next run")
    parser.add_argument("--once", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        print(first_search(Path(options.once[0]), options.once[1]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        libraries = {_HERE: work / f"library-{options.photos}"}
        if options.baseline:
            libraries[options.baseline.resolve()] = work / f"baseline-{options.photos}"
        for code, library in libraries.items():
            if not library.exists():
                size = ["--photos", str(options.photos), *(["--lean"] if options.lean else [])]
                run_in(code, "-m", "benchmarks.large_library", library, *size)
        own, *baseline = measure(libraries, options.rounds)
    figures = {"first_search_ms": own}
    if baseline:
        figures |= {"baseline_ms": baseline[0], "speed_ratio": baseline[0] / own}
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
