"""What every finding rests on: the study area, the filters in force, and the method as published or not."""

from functools import partial

import shapely
import streamlit as st

from mobilens.core.centres import Settings
from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.area import EVERYTHING, MAIN_CITY, Area, AreaParams, area_of
from mobilens.core.data.dataset import Dataset
from mobilens.core.data.layers import ContextLayer

from ..session import state
from . import controls, layers, progress, text

CHOICES = {"The main city": MAIN_CITY, "Everything": EVERYTHING}
REMOVED = "A removed layer"
LISTED_ZONES, NAMED_ZONES = 2_000, 3


def study_area(dataset: Dataset, params: AreaParams) -> Area:
    return progress.computed("Finding the main city", Recipe(area_of, dataset, params))


def _take(area: AreaParams) -> None:
    state.edit(lambda document: document.in_area(area))


def note(area: Area, *sentences: str) -> None:
    """Under a finding: its filters, what they left out, and a way to drop the study area."""
    if not (words := " ".join(filter(None, sentences))):
        return
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="in_force"):
        text.in_force(words)
        if area:
            everything = partial(_take, AreaParams(study_area=EVERYTHING))
            controls.button("Take everything", everything, key="take_everything", type="tertiary")


def _take_zones(layer: ContextLayer, labels: list[str]) -> None:
    name = ", ".join(labels) if len(labels) <= NAMED_ZONES else f"{len(labels):,} zones of {layer.name}"
    _take(AreaParams(area_wkt=layer.outline_wkt(labels), area_name=name or layer.name))


def _picked(zoned: tuple[ContextLayer, ...], wkt: str) -> tuple[str, list[str]]:
    """The layer and the zones that an area was made of."""
    area = Area(wkt=wkt)
    for layer in zoned:
        lon, lat = shapely.get_coordinates(shapely.point_on_surface(layer.features.geometry.to_numpy())).T
        labels = sorted(
            {label for label, held in zip(layer.labels, area.contains(lat, lon), strict=False) if held}
        )
        if labels and layer.outline_wkt(labels) == wkt:
            return layer.name, [] if len(labels) == len(set(layer.labels)) else labels
    return REMOVED, []


def _area_controls() -> None:
    document = state.document()
    params = (
        document.centres.filters.area if document.centres.filters.area_wkt else document.mobilicities.area
    )
    zoned = {layer.name: layer for layer in document.layers if layer.shape == "areas"}
    chosen, labels = next(name for name, each in CHOICES.items() if each == params.study_area), list[str]()
    if params.area_wkt:
        chosen, labels = state.result(_picked, tuple(zoned.values()), params.area_wkt)

    def write(name: str) -> None:
        if name in CHOICES:
            _take(AreaParams(study_area=CHOICES[name]))
        elif name in zoned:
            _take_zones(zoned[name], [])

    controls.bound(
        st.selectbox,
        "Keep to",
        key="study_area",
        options=list(dict.fromkeys([*CHOICES, *zoned, chosen])),
        value=chosen,
        write=write,
        help="For both methods, every map and every export. The main city is found from the data, and "
        "people belong to an area by their home. With zones, records outside them are dropped.",
    )
    if (layer := zoned.get(chosen)) and params.area_wkt and 1 < len(set(layer.labels)) <= LISTED_ZONES:
        controls.bound(
            st.multiselect,
            "Zones",
            key="study_zones",
            options=sorted(set(layer.labels)),
            value=labels,
            write=partial(_take_zones, layer),
            placeholder="All of them",
        )
    if params.area_wkt != document.mobilicities.area.area_wkt:
        text.aside("This project was saved with a study area for centres only.")
        controls.button("Use it for mobilicities too", partial(_take, params), key="share_area")
    layers.uploader("area", "Or give a file of polygons", then=lambda layer: _take_zones(layer, []))


def sidebar() -> None:
    """The switch sets both methods. It shows the page's own, as a reopened scene restores only one."""
    document, in_view = state.document(), state.tab().settings_in_view
    centres, mobilicities = document.centres.is_published, document.mobilicities.is_published
    controls.bound(
        st.toggle,
        "As published",
        key="as_published",
        value=centres and mobilicities
        if in_view is None
        else centres
        if isinstance(in_view, Settings)
        else mobilicities,
        write=lambda on: state.edit(lambda latest: latest.as_published(on)),
        help="Turn off every departure from the two papers. On real data the results are worse, and centres "
        "take much longer.",
    )
    panel = st.expander("Study area", key="study_area_panel", on_change="rerun")
    if panel.open:
        with panel:
            _area_controls()
