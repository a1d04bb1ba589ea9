"""One person's centres, and how far to trust them."""

import streamlit as st

from mobilens.core.centres import Settings, recipes
from mobilens.core.centres.cohort import centre_columns
from mobilens.core.centres.home import home_of
from mobilens.core.centres.person import Person
from mobilens.core.centres.space import Fitter
from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.area import EVERYWHERE
from mobilens.core.stays import Filters
from mobilens.core.views.centres.findings import LONE_TRIPS, person_finding, regions_note
from mobilens.core.views.centres.person_map import LAYERS, person_map, trajectory
from mobilens.core.views.centres.score_charts import cover_curves
from mobilens.core.views.in_force import in_force
from mobilens.core.wording import counted
from mobilens.core.workshop.items import ChosenK
from mobilens.pages.parts import navigation
from mobilens.pages.parts.centres import people, person_head, sidebar
from mobilens.pages.parts.centres.person_tabs import PersonTabs
from mobilens.pages.parts.data.import_controls import need_data
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, progress, scope, text
from mobilens.pages.parts.widgets.figures import show

FITTING = "Fitting (the first time on a computer also compiles the method)"

navigation.enter(__file__)
dataset = need_data("gps", "See one person's activity centres, from GPS traces, visits, trips or a tower log")
document = state.document()
settings = state.tab().settings_in_view = document.centres

with st.sidebar:
    # The first to show goes by the default settings, so that a slider never changes the person.
    someone = recipes.someone(dataset, Settings(filters=Filters(**vars(settings.filters.area))))
    name = people.picker(dataset, lambda: progress.computed(FITTING, someone))
    region_box = st.container()
    sidebar.sliders()
    offered = [layer for layer in LAYERS if layer != "Trajectory" or dataset.kind != "places"]
    layers = controls.choice(
        st.pills, "Layers", "person_layers", offered[:3], options=offered, selection_mode="multi"
    )
    sidebar.others(dataset)

region = state.selection().region
space = progress.computed(FITTING, recipes.space(dataset, name, settings, region))
person = progress.computed(FITTING, recipes.person(dataset, name, settings))
choice = None if space.region else document.find(ChosenK, name)
fit = (
    progress.computed(FITTING, Recipe(Fitter.fit, recipes.fitter(dataset, name, settings, region), choice.k))
    if choice
    else space.best
)
near = state.result(Person.in_region, person, space)
home = None if space.region else home_of(near, settings.centres)
centres = person_head.named_centres(centre_columns(near, fit, home), document.zones)
area = scope.study_area(dataset, settings.filters.area)

text.finding(person_finding(space, fit, person))
if dataset.has_lone_trips:
    text.caution(LONE_TRIPS)
notes = [
    f"k = {fit.k} is chosen by hand; the method's k* is {space.k}." if choice else "",
    f"Too little data to trust k*: {near.shortfall}." if near.shortfall else "",
    f"{counted(len(space.cloud), 'place')}, weighed "
    f"{'as in the file' if dataset.kind == 'places' else f'by {person.measure}'}.",
    f"{person.inferred:.0%} of all their hours are inferred "
    f"{'where trips do not join up' if dataset.kind == 'trips' else 'from silences'}."
    if person.inferred >= 0.005
    else "",
    f"They live outside {area.name}." if home and not area.contains(home.lat, home.lon) else "",
]
if space.regions.any():
    regions = person_head.regions_table(person, space)
    notes.append(regions_note(regions, space.region, person.measure))
    with region_box:
        person_head.region_picker(regions)
with st.container(gap="xsmall"):
    text.aside(" ".join(filter(None, notes)))
    clipped = area if area.wkt else EVERYWHERE  # the main city drops nobody's records
    scope.note(clipped, in_force(settings, clipped))
    person_head.centre_cards(centres)

left, right = st.columns([5, 3], gap="medium")
grown = max(state.selection().circles_percent, 1)
with right:
    show(cover_curves(space.fits | {fit.k: fit}, fit.k, grown / 100, person.measure, name), key="curves")
    text.aside(
        "At full size the circles together have the area of the red one. The sooner they take in the "
        f"person's {person.measure}, the higher the cover score: the shaded area, from 0 to 1."
    )
with left:
    track = (
        state.result(trajectory, Recipe(type(dataset).person, dataset, name))
        if "Trajectory" in layers
        else None
    )
    show(
        person_map(person, space, fit, layers, percent=grown, track=track),
        key="person_map",
        height=385,
        on_growth=lambda percent: state.tab().select(circles_percent=percent),
    )

PersonTabs(dataset, person, near, space, fit, centres, settings).show()
