"""What the Mobilicities, Rank and Trips pages share: the log, its trips and their settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from mobilens.core.compute.parallel import Progress
from mobilens.core.data.dataset import Dataset, microseconds
from mobilens.core.mobilicities.grid import has_times
from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.core.mobilicities.study import MobilicitiesStudy
from mobilens.core.mobilicities.trips import local_span

from ..session import state
from ..widgets import controls, text

STEADY_WAYPOINTS = 10


def need_log(purpose: str) -> tuple[Dataset, MobilicitiesStudy]:
    dataset = state.need_data("towers", f"{purpose}, from a tower log or GPS traces", has_times)
    return dataset, state.project().mobilicities


@contextmanager
def progress_bar(words: str) -> Iterator[Progress]:
    slot = st.empty()

    def advance(done: int, total: int) -> None:
        slot.progress(done / total, words)

    yield advance
    slot.empty()


def detect(study: MobilicitiesStudy, dataset: Dataset) -> None:
    """Find the trips unless they are held."""
    with progress_bar("Finding trips. The first run on a computer also compiles the method.") as advance:
        if not study.has_trips:
            advance(0, 1)
            study.trips(dataset, advance)


def warn_if_sparse(study: MobilicitiesStudy, model: MobilicityModel) -> None:
    if not model.sparse_warning:
        return
    thin = int((model.matrix.counts < STEADY_WAYPOINTS).sum())
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.caution(model.sparse_warning)
        if thin and len(model.matrix.people) - thin >= model.rank:
            st.button(
                f"Leave out the {thin:,} with under {STEADY_WAYPOINTS} waypoints",
                on_click=partial(controls.change, study, "matrix_params", min_waypoints=STEADY_WAYPOINTS),
            )


def filters(study: MobilicitiesStudy, dataset: Dataset) -> None:
    panel = st.expander("Filters and settings", key="mobilicities_filters", on_change="rerun")
    if not panel.open:
        return
    with panel:
        controls.settings(study, "matrix_params", "period", "min_waypoints")
        help = "Events outside these local hours are left out."
        controls.span(study, "trip_params", "first_hour", "last_hour", label="Hours", help=help)
        _dates(study, dataset)
        controls.settings(study, "trip_params", "min_events")
        if dataset.kind == "events":
            controls.settings(study, "matrix_params", "drop_indoor", "indoor_words", "metro_words")
        else:
            controls.settings(study, "grid_params")
        controls.settings(study, "factor_params", "seed")


def _dates(study: MobilicitiesStudy, dataset: Dataset) -> None:
    """The data's own first and last dates stand for no limit."""
    first, last = state.remembered(
        "dates", lambda: local_span(microseconds(dataset.rows["time"]), dataset.timezone)
    )
    for name, end, held in zip(
        ("first_date", "last_date"), (first, last), study.trip_params.dates, strict=True
    ):

        def write(day: date, name: str = name, end: date = end) -> None:
            controls.change(study, "trip_params", **{name: "" if day == end else day.isoformat()})

        label, value = study.trip_params.specs()[name].label, min(max(held, first), last)
        limits: dict[str, Any] = {"min_value": first, "max_value": last, "format": "YYYY-MM-DD"}
        controls.bound(st.date_input, label, key=f"city.{name}", value=value, write=write, **limits)
