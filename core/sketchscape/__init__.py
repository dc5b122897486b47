"""Find a photo from a sketch of what is where in it. docs/api.md is the guide to these names."""

from sketchscape.errors import LibraryError, PictureError, QueryError, SketchscapeError
from sketchscape.indexing.reports import IndexReport, Problem, Progress, Status
from sketchscape.labelling.photo import label_photo
from sketchscape.library import Library
from sketchscape.results import Match, Photo
from sketchscape.sketching.filters import Filters
from sketchscape.sketching.labels import Label, Vocabulary
from sketchscape.sketching.layout import parse_layout
from sketchscape.sketching.mix import Mix, parse_mix
from sketchscape.sketching.sketch import Sketch
from sketchscape.sketching.text import format_sketch, parse_sketch, read_sketch

__all__ = [
    "Filters",
    "IndexReport",
    "Label",
    "Library",
    "LibraryError",
    "Match",
    "Mix",
    "Photo",
    "PictureError",
    "Problem",
    "Progress",
    "QueryError",
    "Sketch",
    "SketchscapeError",
    "Status",
    "Vocabulary",
    "format_sketch",
    "label_photo",
    "parse_layout",
    "parse_mix",
    "parse_sketch",
    "read_sketch",
]
