"""The sidebar that the Person and Cohort pages share."""

import streamlit as st

from mobilens.core.centres import CentreParams
from mobilens.core.data.dataset import Dataset
from mobilens.core.stays import Filters, PlaceParams, StayParams

from ..session import state
from ..widgets import controls, text

EVERYWHERE = "Everywhere"


def sliders() -> None:
    controls.settings(CentreParams, "trim")
    help = "k is a person's number of centres. The best k between these bounds is called k*."
    controls.span(CentreParams, "k_min", "k_max", label="Bounds on k", help=help)


def others(dataset: Dataset) -> None:
    timed = dataset.kind != "places"
    method = st.expander("Stays and far trips", key="centre_method", on_change="rerun")
    if method.open:
        with method:
            controls.settings(CentreParams, "keep_far_trips", "far_km", "far_share")
            if dataset.kind == "fixes":
                controls.settings(StayParams)
            if dataset.kind not in ("places", "events"):
                controls.settings(PlaceParams, "place_radius_m", "grouping")
            if timed:
                controls.settings(PlaceParams, "weigh_by")
            if dataset.kind in ("check-ins", "events"):
                controls.settings(PlaceParams, "event_minutes")
            controls.settings(CentreParams, "seed")
    filters = st.expander("Filters", key="centre_filters", on_change="rerun")
    if filters.open:
        with filters:
            _study_area()
            if timed:
                controls.settings(Filters)


def _study_area() -> None:
    document = state.document()
    areas = {layer.name: layer.outline_wkt for layer in document.layers if layer.shape == "areas"}
    if not areas and not document.centres.filters.area_wkt:
        text.aside("To keep to a study area, add its outline under Context layers.")
        return
    areas = {EVERYWHERE: "", **areas}
    if document.centres.filters.area_wkt not in areas.values():
        areas["A removed layer"] = document.centres.filters.area_wkt
    controls.bound(
        st.selectbox,
        "Study area",
        key="study_area",
        options=list(areas),
        value=next(name for name, wkt in areas.items() if wkt == document.centres.filters.area_wkt),
        write=lambda name: state.set_params(Filters, area_wkt=areas[name]),
        help="Records outside it are dropped.",
    )
