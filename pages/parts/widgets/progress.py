"""Slow results on a page: a job, and until it ends a bar with a way out."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mobilens.core.compute.parallel import Progress
from mobilens.core.compute.recipe import Recipe

from ..session import state
from ..session.jobs import Job
from . import controls, text

T = TypeVar("T")

PATIENCE_SECONDS = 2
"""A job that ends within this shows no bar, and the page is drawn once."""


class Waiting(Exception):
    """The rest of a page, or of a tab on it, needs a job that has not ended."""


def wait_briefly(job: Job[Any]) -> None:
    while job.running and time.monotonic() - job.started < PATIENCE_SECONDS:
        job.wait(0.05)
        st.session_state.get("tab")  # where Streamlit lets a newer click take over


@st.fragment(run_every=0.3)
def watch(job: Job[Any], cancel: Callable[[], object], detail: Callable[[], str] = str) -> None:
    """The whole page reruns when the job ends."""
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", key=f"job_{id(job)}"):
        st.progress(job.share_done, f"{job.label}: {detail()}{job.status()}")
        controls.button("Cancel", cancel, key=f"cancel.{id(job)}")


def start(label: str, key: Hashable, work: Callable[[Progress], T]) -> Job[T]:
    workspace = state.tab().workspace()
    return workspace.jobs.start(key, label, workspace.basis, work)


def outcome(label: str, key: Hashable, work: Callable[[Progress], T], *, ask: str = "") -> T | None:
    """The result of `work`, or None while it runs. With `ask`, it starts only from a button of that name."""
    jobs = state.tab().workspace().jobs
    job = jobs.find(key) or (None if ask else start(label, key, work))
    if job:
        wait_briefly(job)
        if job.running:
            watch(job, partial(jobs.cancel, label))
            return None
        if not job.cancelled:
            jobs.drop(key)
            return job.result()
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.button(
            ask or "Start again", partial(start, label, key, work), key=f"start.{label}", type="primary"
        )
        if job:
            text.aside(f"{label} was cancelled.")
    return None


def needed(label: str, key: Hashable, work: Callable[[Progress], T]) -> T:
    """As `outcome`, for a result that the page cannot go on without."""
    if (result := outcome(label, key, work)) is None:
        raise Waiting
    return result


def computed(label: str, recipe: Recipe[T]) -> T:
    results = state.project().results
    if results.peek(recipe) is None:
        # Streamlit holds on to a job that it has shown, so the job leaves its result in the store.
        needed(label, recipe.key, lambda advance: results.get(recipe, advance) is not None)
    return results.get(recipe)
