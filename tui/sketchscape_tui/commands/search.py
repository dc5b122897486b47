"""`sketchscape search`: rank the library for sketch files, words, a photo or a mix."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sketchscape import (
    Filters,
    Library,
    LibraryError,
    Mix,
    QueryError,
    Sketch,
    parse_layout,
    parse_mix,
    read_sketch,
)
from sketchscape.errors import located
from sketchscape.indexing.walking import SUFFIXES
from sketchscape.sketching.filters import parse_period
from sketchscape_tui.commands import rankings
from sketchscape_tui.commands.messages import say
from sketchscape_tui.commands.options import JsonOption, LibraryOption, MatcherOption


def search(
    sketches: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE.sketch]...", help="Each gets a ranking.")
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS", help="Rows split by /, as in 'sky / mountain trees / water'."
        ),
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="PHOTO", help="A photo to find more like.")
    ] = None,
    mix: Annotated[
        str | None, typer.Option(metavar="SHARES", help="Percentages, as in 'water=40,sand=20'.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many photos to list.")] = 20,
    matcher: MatcherOption = None,
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only photos in or below it.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Taken from 2019, 2019-06 or 2019-06-21 on.")
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Taken up to the end of that year, month or day."),
    ] = None,
    portrait: Annotated[
        bool | None,
        typer.Option(
            "--portrait/--landscape", help="Only photos of that shape.", show_default=False
        ),
    ] = None,
    as_json: JsonOption = False,
    null: Annotated[
        bool, typer.Option("-0", "--null", help="End each path with NUL, for xargs -0.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Rank your photos: thumbnails on a terminal, paths in a pipe."""
    if sum(query is not None for query in (sketches or None, layout, like, mix)) != 1:
        raise typer.BadParameter("give sketch files, or one of --layout, --like and --mix")
    if as_json and null:
        raise typer.BadParameter("choose either --json or -0")
    if mix is not None and matcher not in (None, "proportions"):
        raise typer.BadParameter("a mix has no places, so only the proportions matcher takes it")
    try:
        filters = Filters(
            folder,
            None if since is None else parse_period(since)[0],
            None if until is None else parse_period(until)[1],
            None if portrait is None else "portrait" if portrait else "landscape",
        )
    except QueryError as error:
        raise typer.BadParameter(str(error)) from None
    with Library(library) as photos:
        queries = _read_queries(photos, sketches or [], layout, like, mix)
        if photos.is_empty:
            raise LibraryError(f"{photos.folder}: no photos yet; run 'sketchscape index FOLDER'")
        if folder is not None and not photos.has_folder(folder):
            raise LibraryError(f"{folder}: no such folder in the library")
        # All are ranked before any is printed, so that a failure leaves no half of an answer.
        results = []
        for name, query in queries:
            with located(name):
                results.append((name, photos.search(query, top, matcher, filters)))
        if not any(matches for _, matches in results):
            say("No photo in the library passes the filters.")
        if as_json:
            rankings.print_json(results)
        else:
            rankings.print_rankings(results, photos, null=null)


def _read_queries(
    photos: Library, sketches: list[str], layout: str | None, like: str | None, mix: str | None
) -> list[tuple[str, Sketch | Mix]]:
    """Each query with its name, which is what the user typed."""
    vocabulary = photos.vocabulary
    if layout is not None:
        return [(layout, parse_layout(layout, vocabulary))]
    if like is not None:
        return [(like, photos.like(like))]
    if mix is not None:
        return [(mix, parse_mix(mix, vocabulary))]
    for name in sketches:
        if os.fsencode(name).lower().endswith(SUFFIXES):
            raise QueryError(f"{name}: a photo, not a sketch; put --like before it")
    return [(name, read_sketch(name, vocabulary)) for name in sketches]
