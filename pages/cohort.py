"""Everyone's centres."""

from functools import partial

import streamlit as st

from mobilens.core.centres.study import describe
from mobilens.core.views.centres.cohort_charts import k_distribution
from mobilens.core.views.centres.cohort_maps import cells_map, centres_map
from mobilens.core.views.centres.findings import cohort_finding, confidence_note
from mobilens.pages.parts import navigation
from mobilens.pages.parts.centres import cohort_tabs, people, sidebar
from mobilens.pages.parts.centres.cohort_run import current_cohort
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, text
from mobilens.pages.parts.widgets.figures import show

navigation.enter(__file__)
dataset = state.need_data("gps", "See how many people have more than one centre, and who they are")
project = state.project()
if st.session_state.pop("person_chosen", False):
    st.switch_page("pages/person.py")

with st.sidebar:
    sidebar.sliders()
    flows = controls.choice(st.toggle, "Link first and second centres", key="centre_flows", default=True)
    sidebar.others(dataset)

heading = st.container()
with st.container():
    current = current_cohort(dataset)
cohort = current or project.centres.last_cohort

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
            text.caution(f"They were made with older settings: {describe(cohort.settings)}.")
            st.session_state["settings_in_view"] = describe(cohort.settings)
    left, right = st.columns([2, 1], gap="medium")
    with left:
        show(
            state.remembered(
                ("centres_map", cohort.settings, flows), partial(centres_map, cohort, flows=flows)
            ),
            key="cohort_map",
            width=600,
            height=440,
            on_pick=people.choose,
            for_sharing=partial(cells_map, cohort, flows=flows, min_people=project.privacy.min_people),
        )
    with right:
        show(k_distribution(cohort), key="k_distribution")
    cohort_tabs.show_all(dataset, cohort)
