"""The list of pages, and what surrounds each of them."""

from pathlib import Path

import streamlit as st

from mobilens.core.errors import EXPECTED, explained

from .data import import_controls
from .session import browser, state, warm_up
from .session.host import host
from .session.opening import resume
from .widgets import layers, progress, scope, status, text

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
    tab, name = state.recognise_visitor(), page.url_path or "data"
    wanted, tab.wanted_page = tab.wanted_page or st.session_state.pop("deep_link", ""), ""
    if wanted in PAGES and wanted != name:
        st.switch_page(f"pages/{wanted}.py")
    if tab.page not in ("", name):
        tab.shown.dialog = tab.notice = None
    tab.page, tab.settings_in_view = name, None
    st.logo(HERE / "logo.svg", size="large")
    st.html(HERE / "style.css")
    if opening := tab.visitor.opening:
        progress.wait_briefly(opening.job)
    # Asked first, so that `follow` cannot miss the project of a job that has just ended.
    ended = opening is None or not opening.job.running
    tab.follow()
    workspace = tab.shown.workspace
    before_restart = browser.connect(tab)
    tab.is_new &= not (workspace or opening)
    if before_restart and tab.is_new:
        resume(host(), tab.visitor, before_restart)
        st.rerun()
    with st.container(key="status"):
        status.notices()
        if opening and not (ended and name == "present"):
            import_controls.show_opening(opening, ended=ended)
        if name != "present":
            status.undo_button()
    with st.container(key="unseen_dialog"):
        if tab.shown.dialog:
            tab.shown.dialog()
    try:
        page.run()
        if workspace and (settings := tab.settings_in_view):
            tab.edit(lambda document: document.tried(settings))
    except progress.Waiting:
        pass
    except EXPECTED as error:
        text.problem(explained(error))
    if dataset := state.project().dataset:
        if name not in WITHOUT_MAPS:
            with st.sidebar:
                scope.sidebar()
                layers.map_options()
        warm_up.start(warm_up.mobilicities if dataset.kind in ("events", "trips") else warm_up.centres)
    else:
        warm_up.start(warm_up.first_map)


def enter(page_file: str) -> None:
    """Every page's first call. The first link after a start skips app.py, so go round through it."""
    if "tab" not in st.session_state:
        st.session_state["deep_link"] = Path(page_file).stem
        st.switch_page("app.py", query_params=st.query_params.to_dict())
