"""Everyone's centres."""

from functools import partial

import streamlit as st

from mobilens.core.centres import CentreParams
from mobilens.core.views.centres.cohort_charts import k_distribution
from mobilens.core.views.centres.cohort_maps import cells_map, centres_map
from mobilens.core.views.centres.findings import (
    ENOUGH,
    LONE_TRIPS,
    NO_RESIDENT,
    cohort_finding,
    confidence_note,
    outsiders_note,
)
from mobilens.core.views.in_force import in_force
from mobilens.pages.parts import navigation
from mobilens.pages.parts.centres import cohort_tabs, people, sidebar
from mobilens.pages.parts.centres.cohort_run import cohort_for, last_cohort
from mobilens.pages.parts.data.import_controls import need_data
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, scope, text
from mobilens.pages.parts.widgets.figures import show

navigation.enter(__file__)
dataset = need_data("gps", "See how many people have more than one centre, and who they are")
document = state.document()

with st.sidebar:
    sidebar.sliders()
    flows = controls.choice(st.toggle, "Link first and second centres", "centre_flows")
    sidebar.others(dataset)

heading = st.container(gap="xsmall")
if dataset.has_lone_trips:
    text.caution(LONE_TRIPS)
with st.container():
    current = cohort_for(dataset, document.centres)
cohort = current or last_cohort(dataset)
state.tab().settings_in_view = cohort.settings if cohort else None

if cohort is None:
    with heading:
        text.finding("How many people have more than one centre?")
elif cohort.residents.empty:
    with heading:
        text.finding(NO_RESIDENT if len(cohort.people) else "Nobody has a place with these settings")
        scope.note(cohort.area, in_force(cohort.settings, cohort.area), outsiders_note(cohort))
    cohort_tabs.left_out(cohort)
else:
    with heading:
        text.finding(cohort_finding(cohort) if current else "These results are out of date")
        if current:
            text.aside(f"{confidence_note(cohort)} Click a centre to open its person.")
        else:
            text.caution(f"They were made with older settings: {cohort.settings.describe()}.")
        scope.note(cohort.area, in_force(cohort.settings, cohort.area), outsiders_note(cohort))
    left, right = st.columns([2, 1], gap="medium")
    with left:
        show(
            state.result(centres_map, cohort, flows=flows),
            key="cohort_map",
            height=420,
            on_pick=people.choose,
            for_sharing=partial(cells_map, cohort, flows=flows),
        )
    with right:
        if len(cohort.counted):
            show(k_distribution(cohort), key="k_distribution")
        else:
            text.aside(ENOUGH)
            count = partial(state.set_params, CentreParams, count_thin=True)
            controls.button("Count them anyway", count, key="count_thin")
    cohort_tabs.show_all(dataset, cohort)
