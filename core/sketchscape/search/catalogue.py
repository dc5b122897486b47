"""A library as a matcher sees it at one moment.

Arrays over the whole library are indexed by photo id, so they have gaps where photos were deleted.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sketchscape.grids import PATCHES, UNPAINTED, Bytes, Floats, Ints, Mask, one_hot, pool, stretch
from sketchscape.search.summaries import summarise_labels, summarise_photos
from sketchscape.search.tolerant.evidence import DOUBT_STEPS
from sketchscape.sketching.labels import LABELS, Label
from sketchscape.storage import photos
from sketchscape.storage.database import Database
from sketchscape.storage.derived import Segment

_TOTAL_WEIGHT = 1000
"""What a label's weights are scaled to: with rounding, the most that cannot overflow 16 bits."""


class Catalogue:
    """The summaries of all photos, and the way to the full maps of a few."""

    def __init__(
        self,
        database: Database,
        segments: Sequence[Segment],
        taught: Mapping[int, Sequence[Segment]],
        corrections: Mapping[int, Bytes],
    ) -> None:
        """Take the summaries of each taught code, and the (64, 64) labels painted over photos."""
        self.database = database
        self._taught = taught
        self._corrections = corrections
        # Of two summaries of one photo, the later counts.
        self._segments = [*segments, self._corrected_segment()] if corrections else segments
        every_segment = chain(self._segments, *taught.values())
        self.size = max((int(segment["id"][-1]) + 1 for segment in every_segment), default=0)
        self._columns: dict[str, NDArray[Any]] = {}

    def column(self, name: str) -> NDArray[Any]:
        """One number from each photo's summary."""
        if name not in self._columns:
            values = np.zeros(self.size, np.int64)
            for segment in self._segments:
                values[_places(segment)] = segment[name]
            self._columns[name] = values
        return self._columns[name]

    def scan(
        self, name: str, labels: Sequence[Label], measure: Callable[[Label, Any], NDArray[Any]]
    ) -> Floats:
        """Sum what `measure` makes of each label's (rows, photos) part of the named summary."""
        total = np.zeros(self.size, np.float32)
        if built_in := [label for label in labels if label.code not in self._taught]:
            for segment in self._segments:
                parts = (measure(label, segment[name][label.code]) for label in built_in)
                total[_places(segment)] = sum(parts)
        for label in labels:
            for segment in self._taught.get(label.code, ()):
                total[_places(segment)] += measure(label, segment[name])
        return total

    def weighted_sum(self, name: str, weights: Mapping[Label, Floats]) -> Floats:
        """Weigh the rows of a summary of doubts, reading only those whose weight is not zero."""
        terms = {}
        for label, weight in weights.items():
            unit = np.abs(weight).sum() / _TOTAL_WEIGHT or np.float32(1)
            whole = np.rint(weight / unit).astype(np.int16)
            terms[label] = np.flatnonzero(whole), whole[whole != 0], unit / np.float32(DOUBT_STEPS)

        def weigh(label: Label, doubts: Bytes) -> Floats:
            rows, factors, scale = terms[label]
            total: Floats = np.einsum("r,rp->p", factors, doubts[rows]) * scale
            return total

        return self.scan(name, list(weights), weigh)

    def probabilities(self, ids: Ints) -> Floats:
        """(photos, built-in labels, 256)."""
        with self.database.reading() as db:
            probabilities = photos.load_probabilities(db, ids)
        for index, painted in self._corrections_among(ids):
            probabilities[index] *= pool(painted == UNPAINTED, PATCHES)
            probabilities[index] += pool(one_hot(painted, len(LABELS)), PATCHES)
        return probabilities.reshape(len(ids), len(LABELS), PATCHES**2)

    def label_maps(self, ids: Ints) -> Bytes:
        """(photos, 64, 64) codes of built-in labels."""
        with self.database.reading() as db:
            label_maps = photos.load_label_maps(db, ids).copy()
        for index, painted in self._corrections_among(ids):
            np.copyto(label_maps[index], painted, where=painted != UNPAINTED)
        return label_maps

    def taught_probabilities(self, label: Label, ids: Ints) -> Floats:
        """(photos, 256)."""
        planes = np.zeros(len(ids), f"V{PATCHES**2}")
        for segment in self._taught[label.code]:
            places = np.searchsorted(segment["id"], ids).clip(max=len(segment["id"]) - 1)
            found = segment["id"][places] == ids
            planes[found] = segment["plane"][places[found]]
        return planes.view(np.uint8).reshape(-1, PATCHES**2) * np.float32(1 / 255)

    def cells(self, labels: Sequence[Label], ids: Ints) -> Iterator[Mask]:
        """For each label in turn, the (photos, 64, 64) cells that show it."""
        label_maps = self.label_maps(ids)
        for label in labels:
            if label.code in self._taught:
                shown = self.taught_probabilities(label, ids) > 0.5
                yield stretch(shown.reshape(-1, PATCHES, PATCHES))
            else:
                yield label.cells_in(label_maps)

    def _corrections_among(self, ids: Ints) -> Iterator[tuple[int, Bytes]]:
        for index in np.flatnonzero(np.isin(ids, self._corrected_ids)).tolist():
            yield index, self._corrections[ids[index]]

    @cached_property
    def _corrected_ids(self) -> Ints:
        return np.array(sorted(self._corrections), np.int64)

    def _corrected_segment(self) -> Segment:
        ids = self._corrected_ids
        with self.database.reading() as db:
            stored = summarise_photos(db, ids)
        corrected = summarise_labels(self.probabilities(ids), self.label_maps(ids))
        return {"id": ids, **stored, **corrected}


def _places(segment: Segment) -> slice | Ints:
    ids: Ints = segment["id"]
    return slice(ids[0], ids[-1] + 1) if ids[-1] - ids[0] + 1 == len(ids) else ids
