"""The tables and plots of a Markdown page whose prose is left as it is."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Tables = dict[str, str]
"""Markdown, by the name of its place on the page."""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Lay out a table. A float is a share, shown in per cent, and None is a gap.

    >>> print(table(["a", "b", "c"], [(0.1234, 7, None)]))
    | a | b | c |
    |---|---|---|
    | 12.3 | 7 | - |
    """
    first, *others = (f"| {' | '.join(map(_cell, row))} |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *others])


def fill(page: str, tables: Mapping[str, str]) -> str:
    """Replace what stands between each `<!-- NAME -->` and the next `<!-- end -->`."""
    for name, text in tables.items():
        place = re.search(f"<!-- {re.escape(name)} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if not place:
            raise ValueError(f"the page has no place for {name}")
        page = f"{page[: place.start(1)]}\n{text}\n\n{page[place.end(1) :]}"
    return page


@contextmanager
def plot(path: Path, *, x: str, y: str) -> Iterator[Axes]:
    """Yield labelled axes to draw on, and then save them."""
    figure = Figure(figsize=(7.5, 3.8), layout="constrained")
    axes = figure.add_subplot(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    yield axes
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{100 * value:.1f}" if isinstance(value, float) else str(value)
