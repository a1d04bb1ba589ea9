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
    INDOORS,
    FactorParams,
    GridParams,
    MatrixParams,
    MobilicitySettings,
    TripParams,
)
from mobilens.core.mobilicities.travel import Travel
from mobilens.core.views.in_force import in_force
from mobilens.core.views.mobilicities.findings import is_doubtful, outside_note, routes_note, stability_note
from mobilens.core.views.overview import overview_of

from ..data.import_controls import need_data
from ..session import state
from ..widgets import controls, progress, scope, text

SURVEYING = "Surveying the ranks"


def need_log(purpose: str) -> tuple[Dataset, MobilicitySettings]:
    dataset = need_data("towers", f"{purpose}, from a tower log, GPS traces or trips", has_times)
    settings = state.tab().settings_in_view = state.document().mobilicities
    return dataset, settings


def trips_for(dataset: Dataset, settings: MobilicitySettings) -> Travel:
    label = "Finding trips (the first time on a computer also compiles the method)"
    return progress.computed(label, recipes.trips_in_area(dataset, settings))


def model_for(dataset: Dataset, settings: MobilicitySettings) -> MobilicityModel:
    trips_for(dataset, settings)
    progress.computed("Finding the mobilicities", recipes.model(dataset, settings))
    return state.project().model(dataset, settings)


def scope_note(model: MobilicityModel) -> None:
    if model.travel.is_given:
        text.aside(routes_note(model.travel.during(model.matrix.params.period)))
    least, area = model.matrix.params.min_waypoints, model.travel.area
    scope.note(area, in_force(model.settings, area, min_waypoints=least), outside_note(model.matrix))


def thin_note(dataset: Dataset, model: MobilicityModel) -> tuple[str, bool]:
    """For a thin log, how stable the fit is, and whether to doubt it."""
    if not model.is_thin:
        return "", False
    stability = progress.computed("Testing stability", recipes.stability(dataset, model.settings))
    return stability_note(model, stability), is_doubtful(model, stability)


def warn_if_thin(dataset: Dataset, model: MobilicityModel) -> None:
    words, doubtful = thin_note(dataset, model)
    if not doubtful:
        if words:
            text.aside(words)
        return
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="thin"):
        text.caution(words)
        if model.matrix.params.weighting != "balanced":
            balance = partial(state.set_params, MatrixParams, weighting="balanced")
            controls.button("Balance the rows", balance, key="balance_rows")
        elif model.rank > 2 and state.tab().page != "rank":
            controls.button("Find a steadier rank", partial(_survey, dataset, model.settings), key="steadier")


def _survey(dataset: Dataset, settings: MobilicitySettings) -> None:
    """Starts the job that the Rank page then finds."""
    low, high = state.selection().survey_range
    work = partial(state.project().survey, dataset, settings, low, high)
    progress.start(SURVEYING, recipes.survey(dataset, settings, low, high).key, work)
    state.tab().wanted_page = "rank"


def filters(dataset: Dataset) -> None:
    panel = st.expander("Filters and settings", key="mobilicities_filters", on_change="rerun")
    if not panel.open:
        return
    with panel:
        controls.settings(MatrixParams, "period", "weighting", "min_waypoints")
        rows = "Trips that start" if dataset.kind == "trips" else "Events"
        help = f"{rows} outside these local hours are left out."
        controls.span(TripParams, "first_hour", "last_hour", label="Hours", help=help)
        with st.container(), suppress(progress.Waiting):
            _dates(dataset)
        controls.settings(TripParams, "min_events")
        if dataset.kind == "events":
            controls.settings(MatrixParams, *INDOORS)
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
