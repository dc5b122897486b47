import numpy as np
import pytest

from sketchscape import QueryError, parse_sketch
from sketchscape.grids import UNPAINTED
from sketchscape.sketching.labels import OTHER
from sketchscape.sketching.simulate import STYLES, simulate_sketch

SCENE = parse_sketch("ssss\nssss\nbbww\nwwww").labels


def simulated(style, seed=0, label_map=SCENE):
    return simulate_sketch(label_map, style, np.random.default_rng(seed))


def agreement(style):
    labels = np.array([simulated(style, seed).labels for seed in range(20)])
    return (labels == SCENE).sum() / (labels != UNPAINTED).sum()


@pytest.mark.parametrize("style", STYLES)
def test_every_style_resembles_its_map_and_follows_its_seed(style):
    assert agreement(style) > 0.65
    assert simulated(style, 3) == simulated(style, 3)


def test_tracing_is_closer_than_memory():
    assert agreement("traced") > 0.96 > agreement("memory")


def test_strokes_leave_most_of_the_canvas_unpainted():
    assert 0.75 < np.mean(simulated("strokes").labels == UNPAINTED) < 1


def test_nobody_paints_other():
    assert simulated("memory", label_map=np.full_like(SCENE, OTHER.code)).is_blank


def test_an_unknown_style_is_refused():
    with pytest.raises(QueryError, match="did you mean 'boxes'"):
        simulated("box")
