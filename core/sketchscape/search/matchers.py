"""From a query and a library to ranked photos, by one of several matchers."""

from sketchscape.errors import QueryError, unknown
from sketchscape.search import exact, proportions
from sketchscape.search.ranking import Candidates, Ranking
from sketchscape.search.tolerant import scorer as tolerant
from sketchscape.sketching.mix import Mix
from sketchscape.sketching.sketch import Sketch

MATCHERS = {
    "tolerant": tolerant.rank,
    "exact": exact.rank,
    "proportions": lambda sketch, *rest: proportions.rank(proportions.mix_of(sketch), *rest),
}
DEFAULT_MATCHER = "tolerant"


def rank(query: Sketch | Mix, candidates: Candidates, top: int, matcher: str | None) -> Ranking:
    """Rank by the named matcher, or else by the one that suits the query."""
    if matcher is not None and matcher not in MATCHERS:
        raise QueryError(unknown("matcher", matcher, MATCHERS))
    if isinstance(query, Mix):
        if matcher not in (None, "proportions"):
            raise QueryError(f"a mix has no places for the {matcher} matcher to compare")
        return proportions.rank(query, candidates, top)
    return MATCHERS[matcher or DEFAULT_MATCHER](query, candidates, top)
