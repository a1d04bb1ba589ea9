"""One person's centres, and how far to trust them."""

from dataclasses import replace

import streamlit as st

from mobilens.core.centres.person import find_person
from mobilens.core.centres.space import Fitter
from mobilens.core.data.subsets import one_person
from mobilens.core.views.centres.findings import far_trips_note, person_finding
from mobilens.core.views.centres.person_map import LAYERS, person_map, trajectory
from mobilens.core.views.centres.score_charts import cover_curves
from mobilens.pages.parts import navigation
from mobilens.pages.parts.centres import people, sidebar
from mobilens.pages.parts.centres.person_tabs import PersonTabs
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, text
from mobilens.pages.parts.widgets.figures import show

navigation.enter(__file__)
dataset = state.need_data("gps", "See one person's activity centres, from GPS traces, visits or a tower log")
study = state.project().centres
params = study.centres

with st.sidebar:
    name = people.picker(dataset)
    sidebar.sliders()
    offered = [layer for layer in LAYERS if layer != "Trajectory" or dataset.kind != "places"]
    layers = controls.choice(
        st.pills, "Layers", key="person_layers", default=offered[:3], options=offered, selection_mode="multi"
    )
    sidebar.others(dataset)

records = (name, study.stays, study.places, study.filters)
with st.spinner("Fitting. The first fit on a computer also compiles the method, which takes some seconds."):
    person = state.remembered(("person", records), lambda: find_person(dataset, name, study.settings))
    any_bounds = replace(params, k_min=1, k_max=1)
    fitter = state.remembered(("fitter", records, any_bounds), lambda: Fitter(person.places, params))
    space = fitter.space(params.k_min, params.k_max)
choice = study.choices.get(name)
fit = fitter.fit(choice.k) if choice else space.best

text.finding(person_finding(space, fit, person.measure))
notes = [
    f"k = {fit.k} is chosen by hand; the method's k* is {space.k}." if choice else "",
    f"Too little data to trust k*: {person.shortfall}." if person.shortfall else "",
    far_trips_note(space, person.measure),
    f"{len(space.cloud):,} places, weighed "
    f"{'as in the file' if dataset.kind == 'places' else f'by {person.measure}'}.",
]
text.aside(" ".join(notes))

left, right = st.columns([5, 3], gap="medium")
with right:
    curves = st.container()
    grown = controls.choice(
        st.slider,
        "Grow the circles",
        key="grown",
        default=100,
        min_value=0,
        max_value=100,
        format="%d%%",
        help="At full size the circles together have the area of the red one. The sooner they take in "
        "the person's time, the higher the cover score: the shaded area, from 0 to 1.",
    )
    with curves:
        show(cover_curves(space.fits | {fit.k: fit}, fit.k, grown / 100, person.measure, name), key="curves")
with left:
    track = (
        state.remembered(("track", name), lambda: trajectory(one_person(dataset, name)))
        if "Trajectory" in layers
        else None
    )
    show(
        person_map(person, space, fit, layers, area=grown / 100, track=track),
        key="person_map",
        width=560,
        height=440,
    )

PersonTabs(dataset, person, space, fit, records).show()
