"""All that searches keep in memory, renewed whenever the library changes."""

import threading
from dataclasses import dataclass, field
from functools import partial

import xxhash

from sketchscape.search import filtering, summaries
from sketchscape.search.catalogue import Catalogue
from sketchscape.search.outlines import Outlines
from sketchscape.search.ranking import Candidates
from sketchscape.sketching.filters import Filters
from sketchscape.sketching.labels import Vocabulary
from sketchscape.storage.corrections import load_corrections
from sketchscape.storage.database import Database
from sketchscape.storage.derived import Builder, DerivedArrays, delete_others
from sketchscape.storage.finds import load_outlines
from sketchscape.teaching.heads import summarise_taught
from sketchscape.teaching.lessons import Brush, load_brushes, vocabulary_of


@dataclass
class Snapshot:
    revision: int
    vocabulary: Vocabulary
    catalogue: Catalogue
    finds: Outlines
    _filtered: dict[Filters, Candidates] = field(default_factory=dict)

    def candidates(self, filters: Filters) -> Candidates:
        """Only the last filters are kept, as they stay the same from stroke to stroke."""
        found = self._filtered.get(filters) or filtering.candidates(self.catalogue, filters)
        self._filtered = {filters: found}
        return found


class Snapshots:
    """Gives any thread a snapshot that is up to date."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._derived: dict[str, DerivedArrays] = {}
        self._latest: Snapshot | None = None

    def current(self) -> Snapshot:
        with self._lock:
            if self._latest is None or self._latest.revision != self._database.revision():
                self._latest = self._take(save=False)
            return self._latest

    def save(self) -> None:
        """Bring the derived files up to date, so that the next start has nothing to work out."""
        with self._lock:
            self._latest = self._take(save=True)
            delete_others(self._database, self._derived)

    def _take(self, *, save: bool) -> Snapshot:
        revision = self._database.revision()  # first, so that a change meanwhile is not missed
        with self._database.reading() as db:
            brushes, corrections = load_brushes(db), load_corrections(db)
        builders: dict[str, Builder] = {f"photos-{summaries.version()}": summaries.summarise_photos}
        for brush in brushes:
            builders[_name(brush)] = partial(summarise_taught, brush.head, brush.model)
        self._derived = {
            name: self._derived.get(name) or DerivedArrays(self._database, name, build)
            for name, build in builders.items()
        }
        built_in, *others = (arrays.refresh(save=save) for arrays in self._derived.values())
        taught = {
            brush.label.code: segments for brush, segments in zip(brushes, others, strict=True)
        }
        catalogue = Catalogue(self._database, built_in, taught, corrections)
        with self._database.reading() as db:
            finds = load_outlines(db, catalogue.size)
        return Snapshot(revision, vocabulary_of(brushes), catalogue, finds)


def _name(brush: Brush) -> str:
    digest = xxhash.xxh3_64_hexdigest(brush.head.pack() + brush.model.encode())
    return f"taught-{summaries.version()}-{brush.label.code}-{digest}"
