"""Long work on a thread of its own, so that the page stays alive."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

import streamlit as st

from mobilens.core.compute.parallel import Progress


class Job:
    """Runs `work(progress)` at once. `purpose` tells one job from another."""

    def __init__(self, purpose: Hashable, work: Callable[[Progress], object]) -> None:
        self.purpose, self.cancelled, self.fraction = purpose, threading.Event(), 0.0
        self._started = time.monotonic()
        thread = ThreadPoolExecutor(1)
        self.future = thread.submit(work, self._advance)
        thread.shutdown(wait=False)

    def _advance(self, done: int, total: int) -> None:
        if self.cancelled.is_set() or not threading.main_thread().is_alive():
            raise CancelledError
        self.fraction = done / total

    def time_left(self) -> str:
        if self.fraction < 0.002:
            return "starting"
        seconds = (time.monotonic() - self._started) * (1 / self.fraction - 1)
        return (
            f"about {seconds / 60:.0f} minutes left" if seconds > 90 else f"about {seconds:.0f} seconds left"
        )

    def wait(self, seconds: float) -> None:
        wait([self.future], seconds)


@st.fragment(run_every=0.5)
def watch(job: Job, label: str) -> None:
    """A progress bar with a way out. The whole page reruns when the job ends."""
    if job.future.done() or job.cancelled.is_set():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.fraction, f"{label}: {job.fraction:.0%}, {job.time_left()}")
        st.button("Cancel", on_click=job.cancelled.set)
