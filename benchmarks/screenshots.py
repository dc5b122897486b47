"""Record the README's pictures: the installed command, searching the sample photos.

    python -m benchmarks.screenshots docs/images

It needs the DejaVu Sans Mono font.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

from benchmarks.terminal_session import Session
from sketchscape.locations import sample_photos

_WIDTH, _HEIGHT = 9, 18
"""Of a character, in pixels."""
_QUARTERS = {"▘": "0", "▝": "1", "▖": "2", "▗": "3", "▀": "01", "▄": "23"}
_QUARTERS |= {"▌": "02", "▐": "13", "▞": "12"}

_PAINTING = [
    ("", 1.6),
    ("sJJ[", 0.9),
    ("nKKKKH+^", 0.8),
    (" mjjj+^", 0.8),
    (" tJjjHHH+++^", 0.8),
    (" wLLLLL---J]", 1.5),
]
_LOOKING = [("\t", 1.0), (" ", 1.5), ("w", 2.5), (" /orange sky / building", 2.5)]
"""The keys of each frame, and the seconds for which it shows."""


def photograph(screen: pyte.Screen) -> Image.Image:
    image = Image.new("RGB", (screen.columns * _WIDTH, screen.lines * _HEIGHT))
    for y, x in product(range(screen.lines), range(screen.columns)):
        cell, box = (
            screen.buffer[y][x],
            (x * _WIDTH, y * _HEIGHT, (x + 1) * _WIDTH, (y + 1) * _HEIGHT),
        )
        ink, paper = ("#121212" if c == "default" else f"#{c}" for c in (cell.fg, cell.bg))
        image.paste(paper, box)
        image.paste(ink, box, _shape(cell.data, cell.bold))
    return image


@cache
def _shape(glyph: str, is_bold: bool) -> Image.Image:
    """A character's mask. Blocks are exact rectangles, as good terminals make them."""
    if glyph in _QUARTERS:
        quarters = bytes(255 * (quarter in _QUARTERS[glyph]) for quarter in "0123")
        return Image.frombytes("L", (2, 2), quarters).resize(
            (_WIDTH, _HEIGHT), Image.Resampling.NEAREST
        )
    mask = Image.new("L", (_WIDTH, _HEIGHT))
    font = ImageFont.truetype(f"DejaVuSansMono{'-Bold' * is_bold}.ttf", 15)
    ImageDraw.Draw(mask).text((0, 0), glyph, 255, font)
    return mask


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.screenshots", description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    script, frames = _PAINTING + _LOOKING, []
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"}
        env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        command = str(Path(sys.executable).with_name("sketchscape"))
        pictures = shutil.copytree(sample_photos(), Path(home) / "Pictures")
        subprocess.run([command, "index", pictures], env=env, check=True)
        with Session([command], env) as session:
            session.wait_for("Newest")
            for keys, _ in script:
                session.send(keys)
                session.listen(1.5, until_quiet=True)
                list(session.replay())
                frames.append(photograph(session.screen))
    out.mkdir(parents=True, exist_ok=True)
    frames[len(_PAINTING) - 1].save(out / "screenshot.png", optimize=True)
    first, *rest = (frame.quantize(method=Image.Quantize.FASTOCTREE) for frame in frames)
    durations = [1000 * seconds for _, seconds in script]
    first.save(out / "search.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
