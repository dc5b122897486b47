"""One search, from a query to the files that match it."""

import numpy as np

from sketchscape.errors import QueryError
from sketchscape.labelling import Model
from sketchscape.results import Match
from sketchscape.search import finds as recall
from sketchscape.search import matchers as matching
from sketchscape.search.ranking import Ranking
from sketchscape.search.snapshot import Snapshot
from sketchscape.sketching.brushes import Word
from sketchscape.sketching.filters import Filters
from sketchscape.sketching.labels import FIRST_TAUGHT_CODE
from sketchscape.sketching.mix import Mix
from sketchscape.sketching.query import Query
from sketchscape.sketching.sketch import Sketch
from sketchscape.storage import listing


def search(
    snapshot: Snapshot,
    model: Model,
    asked: Query,
    top: int,
    matcher: str | None,
) -> list[Match]:
    _check_top(top)
    filters = asked.filters
    if asked.is_blank:
        return newest(snapshot, top, filters)
    vocabulary = snapshot.vocabulary
    sketch = asked.sketch.repainted(
        lambda brush: vocabulary.brush(brush.name) if isinstance(brush, Word) else brush,
        asked.sketch.legend,
    )
    if asked.about or asked.without or asked.like or asked.unlike:
        raise QueryError("only a sketch or a mix can be ranked")
    query = (asked.mix or sketch).in_vocabulary(vocabulary)
    if isinstance(query, Mix):
        essential = list(query.shares)
    else:
        query.check_painted()
        essential = [label for label in query.label_regions() if label.code >= FIRST_TAUGHT_CODE]
    for label in essential:
        if not model.knows(label):
            raise QueryError(f"this library's {model.name} labeller has no label {label.name!r}")
    candidates = snapshot.candidates(filters)
    remembered: set[int] = set()
    if isinstance(query, Sketch) and matcher in (None, "tolerant") and len(snapshot.finds.photos):
        ranking, remembered = recall.rank(query, candidates, top, snapshot.finds)
    else:
        ranking = matching.rank(query, candidates, top, matcher)
    return _matches(snapshot, ranking, filters, remembered)[:top]


def newest(snapshot: Snapshot, top: int, filters: Filters) -> list[Match]:
    _check_top(top)
    ids = snapshot.candidates(filters).best(snapshot.catalogue.column("taken"), top)
    return _matches(snapshot, Ranking(ids, np.zeros(len(ids), np.float32)), filters, set())[:top]


def _check_top(top: int) -> None:
    if top < 1:
        raise QueryError(f"top must be at least 1, not {top}")


def _matches(
    snapshot: Snapshot, ranking: Ranking, filters: Filters, remembered: set[int]
) -> list[Match]:
    with snapshot.catalogue.database.reading() as db:
        files = listing.files_of(db, ranking.ids, filters.folder)
    return [
        Match(file, round(score, 6), photo in remembered)
        for photo, score in zip(ranking.ids.tolist(), ranking.scores.tolist(), strict=True)
        for file in files.get(photo, ())
    ]
