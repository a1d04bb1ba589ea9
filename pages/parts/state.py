"""The visitor's project, and the only ways that it is replaced."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from core.dataset import Dataset
from core.layers import ContextLayer
from core.workshop.project import Project

from . import text
from .visitors import Visitor, visitor_for

T = TypeVar("T")

REMEMBERED = 48


def recognise_visitor() -> None:
    """Know the browser by a random cookie. A token in the address would travel with a shared link."""
    name = f"mobilens_{st.get_option('server.port')}"
    known = st.session_state.get("visitor")
    found = st.session_state["visitor"] = visitor_for(known.token if known else st.context.cookies.get(name))
    cookie = f"{name}={found.token}; path=/; SameSite=Strict"
    st.container(key="unseen").html(
        f"<script>document.cookie = {cookie!r}</script>", unsafe_allow_javascript=True
    )


def visitor() -> Visitor:
    return st.session_state["visitor"]


def project() -> Project:
    return visitor().project


def replace_project(new: Project) -> None:
    """The street map goes off: it was switched on for other data."""
    current = visitor()
    current.project, current.scratch, current.street_map = new, {}, False


def load(dataset: Dataset) -> None:
    """Start on other data."""
    replace_project(Project(dataset=dataset))


def open_sample(key: str) -> None:
    from core.ingest import read, read_layer
    from sample_data import SAMPLES

    sample = SAMPLES[key]
    dataset = read(*sample.files, towers=sample.towers, timezone=sample.timezone)
    layers = [ContextLayer(name, read_layer(path)) for name, path in sample.layers.items()]
    replace_project(Project(dataset=replace(dataset, name=sample.title, simulated=True), layers=layers))


def need_data(sample: str, needs: str, suits: Callable[[Dataset], bool] = lambda _: True) -> Dataset:
    """The loaded data if it suits the page. Otherwise say what the page `needs`, offer a sample and stop."""
    dataset = project().dataset
    if dataset is not None and suits(dataset):
        return dataset
    text.finding(needs)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Open the simulated sample" + (" instead" if dataset else "")
        st.button(label, type="primary", on_click=open_sample, args=(sample,))
        st.page_link("pages/data.py", label="Or bring your own data")
    st.stop()


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, kept until the data changes. The key holds every setting that the value depends on."""
    memory: dict[Hashable, Any] = visitor().scratch.setdefault("remembered", {})
    value = memory.pop(key) if key in memory else compute()
    memory[key] = value
    if len(memory) > REMEMBERED:
        del memory[next(iter(memory))]
    return value
