"""One person's centres, and how far to trust them."""

import streamlit as st

from mobilens.core.centres import recipes
from mobilens.core.centres.space import Fitter
from mobilens.core.compute.recipe import Recipe
from mobilens.core.views.centres.findings import far_trips_note, person_finding
from mobilens.core.views.centres.person_map import LAYERS, person_map, trajectory
from mobilens.core.views.centres.score_charts import cover_curves
from mobilens.core.workshop.items import ChosenK
from mobilens.pages.parts import navigation
from mobilens.pages.parts.centres import people, sidebar
from mobilens.pages.parts.centres.person_tabs import PersonTabs
from mobilens.pages.parts.data.import_controls import need_data
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, progress, text
from mobilens.pages.parts.widgets.figures import show

FITTING = "Fitting (the first time on a computer also compiles the method)"

navigation.enter(__file__)
dataset = need_data("gps", "See one person's activity centres, from GPS traces, visits or a tower log")
document = state.document()
settings = state.tab().settings_in_view = document.centres

with st.sidebar:
    name = people.picker(dataset)
    sidebar.sliders()
    offered = [layer for layer in LAYERS if layer != "Trajectory" or dataset.kind != "places"]
    layers = controls.choice(
        st.pills, "Layers", "person_layers", offered[:3], options=offered, selection_mode="multi"
    )
    sidebar.others(dataset)

space = progress.computed(FITTING, recipes.space(dataset, name, settings))
person = progress.computed(FITTING, recipes.person(dataset, name, settings))
choice = document.find(ChosenK, name)
fit = (
    progress.computed(FITTING, Recipe(Fitter.fit, recipes.fitter(dataset, name, settings), choice.k))
    if choice
    else space.best
)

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
        "circles_percent",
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
        state.result(trajectory, Recipe(type(dataset).person, dataset, name))
        if "Trajectory" in layers
        else None
    )
    show(
        person_map(person, space, fit, layers, area=grown / 100, track=track),
        key="person_map",
        width=560,
        height=440,
    )

PersonTabs(dataset, person, space, fit, settings).show()
