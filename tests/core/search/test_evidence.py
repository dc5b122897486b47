import numpy as np
import pytest

from sketchscape import parse_sketch
from sketchscape.grids import PATCHES, one_hot, pool
from sketchscape.search.tolerant.evidence import EvidenceModel, credit_for, edges, label_weights
from sketchscape.search.tolerant.tuning import bundled_tuning
from sketchscape.sketching.labels import BUILT_IN, LABELS


def maps(text):
    planes = pool(one_hot(parse_sketch(text).labels, len(LABELS)), PATCHES)
    return planes.reshape(1, len(LABELS), -1)


def evidence(photo, *painted):
    tuning, labels = bundled_tuning(), [BUILT_IN.named(name) for name in painted]
    weights = np.array([label_weights(tuning, label, labels) for label in labels])
    model = EvidenceModel(tuning, weights, np.ones((len(labels), PATCHES**2), np.float32))
    return model.evidence(photo, credit_for(weights, photo).swapaxes(0, 1))


def taught_evidence(photo, found, painted):
    weights = np.zeros((1, len(LABELS)), np.float32)
    model = EvidenceModel(bundled_tuning(), weights, np.full((1, PATCHES**2), np.float32(painted)))
    return model.evidence(photo, found[:, 0][None])


def test_a_lake_in_shadow_counts_as_both():
    dark_lake = 0.42 * maps("w") + 0.58 * maps("x")
    assert evidence(dark_lake, "water", "shadow").credit == pytest.approx(1, abs=1e-5)


def test_a_cell_corrected_to_shadow_is_no_lake():
    assert evidence(maps("x"), "water").credit.max() < 0.2


def test_snow_passes_for_mountain_unless_the_sketch_has_both():
    alone = evidence(maps("n"), "mountain").credit[0].mean()
    beside_snow = evidence(maps("n"), "mountain", "snow").credit[0].mean()
    assert 1 > alone > 3 * beside_snow


def test_only_what_is_not_painted_is_an_omission():
    [omissions] = evidence(maps("uc\nwb"), "sky", "water").omissions
    assert [LABELS[code].name for code in np.flatnonzero(omissions)] == ["building"]


def test_what_lies_under_a_taught_label_is_no_omission():
    [omissions] = taught_evidence(maps("c\nb"), maps("u\n."), painted=False).omissions
    assert [LABELS[code].name for code in np.flatnonzero(omissions)] == ["building"]


def test_nothing_built_in_counts_against_a_photo_where_a_taught_label_is_painted():
    found = taught_evidence(maps("c\nb"), maps("."), painted=True)
    assert not found.omissions.any()
    assert not found.edges.any()


@pytest.mark.parametrize(("scene", "turn"), [("uw", np.asarray), ("u\nw", np.transpose)])
def test_edges_lie_where_labels_meet_and_not_along_the_frame(scene, turn):
    expected = np.zeros((PATCHES, PATCHES))
    expected[:, 7:9] = 1
    assert (turn(edges(maps(scene)).reshape(PATCHES, PATCHES)) == expected).all()
