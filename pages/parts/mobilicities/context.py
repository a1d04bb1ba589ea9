"""The tabs that set mobilicities against the context layers."""

from typing import Any

import streamlit as st

from mobilens.core.data.layers import ContextLayer
from mobilens.core.mobilicities import context
from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.core.mobilicities.travel import Travel
from mobilens.core.views.mobilicities.context import (
    association_chart,
    association_finding,
    choropleth,
    labelled_map,
    zone_chart,
)

from ..session import state
from ..widgets import controls, layers, text
from ..widgets.figures import show, wide

WHOLE = "Whole layers"


def _labels(
    travel: Travel, chosen: tuple[ContextLayer, ...], split: str, within_m: int
) -> dict[str, context.Mask]:
    groups: dict[str, Any] = {}
    for layer in chosen:
        features = layer.features
        parts = context.split_layer(features, split) if split in context.group_columns(features) else {}
        groups |= {f"{layer.name}: {value}": part for value, part in parts.items()} or {layer.name: features}
    return context.label_towers(travel.towers, groups, within_m)


def networks(model: MobilicityModel) -> None:
    known = {layer.name: layer for layer in state.document().layers}
    if not known:
        text.aside("Add metro lines, stations or highways to see which mobilicities run near them.")
        layers.uploader("networks")
        return
    results = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = [name for name, layer in known.items() if layer.shape != "areas"]
        names = controls.choice(st.multiselect, "Layers", "near_layers", usual, options=list(known))
        columns = sorted({each for name in names for each in context.group_columns(known[name].features)})
        split = controls.choice(st.selectbox, "Split by", "near_split", options=[WHOLE, *columns], width=160)
        within = controls.choice(
            st.number_input,
            "Within (m)",
            "near_m",
            context.NEAR_M,
            min_value=0,
            max_value=10_000,
            step=50,
            width=140,
        )
    labels = state.result(_labels, model.travel, tuple(known[name] for name in names), split, within)
    table = context.associations(model, labels)
    with results:
        with st.container(gap=None):
            for sentence in association_finding(model, table):
                st.text(sentence)
        if empty := [name for name in labels if name not in set(table["label"])]:
            text.aside(f"No {model.travel.unit} is within {within:,} m of: {', '.join(empty)}.")
        if len(table):
            show(association_chart(model, table, within, wide()), key="associations")
    if len(table) and controls.choice(st.toggle, f"Map these {model.travel.unit}s", "near_map"):
        show(labelled_map(model, labels), key="labelled_map")


def zones(model: MobilicityModel) -> None:
    offered = {
        f"{layer.name}: {column}": (layer, column)
        for layer in state.document().layers
        if layer.shape == "areas"
        for column in context.number_columns(layer.features)
    }
    if not offered:
        text.aside("Add zones with a number for each, such as income, to see where each mobilicity travels.")
        layers.uploader("zones")
        return
    layer, column = offered[
        controls.choice(st.selectbox, "Attribute", "zone_column", options=list(offered), width=420)
    ]
    left, right = st.columns(2)
    with left:
        show(choropleth(model, layer, column), key="choropleth", height=360)
    with right:
        profiles = context.zone_profiles(model, layer, column)
        if profiles.empty:
            text.aside(f"No {model.travel.unit} lies in a zone that has a value.")
            return
        show(zone_chart(model, profiles, column), key="zone_profiles")
        if profiles["covered"].min() < 0.95:
            text.aside(
                f"As little as {profiles['covered'].min():.0%} of a mobilicity lies in zones with a value."
            )
