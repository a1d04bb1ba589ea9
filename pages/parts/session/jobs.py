"""Long work on threads of its own, so that no click, resize or refresh can interrupt it."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, Generic, TypeVar

from mobilens.core.compute.parallel import Progress

T = TypeVar("T")


class Job(Generic[T]):
    """Starts `work` at once. Cancelling stops it at its next progress."""

    def __init__(self, label: str, work: Callable[[Progress], T], basis: Hashable = None) -> None:
        self.label, self.basis, self.share_done, self.cancelled = label, basis, 0.0, False
        self.started, self._future = time.monotonic(), Future[T]()
        threading.Thread(target=self._run, args=(work,), name=label).start()

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self._future.set_result(work(self._advance))
        except BaseException as error:
            self._future.set_exception(error)

    def _advance(self, done: float) -> None:
        if self.cancelled or not threading.main_thread().is_alive():
            raise CancelledError
        self.share_done = done

    def cancel(self) -> None:
        """One that has ended keeps its outcome."""
        self.cancelled = self.cancelled or not self._future.done()

    @property
    def running(self) -> bool:
        return not (self.cancelled or self._future.done())

    @property
    def error(self) -> BaseException | None:
        return None if self.running or self.cancelled else self._future.exception()

    def wait(self, seconds: float | None = None) -> None:
        wait([self._future], seconds)

    def result(self) -> T:
        return self._future.result()

    def status(self) -> str:
        gone = time.monotonic() - self.started
        if self.share_done < 0.002:
            return f"{gone:.0f} s so far"
        left = gone * (1 / self.share_done - 1)
        return f"{self.share_done:.0%}, about " + (
            f"{left / 60:.0f} minutes left" if left > 90 else f"{left:.0f} s left"
        )


class Jobs:
    """One project's jobs, by what they make. All tabs see the same."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> Job[Any] | None:
        return self._jobs.get(key)

    def start(self, key: Hashable, label: str, basis: Hashable, work: Callable[[Progress], T]) -> Job[T]:
        """The running job for `key`, or a new one.

        It takes over from jobs of its label with another `basis`: the project's settings when they began.
        Tabs share those, so no two jobs can keep cancelling each other.
        """
        with self._lock:
            if (job := self._jobs.get(key)) and job.running:
                return job
            for other_key, other in list(self._jobs.items()):
                if other.label == label and (other.basis != basis or not other.running):
                    other.cancel()
                    del self._jobs[other_key]
            job = self._jobs[key] = Job(label, work, basis)
            return job

    def drop(self, key: Hashable) -> None:
        with self._lock:
            self._jobs.pop(key, None)

    def cancel(self, label: str | None = None) -> None:
        """Those of one label, or all."""
        with self._lock:
            for job in self._jobs.values():
                if label in (None, job.label):
                    job.cancel()
