"""Letting remembered finds raise their photos in a tolerant search.

Mukunoki added each find as one more label map of its photo and took the best score. Sketches
resemble one another more than they do photos, so remembered photos then crowded out all others.
Here finds only amend the photo's own map, and win outright only for much the same sketch.
"""

from collections.abc import Sequence

import numpy as np

from sketchscape.grids import PATCHES, UNPAINTED, Bytes, Floats
from sketchscape.search.outlines import Outlines, outline, sameness, vagueness
from sketchscape.search.ranking import Candidates, Ranking
from sketchscape.search.tolerant.scorer import Scorer
from sketchscape.sketching.labels import FIRST_TAUGHT_CODE, LABELS, MEMBERSHIP, Label
from sketchscape.sketching.sketch import Sketch

HABIT = 0.18
"""The extra odds of being sought again that remembered photos share, for each other photo."""
MOST_HABIT = 8.0
"""The most that one photo's share can multiply its odds by."""
SIMILAR_SKETCH = (0.2, 0.45)
"""Between these likenesses, a find starts to count."""
VAGUE_SKETCH = (0.8, 0.95)
"""Between these shares under one label, a find stops counting for any sketch but itself."""
SAME_SKETCH = (0.96, 0.995)
"""Between these likenesses, a sketch turns from another one into the remembered one.

Sketches of different simple scenes are often nine tenths alike.
"""
_RECALLED = 12


def rank(
    sketch: Sketch, candidates: Candidates, top: int, finds: Outlines
) -> tuple[Ranking, set[int]]:
    """Rank as `tolerant.rank` does, and say which photos a find has raised."""
    scorer = Scorer(sketch, candidates.catalogue)
    ids = scorer.shortlist(candidates, top)
    costs = scorer.costs(ids)

    # Look again at the photos with the most similar finds, and at those that already rank high.
    query = outline(sketch)
    likeness = finds.likeness(query) * candidates.allowed[finds.photos]
    nearest = np.argsort(-likeness, kind="stable")[:_RECALLED]
    leaders = ids[np.argsort(costs, kind="stable")[:_RECALLED]]
    wanted = np.append(finds.photos[nearest[likeness[nearest] > 0]], leaders)
    chosen = np.flatnonzero(np.isin(finds.photos, wanted))
    recalled, owners = np.unique(finds.photos[chosen], return_inverse=True)
    if not len(recalled):
        return candidates.ranked(ids, scorer.scores(costs), top), set()

    grids = finds.grids[chosen]
    own = scorer.maps(recalled)
    is_owner = (owners == np.arange(len(recalled))[:, None]).astype(np.float32)
    amended = _amended(own, scorer.taught, grids[:, : PATCHES**2], is_owner)
    usual = scorer.costs_given(recalled, own)
    # The amended map is as likely to be what the user has in mind as the photo's own.
    lowered = np.log(2) - np.logaddexp(-usual, -scorer.costs_given(recalled, amended))
    unremembered = max(np.count_nonzero(candidates.allowed) / finds.photo_count - 1, 0)
    lowered -= np.log1p(min(HABIT * unremembered, MOST_HABIT))
    counts = np.interp(likeness[chosen], SIMILAR_SKETCH, (0, 1))
    counts *= np.interp(vagueness(grids), VAGUE_SKETCH, (1, 0))
    lowered = usual + (is_owner * counts).max(axis=1) * (lowered - usual)
    is_same = np.interp(sameness(query, grids), SAME_SKETCH, (0, 1))
    lead = min(costs.min(), lowered.min()) - 1
    lowered += (is_owner * is_same).max(axis=1) * (lead - lowered)

    others, raised = ~np.isin(ids, recalled), set(recalled[lowered < usual].tolist())
    ids, costs = np.append(ids[others], recalled), np.append(costs[others], lowered)
    return candidates.ranked(ids, scorer.scores(costs), top), raised


def _amended(own: Floats, taught: Sequence[Label], grids: Bytes, is_owner: Floats) -> Floats:
    """Blend the photos' `Scorer.maps` with the (finds, 256) grids that each one owns."""
    vote_of_code = np.zeros((own.shape[1], UNPAINTED + 1), np.float32)
    vote_of_code[: len(LABELS), :FIRST_TAUGHT_CODE] = MEMBERSHIP.T / MEMBERSHIP.sum(axis=1)
    for plane, label in enumerate(taught, len(LABELS)):
        vote_of_code[plane, label.code] = 1
    votes, voters = is_owner @ vote_of_code[:, grids], is_owner @ (grids != UNPAINTED)
    amended: Floats = (own + votes.swapaxes(0, 1)) / (1 + voters[:, None])
    return amended
