"""Running everyone, for any page that needs the cohort."""

import streamlit as st

from mobilens.core.centres import Cohort
from mobilens.core.data.dataset import Dataset

from ..session import state
from ..session.jobs import Job, watch

QUICK_PEOPLE, QUICK_ROWS = 500, 5_000_000


def current_cohort(dataset: Dataset, *, validate: bool = False) -> Cohort | None:
    """The cohort for the current settings. Until there is one, shows a button or the run's progress."""
    study, scratch = state.project().centres, state.visitor().scratch

    def held() -> Cohort | None:
        cohort = study.current_cohort
        return cohort if cohort and (cohort.validation is not None or not validate) else None

    def start() -> None:
        work = lambda progress: study.cohort(dataset, validate=validate, progress=progress)  # noqa: E731
        scratch["cohort_job"] = Job((study.settings, validate), work)

    if held():
        return held()
    if (job := scratch.get("cohort_job")) and job.purpose != (study.settings, validate):
        scratch.pop("cohort_job").cancelled.set()
    if (
        "cohort_job" not in scratch
        and len(dataset.people) <= QUICK_PEOPLE
        and len(dataset.rows) <= QUICK_ROWS
    ):
        start()
        scratch["cohort_job"].wait(1.5)
    job = scratch.get("cohort_job")
    if job is None or job.cancelled.is_set():
        st.button(
            f"{'Test' if validate else 'Run'} all {len(dataset.people):,} people",
            type="primary",
            on_click=start,
        )
    elif job.future.done():
        scratch.pop("cohort_job").future.result()
    else:
        watch(job, "Testing on held-out records" if validate else "Finding everyone's centres")
    return held()
