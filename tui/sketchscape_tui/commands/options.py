"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchscape.labelling import MODELS
from sketchscape.locations import LIBRARY_VARIABLE
from sketchscape.search.matchers import MATCHERS

if TYPE_CHECKING:
    LabellerName = str
    MatcherName = str
else:  # Typer checks and completes the members of an enumeration.
    LabellerName = StrEnum("LabellerName", list(MODELS))
    MatcherName = StrEnum("MatcherName", list(MATCHERS))

LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library",
        metavar="DIR",
        help=f"The library's folder. Default: ${LIBRARY_VARIABLE}, or your data folder.",
        show_default=False,
    ),
]
LabellerOption = Annotated[
    LabellerName | None,
    typer.Option("--labeller", help="What labels the photos. A new library uses the network."),
]
MatcherOption = Annotated[
    MatcherName | None,
    typer.Option("--matcher", help="How a sketch is compared with photos. Default: tolerant."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for other programs.")]
