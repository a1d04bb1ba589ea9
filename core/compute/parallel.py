"""Work on independent people, spread over threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[int, int], None]
"""Told how much is done and the total. An exception raised from it cancels the work."""

THREADS = os.cpu_count() or 1


def map_threads(work: Callable[[T], R], items: Sequence[T], progress: Progress | None = None) -> list[R]:
    """`work` of every item, in the items' order."""
    results = []
    with ThreadPoolExecutor(THREADS) as pool:
        try:
            for result in pool.map(work, items):
                results.append(result)
                if progress:
                    progress(len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def batches(offsets: NDArray[np.int64], rows: int) -> list[NDArray[np.int64]]:
    """Cut people's row offsets into runs of about `rows` rows; no person is split."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + rows, offsets[-1], rows))
    edges = np.unique([0, *cuts, len(offsets) - 1])
    return [offsets[first : last + 1] for first, last in pairwise(edges)]
