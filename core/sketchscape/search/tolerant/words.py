"""Comparing the words of a sketch with photos.

Words are aligned with a photo as labels are, by weights of their own. A second tiny network then
gives a verdict on each word: whether it is in the photo at all, how well its extent agrees, and
whether the photo has main things that the sketch leaves out. Neither network is told which word
it is judging, so they serve for words that they were never fitted to.
"""

from typing import Any, NamedTuple

import numpy as np

from sketchscape.grids import BLOCKS, PATCHES, Floats, resample
from sketchscape.search.tolerant.alignment import in_any_placement, placed
from sketchscape.search.tolerant.emphasis import by_block, network, style_cues, surroundings
from sketchscape.search.tolerant.evidence import neg_log_prob
from sketchscape.search.tolerant.extents import measure
from sketchscape.search.tolerant.tuning import Array, WordTuning

LEAST_EMPHASIS = 2.0
"""What any painted word costs a photo that lacks it, whatever the networks say."""
_LIKENESS_SCALE = 20
_TO_PATCHES = resample(np.eye(BLOCKS**2, dtype=np.float32).reshape(-1, BLOCKS, BLOCKS), PATCHES)


class WordEvidence(NamedTuple):
    """Some photos, as the words of one sketch are concerned with them."""

    maps: Array
    """(brushes, photos, 256): the probability of each painted brush."""
    likeness: Array
    """(brushes, photos): each word's cosine with the whole photo, less that with a usual one."""
    salience: Array
    """(photos, 256): the probability that a patch is part of one of the photo's main things."""

    @classmethod
    def extremes(cls, shares: Floats) -> "WordEvidence":
        """Two imagined photos: one that is clearly as painted, and one with nothing that is."""
        is_match = np.array([1, 0], np.float32)
        maps = 0.8 * shares[:, None] * is_match[:, None] + np.float32(2e-4)
        likeness = np.tile(0.16 * is_match - 0.04, (len(shares), 1))
        return cls(maps, likeness, maps.max(axis=0).clip(min=0.1))


def patch_probabilities(logits: Array, xp: Any = np) -> Array:
    """From the (..., 64) log odds of regions to (..., 256) probabilities."""
    return _sigmoid(logits @ xp.asarray(_TO_PATCHES.reshape(BLOCKS**2, -1)), xp)


def coarse_absence(tuning: WordTuning, logits: Array, xp: Any = np) -> Array:
    """What the first pass knows of log odds: from 0 for a certainty, to 1."""
    return neg_log_prob(_sigmoid(logits, xp), tuning.coarse_floor, xp)


def _sigmoid(logits: Array, xp: Any = np) -> Array:
    return 1 / (1 + xp.exp(-logits.clip(min=-30)))


class WordAlignment:
    """A sketch's words in all of their placements."""

    def __init__(self, tuning: WordTuning, shares: Floats, trust: Floats, xp: Any = np) -> None:
        """Take each brush's (brushes, 256) share of each patch, and how far it counts as a word."""
        self._tuning, self._xp, self._trust = tuning, xp, xp.asarray(trust)
        outputs = network(xp.asarray(surroundings(shares)), tuning.emphasis_layers) / PATCHES
        absence, credit, salience, coarse, coarse_salience = xp.moveaxis(outputs, -1, 0)
        own, scale = xp.asarray(shares), self._trust[:, None]
        self._painted = own / own.sum(1)[:, None]
        least = LEAST_EMPHASIS * self._painted
        self.on_coarse_absence = scale * by_block(least + coarse, xp)
        """(brushes, 64), for the first pass."""
        self.on_coarse_salience = by_block(self._trust @ coarse_salience, xp)
        """(64,): the cost of a block's lack of salience, for the first pass."""
        self._on_absence = placed(scale * (least + PATCHES * absence * absence), xp)
        self._on_credit = placed(scale * credit, xp)
        [self._on_salience] = placed(self._trust[None] @ salience, xp)
        self._extent = measure(own[:, None], xp)
        self._style = xp.asarray(style_cues(shares))[:, None]

    def cost(self, evidence: WordEvidence) -> Array:
        """How unlikely, in nats, each photo makes the sketch's words."""
        tuning, xp = self._tuning, self._xp
        absence = neg_log_prob(evidence.maps, tuning.floor, xp)
        credit = xp.exp(absence * (tuning.softness * xp.log(tuning.floor)))
        by_word = absence @ self._on_absence + credit @ self._on_credit
        costs = tuning.placement_cost + by_word.sum(0) + evidence.salience @ self._on_salience
        verdicts = network(self._cues(evidence, absence, credit), tuning.verdict_layers)[..., 0]
        return in_any_placement(costs, xp).costs + self._trust @ verdicts

    def _cues(self, evidence: WordEvidence, absence: Array, credit: Array) -> Array:
        """(brushes, photos, cues), each about 1 in size."""
        xp, painted = self._xp, self._painted[..., None]
        own_area, own_centre, own_spread = self._extent
        area, centre, spread = measure(credit * credit, xp)
        overlap = credit @ painted
        offset = 3 * (centre - own_centre)
        unexplained = evidence.salience * (1 - xp.amax(credit, 0))
        cues = [
            _LIKENESS_SCALE * evidence.likeness[..., None],
            3 * xp.amin(absence, -1)[..., None],
            3 * absence @ painted,
            overlap,
            2 * overlap * own_area / (credit.mean(-1)[..., None] + own_area),  # Dice's coefficient
            xp.log(area / own_area) / 2,
            xp.log(spread / own_spread),
            xp.abs(offset),
            xp.abs(offset - (area * offset).sum(0) / area.sum(0)),  # less the whole scene's
            4 * unexplained.mean(-1)[:, None],
            evidence.salience.mean(-1)[:, None],
            xp.sqrt(own_area),
            self._style,
        ]
        shape = evidence.likeness.shape
        return xp.concatenate([xp.broadcast_to(cue, (*shape, cue.shape[-1])) for cue in cues], -1)
