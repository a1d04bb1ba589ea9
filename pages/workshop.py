"""Prepare, present and hand out the work."""

import streamlit as st

from mobilens.core.wording import counted
from mobilens.pages.parts import navigation
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, text
from mobilens.pages.parts.widgets.tabs import lazy_tabs
from mobilens.pages.parts.workshop import files, scenes

navigation.enter(__file__)
project = state.project()
with st.sidebar:
    files.project_file()
dataset = state.need_data(
    "towers", "Pin scenes, present them and hand them out. First open some data, or a saved project"
)

count = len(project.scenes)
text.finding(
    f"{count} scene{' is' if count == 1 else 's are'} ready to present"
    if count
    else "No scenes are pinned, so the main figures stand in"
)
text.aside(
    "Pin any map or chart with its “Pin or save” button. The presentation and the report show no ids, and "
    f"leave out groups of fewer than {project.privacy.min_people} people. That lowers the risk; it does not "
    "make the data anonymous."
)
with st.container():
    if not scenes.has_figures(dataset):
        st.stop()
    if blank := sum(slide.blank for slide in scenes.current_slides()):
        text.caution(
            f"Too few people stand behind {counted(blank, 'figure')} to show anything. Lower the "
            "smallest group if "
            "that is safe, or pin a person, who then appears under a pseudonym."
        )
with st.container(horizontal=True, vertical_alignment="bottom"):
    if st.button("Present", type="primary", icon=":material/slideshow:"):
        state.visitor().scratch["slide"] = 0
        st.switch_page("pages/present.py")
    files.report_button()
    controls.bound(
        st.text_input,
        "Report title",
        key="report_title",
        value=project.title,
        write=lambda title: setattr(project, "title", title),
    )
    with st.container(width=200):
        controls.settings(project, "privacy")

lazy_tabs(
    "workshop_tabs",
    {
        "Scenes": scenes.scenes,
        "Decision log": scenes.decisions,
        "Tables and GIS": files.tables,
    },
)
