"""What the Mobilicities, Rank and Trips pages share: the log, its trips and their settings."""

from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.dataset import Dataset
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.grid import has_times
from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.core.mobilicities.params import (
    FactorParams,
    GridParams,
    MatrixParams,
    MobilicitySettings,
    TripParams,
)
from mobilens.core.mobilicities.travel import Travel
from mobilens.core.views.overview import overview_of

from ..data.import_controls import need_data
from ..session import state
from ..widgets import controls, progress, text

STEADY_WAYPOINTS = 10


def need_log(purpose: str) -> tuple[Dataset, MobilicitySettings]:
    dataset = need_data("towers", f"{purpose}, from a tower log or GPS traces", has_times)
    settings = state.tab().settings_in_view = state.document().mobilicities
    return dataset, settings


def trips_for(dataset: Dataset, settings: MobilicitySettings) -> Travel:
    label = "Finding trips (the first time on a computer also compiles the method)"
    return progress.computed(label, recipes.trips(dataset, settings))


def model_for(dataset: Dataset, settings: MobilicitySettings) -> MobilicityModel:
    trips_for(dataset, settings)
    progress.computed("Finding the mobilicities", recipes.model(dataset, settings))
    return state.project().model(dataset, settings)


def warn_if_sparse(model: MobilicityModel) -> None:
    if not model.sparse_warning:
        return
    thin = int((model.matrix.counts < STEADY_WAYPOINTS).sum())
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.caution(model.sparse_warning)
        if thin and len(model.matrix.people) - thin >= model.rank:
            controls.button(
                f"Leave out the {thin:,} with under {STEADY_WAYPOINTS} waypoints",
                partial(state.set_params, MatrixParams, min_waypoints=STEADY_WAYPOINTS),
                key="leave_out_thin",
            )


def filters(dataset: Dataset) -> None:
    panel = st.expander("Filters and settings", key="mobilicities_filters", on_change="rerun")
    if not panel.open:
        return
    with panel:
        controls.settings(MatrixParams, "period", "min_waypoints")
        help = "Events outside these local hours are left out."
        controls.span(TripParams, "first_hour", "last_hour", label="Hours", help=help)
        with st.container(), suppress(progress.Waiting):
            _dates(dataset)
        controls.settings(TripParams, "min_events")
        if dataset.kind == "events":
            controls.settings(MatrixParams, "drop_indoor", "indoor_words", "metro_words")
        else:
            controls.settings(GridParams)
        controls.settings(FactorParams, "seed")


def _dates(dataset: Dataset) -> None:
    """The data's own first and last dates stand for no limit."""
    overview = progress.computed("Counting the rows", Recipe(overview_of, dataset))
    first, last = (moment.date() for moment in overview.span(dataset.timezone))
    params = state.document().mobilicities.trips
    for name, end, held in zip(("first_date", "last_date"), (first, last), params.dates, strict=True):

        def write(day: date, name: str = name, end: date = end) -> None:
            state.set_params(TripParams, **{name: "" if day == end else day.isoformat()})

        label, value = params.specs()[name].label, min(max(held, first), last)
        limits: dict[str, Any] = {"min_value": first, "max_value": last, "format": "YYYY-MM-DD"}
        controls.bound(st.date_input, label, key=f"TripParams.{name}", value=value, write=write, **limits)
