"""Timing that every benchmark shares. Each module has `run(size)`, which yields `Result`s."""

import contextlib
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

Size = Literal["small", "medium", "paper"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float | None = None


@dataclass(frozen=True)
class Result:
    work: str
    ours: Timing
    peer: str = ""
    theirs: Timing | None = None
    note: str = ""

    def row(self) -> str:
        peak = f"{self.ours.peak_mb:,.0f}" if self.ours.peak_mb else ""
        beside = f"{self.peer}: {self.theirs.seconds:.3g}" if self.theirs else ""
        ratio = self.theirs.seconds / self.ours.seconds if self.theirs else 0
        times = "" if not ratio else f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2g}"
        return f"| {self.work} | {self.ours.seconds:.3g} | {peak} | {beside} | {times} | {self.note} |"


HEADER = "| work | seconds | peak MB | peer: seconds | peer ÷ ours | note |\n|---|--:|--:|---|--:|---|"


def peak_mb(process: int | str = "self") -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def timed(work: Callable[[], Any], repeats: int = 1) -> Timing:
    """The quickest of some runs, with this process's peak memory meanwhile (Linux). Compile kernels first."""
    runs = []
    for _ in range(repeats):
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        runs.append(Timing(wall, cpu, peak_mb()))
    return min(runs, key=lambda run: run.seconds)


def timed_alone(work: Callable[..., Any], *arguments: Any) -> Timing:
    """One run of a module-level function in a new process, so that the peak is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(timed, partial(work, *arguments)).result()


def command(*arguments: object) -> None:
    """Run `mobilens` quietly, for `timed_alone`."""
    from mobilens.core.cli import main

    with contextlib.redirect_stdout(None):
        assert main([str(argument) for argument in arguments]) == 0
