"""Narrowing a catalogue to the photos that pass a search's filters."""

from datetime import datetime, time

import numpy as np

from sketchscape.search.catalogue import Catalogue
from sketchscape.search.ranking import Candidates
from sketchscape.sketching.filters import Filters
from sketchscape.storage import listing
from sketchscape.storage.packing import pack_time


def candidates(catalogue: Catalogue, filters: Filters) -> Candidates:
    ids = catalogue.column("id")
    with catalogue.database.reading() as db:
        allowed = (ids > 0) & ~np.isin(ids, listing.unlisted_ids(db))
        if filters.folder is not None:
            allowed &= np.isin(ids, listing.ids_below(db, filters.folder))
    if filters.since is not None:
        allowed &= catalogue.column("taken") >= pack_time(datetime.combine(filters.since, time.min))
    if filters.until is not None:
        allowed &= catalogue.column("taken") <= pack_time(datetime.combine(filters.until, time.max))
    if filters.orientation is not None:
        allowed &= catalogue.column("wideness") == (-1 if filters.orientation == "portrait" else 1)
    return Candidates(catalogue, allowed)
