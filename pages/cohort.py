"""Everyone's centres."""

from functools import partial

import streamlit as st

from mobilens.core.views.centres.cohort_charts import k_distribution
from mobilens.core.views.centres.cohort_maps import cells_map, centres_map
from mobilens.core.views.centres.findings import cohort_finding, confidence_note
from mobilens.pages.parts import navigation
from mobilens.pages.parts.centres import cohort_tabs, people, sidebar
from mobilens.pages.parts.centres.cohort_run import cohort_for, last_cohort
from mobilens.pages.parts.data.import_controls import need_data
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, text
from mobilens.pages.parts.widgets.figures import show

navigation.enter(__file__)
dataset = need_data("gps", "See how many people have more than one centre, and who they are")
document = state.document()

with st.sidebar:
    sidebar.sliders()
    flows = controls.choice(st.toggle, "Link first and second centres", "centre_flows")
    sidebar.others(dataset)

heading = st.container()
with st.container():
    current = cohort_for(dataset, document.centres)
cohort = current or last_cohort(dataset)
state.tab().settings_in_view = cohort.settings if cohort else None

if cohort is None:
    with heading:
        text.finding("How many people have more than one centre?")
elif cohort.people.empty:
    with heading:
        text.finding("Nobody has a place with these settings")
    cohort_tabs.left_out(cohort)
else:
    with heading:
        text.finding(cohort_finding(cohort) if current else "These results are out of date")
        if current:
            text.aside(f"{confidence_note(cohort)} Click a centre to open its person.")
        else:
            text.caution(f"They were made with older settings: {cohort.settings.describe()}.")
    left, right = st.columns([2, 1], gap="medium")
    with left:
        show(
            state.result(centres_map, cohort, flows=flows),
            key="cohort_map",
            width=600,
            height=440,
            on_pick=people.choose,
            for_sharing=partial(cells_map, cohort, flows=flows, min_people=document.privacy.min_people),
        )
    with right:
        show(k_distribution(cohort), key="k_distribution")
    cohort_tabs.show_all(dataset, cohort)
