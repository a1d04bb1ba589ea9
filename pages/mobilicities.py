"""The city's mobilicities: together, one by one, and against their context."""

from functools import partial

import streamlit as st

from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.params import FactorParams
from mobilens.core.mobilicities.profiles import time_profiles
from mobilens.core.views.mobilicities.findings import mobilicity_finding, model_finding, unled_note
from mobilens.core.views.mobilicities.maps import combined_map, single_map
from mobilens.core.views.mobilicities.profiles import mix_chart
from mobilens.core.wording import counted
from mobilens.pages.parts import navigation
from mobilens.pages.parts.mobilicities import names, sidebar
from mobilens.pages.parts.mobilicities.tabs import MobilicityTabs
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, text
from mobilens.pages.parts.widgets.figures import show

ALL = "All of them"
PLAYED_WAYPOINTS = 300_000
"""Enough for the hours' shape. All of a large log's would slow each change of rank."""

navigation.enter(__file__)
dataset, settings = sidebar.need_log("See the routes and districts that a city's people travel in")
tab = state.tab()

with st.sidebar:
    controls.settings(FactorParams, "rank")
    choices = st.container()
    sidebar.filters(dataset)

model = sidebar.model_for(dataset, settings)

with choices:
    held = state.selection().colour
    chosen = model.colours.index(held) if held in model.colours else None
    colour_of = dict(zip(model.labels, model.colours, strict=True))
    controls.bound(
        st.selectbox,
        "Show",
        key="mobilicities_shown",
        value=ALL if chosen is None else model.labels[chosen],
        write=lambda label: tab.select(colour=colour_of.get(label)),
        options=[ALL, *model.labels],
    )
    if chosen is not None:
        names.name_one(model, chosen)
        distinctive = controls.choice(
            st.slider,
            "Busiest to most distinctive",
            "distinctive",
            min_value=0.0,
            max_value=1.0,
            step=0.1,
            help=f"Which {model.travel.unit}s to ring and list: at 0 its heaviest, at 1 those most its own.",
        )
    label, help = (
        ("Show the cells", "Draw the grid's own cells instead of a smooth surface.")
        if model.travel.grid
        else (
            "Fill the areas",
            "Shade the ground nearest to each tower instead of drawing dots.",
        )
    )
    cells = controls.choice(st.toggle, label, "cells", help=help)

hourly = state.result(time_profiles, recipes.model(dataset, model.settings), PLAYED_WAYPOINTS)[0]
if chosen is None:
    text.finding(model_finding(model))
    make = partial(combined_map, model, hourly, cells=cells)
else:
    text.finding(mobilicity_finding(model, chosen))
    make = partial(single_map, model, chosen, hourly, cells=cells, distinctive=distinctive)
with st.container(gap="xsmall"):
    text.aside(
        f"A mobilicity is a set of {model.travel.unit}s that the same people pass on their way. It leads "
        f"those who travel most in it. {unled_note(model)} Click a {model.travel.unit} for its mix."
    )
    sidebar.scope_note(model)
    sidebar.warn_if_thin(dataset, model)
    names.absent(model)

row = model.matrix.tower_ids.get_indexer([state.selection().tower])[0]
main, *side = st.columns([2, 1] if row >= 0 else 1)
with main:
    show(
        make(),
        key="mobilicities_map",
        height=430,
        for_sharing=make,
        on_pick=lambda tower: tab.select(tower=None if tower == state.selection().tower else tower),
    )
for column in side:
    with column:
        passing = counted(int(model.matrix.tower_people[row]), "person passes", "people pass")
        text.aside(f"{'This cell' if model.travel.grid else model.travel.tower_names.iloc[row]}: {passing}.")
        show(mix_chart(model, row), key="tower_mix")
        controls.button("Close", partial(tab.select, tower=None), key="close_mix")

MobilicityTabs(dataset, model, chosen).show()
