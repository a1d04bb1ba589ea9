"""The foot of the sidebar: what lies under every map."""

from dataclasses import replace

import streamlit as st

from mobilens.core.data.layers import ContextLayer
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import dropped_note, read_layer

from ..session import state
from ..session.uploads import saved
from . import controls, street_map, text


def map_options() -> None:
    street_map.toggle()
    panel = st.expander("Context layers", key="context_layers", on_change="rerun")
    if panel.open:
        with panel:
            _layer_list()
            uploader("sidebar")
            street_map.style_box()


def _layer_list() -> None:
    layers = state.project().layers
    for number, layer in enumerate(layers):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            controls.bound(
                st.checkbox,
                text.literal(layer.name),
                key=f"layer.{number}",
                value=layer.drawn,
                write=lambda drawn, at=number: layers.__setitem__(at, replace(layers[at], drawn=drawn)),  # type: ignore[misc]
                width="stretch",
            )
            st.button(
                "Remove",
                key=f"layer.{number}.remove",
                type="tertiary",
                on_click=layers.__delitem__,
                args=(number,),
            )


def uploader(place: str, label: str = "Add lines, points or zones") -> None:
    """Adds each uploaded file to `project.layers`, in place of any layer of the same name."""
    key = f"layer_upload.{place}.{st.session_state.get('layer_uploads', 0)}"

    def add() -> None:
        project = state.project()
        for upload in st.session_state[key]:
            try:
                with saved([upload]) as (path,):
                    layer = ContextLayer(path.stem.replace("_", " "), read_layer(path))
                project.layers[:] = [*(each for each in project.layers if each.name != layer.name), layer]
                if note := dropped_note(layer.features):
                    st.toast(text.literal(note), duration="infinite")
            except MobilensError as error:
                st.session_state["layer_problem"] = str(error)
        st.session_state["layer_uploads"] = st.session_state.get("layer_uploads", 0) + 1

    help = "GeoJSON, GeoPackage, a zipped shapefile, KML, or a table with latitude and longitude."
    st.file_uploader(label, key=key, accept_multiple_files=True, on_change=add, help=help)
    if problem := st.session_state.pop("layer_problem", None):
        text.problem(problem)
