"""Sharing work among the cores. numpy lets threads run at once."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4


def usable_cores() -> int:
    """How many cores this process may run on, which can be fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def map_in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], fewest_a_thread: int = 1
) -> list[Result]:
    """Give each thread, the caller's among them, one run of the items. The order is kept.

    >>> map_in_threads(abs, [-1, 2, -3])
    [1, 2, 3]
    """

    def run(span: tuple[int, int]) -> list[Result]:
        return [function(item) for item in items[slice(*span)]]

    threads = min(len(items) // fewest_a_thread, usable_cores(), _MOST_THREADS)
    if threads < 2:
        return run((0, len(items)))
    own, *others = pairwise(len(items) * part // threads for part in range(threads + 1))
    with ThreadPoolExecutor(len(others)) as pool:
        theirs = pool.map(run, others)
        return [result for results in (run(own), *theirs) for result in results]
