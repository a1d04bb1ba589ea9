"""Prepare, present and hand out the work."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from mobilens.core.wording import counted
from mobilens.core.workshop.privacy import PrivacyParams
from mobilens.core.workshop.slides import Slide
from mobilens.pages.parts import navigation
from mobilens.pages.parts.data.import_controls import need_data
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, downloads, progress, text
from mobilens.pages.parts.widgets.tabs import lazy_tabs
from mobilens.pages.parts.workshop import files, history, scenes

navigation.enter(__file__)
with st.sidebar:
    files.project_file()
dataset = need_data(
    "towers", "Pin scenes, present them and hand them out. First open some data, or a saved project"
)

document = state.document()
count = len(document.scenes)
text.finding(
    f"{count} scene{' is' if count == 1 else 's are'} ready to present"
    if count
    else "No scenes are pinned, so the main figures stand in"
)
text.aside(
    "Pin any map or chart with its “Pin or save” button. The presentation and the report show no ids, and "
    f"leave out groups of fewer than {document.privacy.min_people} people. That lowers the risk; it does not "
    "make the data anonymous."
)
deck: list[Slide] | None = None
with st.container(), suppress(progress.Waiting):
    document, deck = scenes.current_slides(dataset)
    if blank := sum(slide.blank for slide in deck):
        text.caution(
            f"Too few people stand behind {counted(blank, 'figure')} to show anything. Lower the smallest "
            "group if that is safe, or pin a person, who then appears under a pseudonym."
        )


def present() -> None:
    tab = state.tab()
    tab.shown.slide, tab.wanted_page = 0, "present"


with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.button(
        "Present", present, key="present", type="primary", icon=":material/slideshow:", disabled=deck is None
    )
    files.report_button()
    controls.bound(
        st.text_input,
        "Report title",
        key="report_title",
        value=document.title,
        write=lambda title: state.edit(lambda latest: replace(latest, title=title or latest.title)),
    )
    with st.container(width=200):
        controls.settings(PrivacyParams)
with st.container():
    downloads.show()

lazy_tabs(
    {
        "Scenes": lambda: (
            text.aside("The main figures follow the run above.")
            if deck is None
            else scenes.scenes(document, deck)
        ),
        "Decision log": lambda: history.decisions(document),
        "Tables and GIS": files.tables,
        "Undo": lambda: history.losses(document),
    },
)
