"""How often a photo's caption picks its own picture among 100, as the app draws them at 80x24.

    python -m benchmarks.recognition EVERYDAY [--chafa PROGRAM] [--sets 1]

EVERYDAY holds photos/NAME.jpg and sketches/caption/NAME.sketch. The judge is the words model,
which must be installed, so the figures are model-judged. Shades need the DejaVu Sans Mono font.
"""

import argparse
import asyncio
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from textual import events

from benchmarks.painting import paint
from sketchscape import Library
from sketchscape.labelling import words
from sketchscape.pictures import Picture, open_picture
from sketchscape.sketching.text import read_query
from sketchscape_tui.app.application import SketchscapeApp
from sketchscape_tui.app.keys.keymap import Keymap
from sketchscape_tui.app.widgets.photos import PhotoWidget, Slot
from sketchscape_tui.terminal.capabilities import TerminalCapabilities
from sketchscape_tui.terminal.settings import Pictures

_PHOTOS = 100
_TERMINALS = {
    "256 colours": (TerminalCapabilities(256), ["--colors", "240"]),
    "truecolor": (TerminalCapabilities(), ["--colors", "full"]),
    "truecolor and octants": (
        TerminalCapabilities(glyphs=Pictures.OCTANTS),
        ["--colors", "full", "--symbols", "block+border+space+sextant+octant-wide"],
    ),
}
"""Each with the options that tell chafa the same."""

Shots = dict[str, tuple[Image.Image, tuple[int, int]]]
"""By the photo's name: its picture on the screen, and that picture's (columns, rows)."""


async def photograph_app(library: Library, terminal: TerminalCapabilities) -> dict[str, Shots]:
    """Step through all the photos, as the selected photo and as tiles beside the canvas."""
    app = SketchscapeApp(library, terminal, Keymap())
    shots: dict[str, Shots] = {"selected photo": {}, "tile while painting": {}}

    def shoot(view: str, widget: PhotoWidget, slot: Slot) -> None:
        region = slot.region.translate(widget.region.offset)
        strips = app.screen._compositor.render_strips()[region.y : region.bottom]
        text = "\n".join(strip.crop(region.x, region.right).render(app.console) for strip in strips)
        shots[view][slot.source.photo.path.stem] = paint(text, *region.size), region.size

    async with app.run_test(size=(80, 24)) as pilot:

        async def press(key: str) -> None:
            app.post_message(events.Key(key, None))
            await pilot.pause(0.05)
            while not app.input.is_idle or any(w.group != "input" for w in app.workers):
                await pilot.pause(0.02)

        grid = app.search.results
        await press("tab")
        for _ in range(_PHOTOS):
            entry = grid.result_list.selected
            if entry and len(entry.burst) > 1 and not entry.is_open:
                await press("b")
            shoot("selected photo", grid.large, *grid.large.slots)
            if entry and entry.match.path.stem not in shots["tile while painting"]:
                await press("tab")
                for slot in grid.slots:
                    shoot("tile while painting", grid, slot)
                await press("tab")
            await press("right")
    return shots


def chafa(program: str, path: Path, size: tuple[int, int], options: list[str]) -> Image.Image:
    command = [program, "--format", "symbols", "--polite", "on", "--stretch", *options]
    command += ["--size", f"{size[0]}x{size[1]}", str(path)]
    run = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    return paint(run.stdout, *size)


def hits(images: dict[str, Image.Image], captions: dict[str, str]) -> int:
    """How many captions are nearer to their own image than to any other."""
    seen = np.array(
        [words.encode_picture(Picture(images[n], *images[n].size)).whole for n in captions]
    )
    seen /= np.linalg.norm(seen, axis=1, keepdims=True)
    said = np.array([words.embed_phrase(caption) for caption in captions.values()])
    return int(((said @ seen.T).argmax(axis=1) == np.arange(len(captions))).sum())


def judge(paths: list[Path], program: str | None) -> dict[str, int]:
    sketches = paths[0].parents[1] / "sketches" / "caption"
    captions = {path.stem: read_query(sketches / f"{path.stem}.sketch").about for path in paths}
    counts = {"the originals": hits({p.stem: open_picture(p).image for p in paths}, captions)}
    with tempfile.TemporaryDirectory() as name, Library(Path(name) / "library") as library:
        (folder := Path(name) / "photos").mkdir()
        for path in paths:
            shutil.copy(path, folder)
        library.index(folder, jobs=1)
        for kind, (terminal, options) in _TERMINALS.items():
            for view, shots in asyncio.run(photograph_app(library, terminal)).items():
                counts[f"{kind}, {view}"] = hits({n: shots[n][0] for n in captions}, captions)
                if program:
                    drawn = {p.stem: chafa(program, p, shots[p.stem][1], options) for p in paths}
                    counts[f"{kind}, {view}, by chafa"] = hits(drawn, captions)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.recognition", description=__doc__)
    parser.add_argument("everyday", type=Path)
    parser.add_argument("--chafa", default=shutil.which("chafa"), help="to draw the same sizes")
    parser.add_argument("--sets", type=int, default=1, help="how many sets of 100 to average")
    options = parser.parse_args()
    paths = sorted((options.everyday / "photos").glob("*.jpg"))
    counts = defaultdict(list)
    for start in range(0, options.sets * _PHOTOS, _PHOTOS):
        for name, count in judge(paths[start : start + _PHOTOS], options.chafa).items():
            counts[name].append(count)
    for name, each in counts.items():
        print(f"{name}: {100 * np.mean(each) / _PHOTOS:.0f}%  {each}")


if __name__ == "__main__":
    main()
