"""Work on independent people, spread over threads."""

import os
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[float], None]
"""Told the share that is done, from 0 to 1. An exception raised from it cancels the work."""

THREADS = os.cpu_count() or 1


def unwatched(done: float) -> None:
    """The `Progress` of work that nobody waits to see."""


def on_threads(
    work: Callable[[T, Progress], R], items: Sequence[T], progress: Progress, threads: int = THREADS
) -> Generator[R, None, None]:
    """`work` of every item, in order. Once the whole is given up, each stops at its next progress."""
    shares, total, lock, given_up = [0.0] * len(items), 0.0, threading.Lock(), threading.Event()

    def run(number: int) -> R:
        def advance(done: float) -> None:
            nonlocal total
            if given_up.is_set():
                raise CancelledError
            with lock:
                total, shares[number] = total + done - shares[number], done
                progress(min(total / len(items), 1))

        advance(0)
        result = work(items[number], advance)
        advance(1)
        return result

    with ThreadPoolExecutor(threads) as pool:
        try:
            yield from pool.map(run, range(len(items)))
        finally:
            given_up.set()


def map_threads(work: Callable[[T], R], items: Sequence[T], progress: Progress = unwatched) -> list[R]:
    """As `on_threads`, for items too brief to report progress of their own."""
    return list(on_threads(lambda item, _: work(item), items, progress))


def batches(offsets: NDArray[np.int64], rows: int) -> list[NDArray[np.int64]]:
    """Cut people's row offsets into runs of about `rows` rows; no person is split."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + rows, offsets[-1], rows))
    edges = np.unique([0, *cuts, len(offsets) - 1])
    return [offsets[first : last + 1] for first, last in pairwise(edges)]
