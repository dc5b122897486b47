from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sketchscape.search.ranking import Candidates


@given(
    size=st.integers(0, 3000),
    count=st.integers(1, 40),
    share=st.sampled_from([0, 0.02, 0.7, 1]),
    levels=st.sampled_from([1, 5, 10**6]),
    dtype=st.sampled_from([np.float32, np.int64]),
)
def test_the_best_are_those_that_a_full_sort_gives(size, count, share, levels, dtype):
    random = np.random.default_rng(size)
    scores, allowed = -random.integers(levels, size=size).astype(dtype), random.random(size) < share
    tie_breaks = random.permutation(size)
    in_order = sorted(np.flatnonzero(allowed), key=lambda one: (-scores[one], tie_breaks[one]))
    best = Candidates(SimpleNamespace(tie_breaks=tie_breaks), allowed).best(scores, count)
    assert best.tolist() == in_order[:count]
