"""Time every command, API call and kind of app action, in a small library and in a large one.

A command's baseline is starting Python and importing numpy. A call's or an action's is its own
time in the small library.
"""

import argparse
import asyncio
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from textual.worker import WorkerCancelled

from benchmarks.large_library import generate
from sketchscape import Filters, Library, Sketch, parse_layout, parse_mix
from sketchscape.locations import sample_photos
from sketchscape.sketching.simulate import simulate_sketch
from sketchscape.sketching.sketch import blank_grid
from sketchscape_tui.app.application import SketchscapeApp
from sketchscape_tui.app.keymap import Keymap
from sketchscape_tui.render.look import Look

Timings = Iterator[tuple[str, float]]

LAKE = parse_layout("sky / mountain trees / water")
FINDS = 10_000
_KEYS = {
    "pour": "s [", "peak": "m K ^ space", "fill": "w J J J J F", "undo": "U", "results": "tab",
    "scroll": "pagedown", "preview": "space", "why": "w", "back": "escape", "filter": "p",
    "more like this": "m",
}  # fmt: skip


def milliseconds(job: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def run(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def commands(library: Library, work: Path) -> Timings:
    sketch, photo, real = work / "lake.sketch", library.newest(1)[0].path, sample_photos()
    sketch.write_text("s\nm\nw\n")
    (mills := work / "mills").mkdir(exist_ok=True)
    for path in real.glob("windmill-*"):
        shutil.copy(path, mills)
    repeatable: dict[str, list[str | Path]] = {
        "--help": ["--help"],
        "search FILE": ["search", sketch],
        "search --matcher exact": ["search", sketch, "--matcher", "exact"],
        "search --mix": ["search", "--mix", "water=40"],
        "search --folder": ["search", sketch, "--folder", photo.parents[1]],
        "search --like": ["search", "--like", real / "horse.jpg"],
        "label": ["label", real / "horse.jpg", "--out", work],
        "remember": ["remember", sketch, photo],
        "forget": ["forget", photo],
        "labels": ["labels"],
        "status": ["status"],
        "prune": ["prune"],
    }
    once: dict[str, list[str | Path]] = {
        "index, 7 photos": ["index", mills],
        "teach": ["teach", "mill", "--with", mills],
        "rename": ["rename", "mill", "windmill"],
        "unteach": ["unteach", "windmill"],
        "remove": ["remove", mills],
    }
    yield "python -c 'import numpy'", milliseconds(partial(run, "-c", "import numpy"))
    for name, arguments in (repeatable | once).items():
        job = partial(run, "-m", "sketchscape_tui", "--library", library.folder, *arguments)
        yield f"sketchscape {name}", milliseconds(job, 1 if name in once else 5)


def calls(library: Library) -> Timings:
    matches = library.search(LAKE, 100)
    photo, coloured = matches[0].photo, parse_layout("orange sky / blue water")

    def remember_and_search() -> None:
        library.remember(LAKE, photo)
        library.search(LAKE)

    jobs: dict[str, Callable[[], object]] = {
        "search": partial(library.search, LAKE),
        "search, with colours": partial(library.search, coloured),
        "search, exact": partial(library.search, LAKE, matcher="exact"),
        "search, a mix": partial(library.search, parse_mix("water=40,sand=20")),
        "search, portrait": partial(library.search, LAKE, filters=Filters(orientation="portrait")),
        "newest": library.newest,
        "fold 100": partial(library.fold, matches),
        "thumbnail": partial(library.thumbnail, photo),
        "like": partial(library.like, photo),
        "len": partial(len, library),
        "correct": partial(library.correct, photo, blank_grid()),
        "remember, then search": remember_and_search,
        "forget": partial(library.forget, photo),
    }
    for name, job in jobs.items():
        yield f"Library.{name}", milliseconds(job, 15)


def with_finds(library: Library) -> Timings:
    """As many finds as the library holds, up to FINDS, each a sketch of its own photo."""
    random, photos = np.random.default_rng(0), [match.photo for match in library.newest(FINDS // 4)]
    queries: list[Sketch] = [library.like(photo) for photo in photos[:30]]
    without = milliseconds(lambda: [library.search(query) for query in queries])
    label_maps = [library.label_map(photo) for photo in photos]
    for number in range(FINDS):
        sketch = simulate_sketch(label_maps[number % len(photos)], "memory", random)
        if not sketch.is_blank:
            library.remember(sketch, photos[number % len(photos)])
    among = milliseconds(lambda: [library.search(query) for query in queries])
    yield "30 searches without finds", without
    yield f"30 searches after {FINDS:,} finds", among


async def actions(library: Library) -> list[tuple[str, float]]:
    """From an action's last key until its workers have ended and the screen is drawn."""
    app, timings = SketchscapeApp(library, Look(256), Keymap()), []
    async with app.run_test(size=(120, 40)) as pilot:
        for name, keys in _KEYS.items():
            for key in keys.split():
                await pilot.pause(0.3)
                start = time.perf_counter()
                app.simulate_key(key)
                await pilot.pause(0)
                with suppress(WorkerCancelled):
                    await app.workers.wait_for_complete()
                await pilot.pause(0)
            timings.append((f"app: {name}", 1000 * (time.perf_counter() - start)))
    app.search.finder.close()
    return timings


def measure(photos: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        generate(work / "library", photos)
        with Library(work / "library") as library:
            timings = [*commands(library, work), *calls(library), *asyncio.run(actions(library))]
            return dict([*timings, *with_finds(library)])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.everything", description=__doc__)
    parser.add_argument("--photos", type=int, nargs=2, default=(100, 100_000))
    sizes = parser.parse_args().photos
    small, large = map(measure, sizes)
    python = large["python -c 'import numpy'"]
    print("| ms |", *(f"{size:,} photos |" for size in sizes), "Large, to its baseline |")
    print("|---|--:|--:|--:|")
    for name in small:
        baseline = python if name.startswith(("sketchscape", "python")) else small[name]
        print(f"| {name} | {small[name]:.1f} | {large[name]:.1f} | {large[name] / baseline:.1f}x |")


if __name__ == "__main__":
    main()
