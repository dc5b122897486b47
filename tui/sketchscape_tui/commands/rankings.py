"""Printing rankings for a person, a pipe or a program."""

import json
import os
import sys
from collections.abc import Sequence

from sketchscape import Library, Match
from sketchscape_tui.render.text import printable, short_path

Results = Sequence[tuple[str, list[Match]]]
"""Each query's name and its ranking."""


def print_json(results: Results) -> None:
    for name, matches in results:
        print(json.dumps({"query": name, "results": [_as_json(match) for match in matches]}))


def print_rankings(results: Results, library: Library, *, null: bool) -> None:
    if not sys.stdout.isatty():
        _print_paths(results, b"\0" if null else b"\n")
    else:
        _print_thumbnails(results, library)


def _as_json(match: Match) -> dict[str, object]:
    flags = {"remembered": match.remembered, "offline": match.photo.offline}
    return {"path": str(match.path), "score": match.score} | {
        flag: True for flag in flags if flags[flag]
    }


def _print_paths(results: Results, end: bytes) -> None:
    """As bytes, so that any file name comes back exactly."""
    for _, matches in results:
        sys.stdout.buffer.writelines(os.fsencode(match.path) + end for match in matches)
    sys.stdout.buffer.flush()


def _print_thumbnails(results: Results, library: Library) -> None:
    from rich.console import Console
    from rich.text import Text

    from sketchscape_tui.render.tiles import Caption, TileGrid

    console = Console()
    for name, matches in results:
        if len(results) > 1:
            console.rule(Text(printable(name)))
        ranked = list(enumerate(matches, start=1))
        console.print(
            TileGrid(
                [
                    (
                        library.thumbnail(match.photo),
                        Caption(rank, match.path.name, match.score, "★" * match.remembered),
                    )
                    for rank, match in ranked
                ]
            )
        )
        console.line()
        for rank, match in ranked:
            note = "  (offline)" if match.photo.offline else ""
            console.print(Text(f"{rank:>3}  {short_path(match.path)}{note}"), soft_wrap=True)
