"""The list of pages, and what surrounds each of them."""

from pathlib import Path

import streamlit as st

from mobilens.core.errors import MobilensError

from .session import state, warm_up
from .widgets import layers, text

PAGES = {
    "data": "Data",
    "person": "Person",
    "cohort": "Cohort",
    "mobilicities": "Mobilicities",
    "rank": "Rank",
    "trips": "Trips",
    "workshop": "Workshop",
    "explainer": "How it works",
    "present": "Present",
}
WITHOUT_MAPS = ("explainer", "present")
METHODS = dict.fromkeys(["person", "cohort"], "Centres") | dict.fromkeys(
    ["mobilicities", "rank", "trips"], "Mobilicities"
)
HERE = Path(__file__).parent


def run() -> None:
    pages = [
        st.Page(
            f"pages/{name}.py",
            title=title,
            default=name == "data",
            visibility="hidden" if name == "present" else "visible",
        )
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.session_state["navigating"] = True
    if wanted := st.session_state.pop("wanted_page", None):
        st.switch_page(wanted)
    st.logo(HERE / "logo.svg", size="large")
    st.html(HERE / "style.css")
    state.recognise_visitor()
    project, method = state.project(), METHODS.get(page.url_path)
    study = project.centres if method == "Centres" else project.mobilicities
    st.session_state["settings_in_view"] = study.describe() if method else ""
    try:
        page.run()
        if method:
            project.log(method, study.describe())
    except MobilensError as error:
        text.problem(str(error))
    if state.project().dataset and page.url_path not in WITHOUT_MAPS:
        with st.sidebar:
            layers.map_options()
    if dataset := state.project().dataset:
        warm_up.start(warm_up.mobilicities if dataset.kind == "events" else warm_up.centres)
    else:
        warm_up.start(warm_up.first_map)


def enter(page_file: str) -> None:
    """Every page's first call. The first link after a start skips app.py, so go round through it."""
    if not st.session_state.get("navigating"):
        st.session_state["wanted_page"] = f"pages/{Path(page_file).name}"
        st.switch_page("app.py")
