"""The project's OpenStreetMap extract: adding one, and removing it."""

from functools import partial
from pathlib import Path

import streamlit as st

from mobilens.core.compute.parallel import Progress
from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.errors import EXPECTED, explained
from mobilens.core.ground.streets import Streets
from mobilens.core.workshop.streets import add_streets

from ..session import state
from ..session.jobs import Job
from . import controls, progress, text, uploads

JOB = "Reading streets"
SOURCES = (
    "Extracts are free from [download.geofabrik.de](https://download.geofabrik.de) and "
    "[extract.bbbike.org](https://extract.bbbike.org)."
)


def panel() -> None:
    """The bar stands outside the panel, so that maps get their streets even if that is closed."""
    job = state.tab().workspace().jobs.find(JOB)
    running = job is not None and job.running
    folded = st.expander("Streets from a file", key="streets_panel", on_change="rerun")
    if job and running:
        progress.watch(job, job.cancel)
    elif job:
        _ended(job)
    if folded.open and not running:
        with folded:
            _controls()


def _controls() -> None:
    if streets := state.document().streets:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.text(streets.name, width="stretch")
            remove = partial(state.edit, lambda document: document.remove(Streets, Streets.id))
            controls.button(
                "Remove",
                remove,
                key="remove_streets",
                type="tertiary",
                help="Its motorways and metro lines stay, under Context layers.",
            )
    label = f"{'Replace the' if streets else 'Add'} streets (.osm.pbf)"
    help = "An OpenStreetMap extract: streets, water and parks, with motorways and metro lines as layers."
    uploads.uploader(label, "streets", _start, help=help)
    st.caption(SOURCES)


def _start(paths: tuple[Path, ...], folder: TemporaryFolder) -> None:
    """The job itself edits the project, so that nobody need stay to watch it."""
    project = state.project()

    def work(advance: Progress) -> None:
        with folder:
            add_streets(project, paths[0], advance)

    progress.start(JOB, JOB, work)


def _ended(job: Job[None]) -> None:
    forget = partial(state.tab().workspace().jobs.drop, JOB)
    if isinstance(job.error, EXPECTED):
        text.problem(explained(job.error))
        controls.button("Dismiss", forget, key="dismiss_streets", type="tertiary")
        return
    forget()
    if not job.cancelled:
        job.result()  # raises what nobody expected
        st.rerun()  # the maps above may have been drawn before it ended
