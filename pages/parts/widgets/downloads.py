"""Files for the browser, made by a job and handed over when it ends."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from mobilens.core.compute.parallel import Progress
from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.errors import EXPECTED, explained

from ..session import browser, state
from ..session.jobs import Job
from ..session.workspace import Download
from . import controls, progress, text


def _basis() -> Hashable:
    project = state.project()
    return project.data().fingerprint, project.document.content


def button(label: str, name: str, write: Callable[[Path, Progress], object], **options: Any) -> None:
    """Starts `write`, for a file of this `name`."""

    def begin() -> None:
        folder, tab = TemporaryFolder(), state.tab()
        job = Job(f"Making {name}", partial(write, folder.path / name))
        tab.workspace().downloads.add(Download(name, job, folder, tab.id, _basis()))

    controls.button(label, begin, key=f"make.{name}", **options)


def show() -> None:
    """Each file's progress. A finished one downloads in the tab that asked, and any tab offers it."""
    tab = state.tab()
    downloads = tab.workspace().downloads
    for download in downloads.all():
        job, key, dismiss = download.job, f"download_{download.id}", partial(downloads.remove, download)
        if download.handed_over and download.basis != _basis():  # it would pass for the latest work
            dismiss()
            continue
        progress.wait_briefly(job)
        if job.running:
            progress.watch(job, dismiss)
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            if job.error:
                cause = explained(job.error) if isinstance(job.error, EXPECTED) else type(job.error).__name__
                text.problem(f"{download.name} could not be made. {cause}")
            else:
                read = (download.folder.path / download.name).read_bytes
                label = f"Ready: {text.literal(download.name)}"
                st.download_button(
                    label, read, download.name, key=key, on_click="ignore", icon=":material/download:"
                )
                download.handed_over = True
                if download.tab == tab.id:
                    browser.click_once(key)
            controls.button("Dismiss", dismiss, key=f"dismiss.{download.id}", type="tertiary")
