"""The foot of the sidebar: what lies under every map."""

from collections.abc import Callable
from functools import partial, reduce

import streamlit as st

from mobilens.core.data.layers import ContextLayer
from mobilens.core.ground.streets import Streets
from mobilens.core.ingest import dropped_note
from mobilens.core.ingest.extras import layer_in
from mobilens.core.workshop.document import Document

from ..session import state
from ..session.held import Held
from ..session.tab import Notice
from . import controls, held_files, street_map, streets, text

ON_PAGES = ("layers.zones", "layers.networks")
"""These uploaders go once they have a layer, so the sidebar takes over their files."""


def map_options() -> None:
    street_map.toggle()
    streets.panel()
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


def add(*layers: ContextLayer | Streets) -> None:
    state.edit(lambda document: reduce(Document.put, layers, document))


def uploader(
    place: str, label: str = "Add lines, points or zones", then: Callable[[ContextLayer], object] = id
) -> None:
    """Adds each uploaded file as a layer, in place of any of the same name, and hands it to `then`."""

    def use(held: Held) -> None:
        features = layer_in(held.path, held.params, held.guesses, areas=place in ("area", "zones"))
        name = held.path.stem + f", {held.guesses.layer}" * (len(held.guesses.layers) > 1)
        layer = ContextLayer(name.replace("_", " "), features)
        then(layer)  # a layer that does not serve is not added
        for old in state.document().layers:
            if old.features is held.table and old.id != layer.id:
                state.edit(partial(Document.remove, kind=ContextLayer, id=old.id))
        add(layer)
        held.table = features
        if note := dropped_note(features):
            earlier = state.tab().notice
            state.tab().notice = Notice(f"{earlier.text} {note}" if earlier else note, warning=True)

    help = "GeoJSON, GeoPackage, a zipped shapefile, KML, or a table with latitude and longitude."
    held_files.uploader(label, f"layers.{place}", use, accept_multiple_files=True, help=help)
    held_files.show(f"layers.{place}", held_files.POSITION, ON_PAGES if place == "sidebar" else ())
