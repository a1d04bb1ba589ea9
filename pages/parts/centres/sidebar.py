"""The sidebar that the Person and Cohort pages share."""

import streamlit as st

from mobilens.core.data.dataset import Dataset

from ..session import state
from ..widgets import controls, text

EVERYWHERE = "Everywhere"


def sliders() -> None:
    study = state.project().centres
    controls.settings(study, "centres", "trim")
    help = "k is a person's number of centres. The best k between these bounds is called k*."
    controls.span(study, "centres", "k_min", "k_max", label="Bounds on k", help=help)


def others(dataset: Dataset) -> None:
    study, timed = state.project().centres, dataset.kind != "places"
    method = st.expander("Stays and far trips", key="centre_method", on_change="rerun")
    if method.open:
        with method:
            controls.settings(study, "centres", "keep_far_trips", "far_km", "far_share")
            if dataset.kind == "fixes":
                controls.settings(study, "stays")
            if dataset.kind not in ("places", "events"):
                controls.settings(study, "places", "place_radius_m", "grouping")
            if timed:
                controls.settings(study, "places", "weigh_by")
            if dataset.kind in ("check-ins", "events"):
                controls.settings(study, "places", "event_minutes")
            controls.settings(study, "centres", "seed")
    filters = st.expander("Filters", key="centre_filters", on_change="rerun")
    if filters.open:
        with filters:
            _study_area()
            if timed:
                controls.settings(study, "filters")


def _study_area() -> None:
    project = state.project()
    areas = {layer.name: layer.outline_wkt for layer in project.layers if layer.shape == "areas"}
    if not areas and not project.centres.filters.area_wkt:
        text.aside("To keep to a study area, add its outline under Context layers.")
        return
    areas = {EVERYWHERE: "", **areas}
    if project.centres.filters.area_wkt not in areas.values():
        areas["A removed layer"] = project.centres.filters.area_wkt
    controls.bound(
        st.selectbox,
        "Study area",
        key="study_area",
        options=list(areas),
        value=next(name for name, wkt in areas.items() if wkt == project.centres.filters.area_wkt),
        write=lambda name: controls.change(project.centres, "filters", area_wkt=areas[name]),
        help="Records outside it are dropped.",
    )
