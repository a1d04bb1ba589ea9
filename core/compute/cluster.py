"""Parts of a dataset worked on a few at a time here, or on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from typing import TypeVar

from ..errors import MobilensError
from .parallel import THREADS, Progress, on_threads, unwatched

T = TypeVar("T")
R = TypeVar("R")

MOST_AT_ONCE = 4
"""Each part in hand is in memory."""


def map_parts(
    work: Callable[[T, Progress], R], parts: Sequence[T], scheduler: str | None, progress: Progress
) -> Generator[R, None, None]:
    """`work` of every part, in order. For a cluster, both must pickle."""
    if scheduler:
        return _on_dask(work, parts, scheduler, progress)
    return on_threads(work, parts, progress, min(THREADS, MOST_AT_ONCE))


def _on_dask(
    work: Callable[[T, Progress], R], parts: Sequence[T], scheduler: str, progress: Progress
) -> Generator[R, None, None]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError as error:
        raise MobilensError("--scheduler needs Dask: pip install '.[cluster]'.") from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs what is raised below
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MobilensError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        try:
            waiting = deque(client.submit(work, part, unwatched, pure=False) for part in parts)
            while waiting:
                yield waiting.popleft().result()
                progress(1 - len(waiting) / len(parts))
        except KilledWorker as error:
            raise MobilensError("Workers keep dying on one part. Use more --parts.") from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise MobilensError(f"The Dask scheduler at {scheduler} was lost during the work.") from error
