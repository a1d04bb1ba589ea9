"""The foot of the sidebar: what lies under every map."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

import streamlit as st

from mobilens.core.data.layers import ContextLayer
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import dropped_note, read_layer
from mobilens.core.workshop.document import Document

from ..session import state
from ..session.tab import Notice
from . import controls, street_map, text, uploads


def map_options() -> None:
    street_map.toggle()
    panel = st.expander("Context layers", key="context_layers", on_change="rerun")
    if panel.open:
        with panel:
            for layer in state.document().layers:
                _listed(layer)
            uploader("sidebar")
            street_map.style_box()


def _listed(layer: ContextLayer) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        controls.bound(
            st.checkbox,
            text.literal(layer.name),
            key=f"layer.{layer.id}",
            value=layer.drawn,
            write=lambda drawn: state.edit(
                lambda document: document.change(ContextLayer, layer.id, drawn=drawn)
            ),
            width="stretch",
        )
        remove = partial(state.edit, lambda document: document.remove(ContextLayer, layer.id))
        controls.button("Remove", remove, key=f"remove_layer.{layer.id}", type="tertiary")


def add(*layers: ContextLayer) -> None:
    state.edit(lambda document: reduce(Document.put, layers, document))


def uploader(
    place: str, label: str = "Add lines, points or zones", then: Callable[[ContextLayer], object] = id
) -> None:
    """Adds each uploaded file as a layer, in place of any of the same name, and hands it to `then`."""

    def take(paths: tuple[Path, ...], _: object) -> None:
        notes = []
        for path in paths:
            try:
                add(layer := ContextLayer(path.stem.replace("_", " "), read_layer(path)))
                then(layer)
                notes.append(dropped_note(layer.features))
            except MobilensError as error:
                notes.append(str(error))
        if any(notes):
            state.tab().notice = Notice(" ".join(notes), warning=True)

    help = "GeoJSON, GeoPackage, a zipped shapefile, KML, or a table with latitude and longitude."
    uploads.uploader(label, f"layers.{place}", take, accept_multiple_files=True, help=help)
