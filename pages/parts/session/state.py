"""The visitor's project, and the only ways that it is replaced."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from mobilens.core.data.dataset import Dataset
from mobilens.core.data.layers import ContextLayer
from mobilens.core.workshop import archive
from mobilens.core.workshop.project import Project
from mobilens.sample_data import SAMPLES

from ..widgets import text
from . import browser
from .visitors import Visitor, visitor_for

T = TypeVar("T")

REMEMBERED = 48


def recognise_visitor() -> None:
    known = st.session_state.get("visitor")
    st.session_state["visitor"] = visitor_for(known.token if known else browser.token())
    browser.connect(visitor().token)


def visitor() -> Visitor:
    return st.session_state["visitor"]


def project() -> Project:
    return visitor().project


def replace_project(new: Project, *, keep_old: bool = True) -> None:
    """Names, notes and scenes are never lost to one click: a project that has any can be gone back to."""
    current = visitor()
    if job := current.scratch.get("cohort_job"):
        job.cancelled.set()
    if keep_old and current.project.has_work:
        current.previous = current.project
        st.toast("The project that was open is kept. Go back to it on the Workshop page.", duration="long")
    # The street map was switched on for other data.
    current.project, current.scratch, current.street_map = new, {}, False


def load(dataset: Dataset) -> None:
    """Start on other data, or keep the work if this is the same file read with other options."""
    old = project()
    if old.dataset and old.dataset.name == dataset.name and old.dataset.people.equals(dataset.people):
        replace_project(old.reread(dataset), keep_old=False)
    else:
        replace_project(Project(dataset=dataset))


def open_project(path: Path) -> None:
    replace_project(archive.open_project(path))


def open_sample(key: str) -> None:
    from mobilens.core.ingest import read, read_layer, read_table

    sample = SAMPLES[key]
    dataset = read(*sample.files, towers=sample.towers, timezone=sample.timezone)
    new = Project(
        dataset=replace(dataset, name=sample.title, simulated=True),
        layers=[ContextLayer(name, read_layer(path)) for name, path in sample.layers.items()],
    )
    new.centres.attributes = read_table(sample.attributes) if sample.attributes else None
    replace_project(new)


def need_data(sample: str, needs: str, suits: Callable[[Dataset], bool] = lambda _: True) -> Dataset:
    """The loaded data if it suits the page. Otherwise say what the page `needs`, offer a sample and stop."""
    dataset = project().dataset
    if dataset is None or not suits(dataset):
        text.finding(needs)
        with st.container(horizontal=True, vertical_alignment="center"):
            label = "Open the simulated sample" + (" instead" if dataset else "")
            st.button(label, type="primary", on_click=open_sample, args=(sample,))
            st.page_link("pages/data.py", label="Or bring your own data")
        st.stop()
    return dataset


def settings_in_view() -> str:
    """The settings behind the figures of the open page, in words."""
    return st.session_state.get("settings_in_view", "")


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, kept until the data changes. The key holds every setting that the value depends on."""
    memory: dict[Hashable, Any] = visitor().scratch.setdefault("remembered", {})
    value = memory.pop(key) if key in memory else compute()
    memory[key] = value
    if len(memory) > REMEMBERED:
        del memory[next(iter(memory))]
    return value
