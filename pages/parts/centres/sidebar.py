"""The sidebar that the Person and Cohort pages share."""

import streamlit as st

from mobilens.core.centres import CentreParams
from mobilens.core.data.dataset import Dataset
from mobilens.core.stays import Filters, PlaceParams, StayParams

from ..widgets import controls


def sliders() -> None:
    controls.settings(CentreParams, "trim")
    help = "k is a person's number of centres. The best k between these bounds is called k*."
    controls.span(CentreParams, "k_min", "k_max", label="Bounds on k", help=help)


def others(dataset: Dataset) -> None:
    timed = dataset.kind != "places"
    method = st.expander("Stays and regions", key="centre_method", on_change="rerun")
    if method.open:
        with method:
            controls.settings(CentreParams, "keep_far_trips", "far_km", "far_share")
            if dataset.kind == "fixes":
                controls.settings(StayParams)
            if dataset.kind not in ("places", "events"):
                controls.settings(PlaceParams, "place_radius_m", "grouping")
            if timed:
                controls.settings(PlaceParams, "weigh_by")
                controls.settings(CentreParams, "home_from")
            if dataset.kind in ("check-ins", "events", "trips"):
                controls.settings(PlaceParams, "event_minutes")
            controls.settings(CentreParams, "full_references", "seed")
    filters = st.expander("Filters", key="centre_filters", on_change="rerun")
    if filters.open:
        with filters:
            controls.settings(CentreParams, "count_thin")
            if timed:
                controls.settings(Filters, *(name for name in Filters.specs() if name != "study_area"))
