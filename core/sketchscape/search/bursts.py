"""Telling which results are copies of one photo, or frames of one burst."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from sketchscape.results import Match
from sketchscape.storage import photos

BURST_GAP = 5
"""The most seconds between two frames of a burst."""
# Mean differences between 8x8 miniatures, out of 255.
_COPY_DIFFERENCE = 2.0
_BURST_DIFFERENCE = 16.0


def fold(db: sqlite3.Connection, matches: Sequence[Match]) -> list[list[Match]]:
    """Group a ranking. Each group keeps its order, and stands where its best member did."""
    if not matches:
        return []
    ids = np.array([match.photo.id for match in matches])
    looks = photos.load_miniatures(db, ids).reshape(len(ids), -1).astype(np.int16)
    times = np.array(photos.select(db, "photos", "iif(dated, taken, NULL)", ids), float)[:, 0]
    brightness = looks.mean(axis=1)
    leaders = np.arange(len(ids))
    for index in range(1, len(ids)):
        is_burst = np.abs(times[:index] - times[index]) <= BURST_GAP
        limit = np.where(is_burst, _BURST_DIFFERENCE, _COPY_DIFFERENCE)
        # Brightness differs by no more than the pixels do, so it rules out most pairs cheaply.
        near = np.flatnonzero(np.abs(brightness[:index] - brightness[index]) <= limit)
        alike = near[np.abs(looks[near] - looks[index]).mean(axis=1) <= limit[near]]
        if len(alike):
            joined = np.append(leaders[alike], index)
            leaders[np.isin(leaders, joined)] = joined.min()
    groups: dict[int, list[Match]] = {}
    for leader, match in zip(leaders.tolist(), matches, strict=True):
        groups.setdefault(leader, []).append(match)
    return list(groups.values())
