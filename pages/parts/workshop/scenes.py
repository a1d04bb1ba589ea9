"""Ordering and captioning scenes, and recording what the room decided."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from typing import Any

import pandas as pd
import streamlit as st

from mobilens.core.data.dataset import Dataset
from mobilens.core.errors import MobilensError
from mobilens.core.views.figure import Map
from mobilens.core.views.render.picture import to_svg
from mobilens.core.workshop.slides import Slide, default_scenes, slides

from ..centres.cohort_run import current_cohort
from ..mobilicities import sidebar
from ..session import state
from ..widgets import controls, text
from ..widgets.figures import save_buttons


def has_figures(dataset: Dataset) -> bool:
    """Whether there is anything to present. With no scene pinned, runs the method that suits the data."""
    project = state.project()
    study, centres = project.mobilicities, project.centres
    if project.scenes:
        return True
    if study.fits or (dataset.kind == "events" and not centres.last_cohort):
        sidebar.detect(study, dataset)
        with suppress(MobilensError):
            study.atlas(dataset)
            if not centres.last_cohort:
                return True
    return bool(current_cohort(dataset) or centres.last_cohort)


def current_slides() -> list[Slide]:
    project = state.project()
    centres, mobilicities = project.centres, project.mobilicities
    results: tuple[Hashable, ...] = (
        centres.last_cohort,
        centres.settings,
        id(centres.attributes),
        centres.within,
        *centres.edges.items(),
    )
    results += (
        mobilicities.describe(),
        bool(mobilicities.fits),
        mobilicities.last_survey,
        *mobilicities.names,
    )
    key = ("slides", project.privacy, *project.layers, *(project.scenes or results))
    return state.remembered(key, lambda: slides(project))


def scenes() -> None:
    project = state.project()
    if not project.scenes:
        if st.button("Pin them, to caption and reorder"):
            project.scenes.extend(default_scenes(project))
            st.rerun()
        for slide, column in zip(current_slides(), cycle(st.columns(3))):
            with column:
                _thumbnail(slide)
        return
    for at, slide in enumerate(current_slides()):
        with st.container(border=True):
            picture, words = st.columns([2, 3], gap="medium")
            with picture:
                _thumbnail(slide)
            with words:
                _editor(at, slide)


def _thumbnail(slide: Slide) -> None:
    svg = state.remembered(
        ("thumbnail", slide), lambda: to_svg(slide.figure, state.project().layers, slide.footnote)
    )
    st.image(svg, alt=slide.figure.alt, width="stretch")


def _editor(at: int, slide: Slide) -> None:
    pinned = state.project().scenes
    scene = pinned[at]

    def field(widget: Any, label: str, name: str, **options: Any) -> None:
        def write(value: Any) -> None:
            pinned[at] = replace(pinned[at], **{name: value})

        controls.bound(
            widget, label, key=f"scene.{at}.{name}", value=getattr(scene, name), write=write, **options
        )

    def move(to: int) -> None:
        pinned.insert(to, pinned.pop(at))

    field(st.text_input, f"Title of scene {at + 1}", "title")
    field(st.text_input, "Caption", "caption")
    if isinstance(scene.figure, Map) and scene.figure.person is not None:
        field(
            st.toggle,
            "Show this person's true positions",
            "true_positions",
            help="A centre is usually someone's home.",
        )
    text.aside(slide.footnote)
    with st.container(horizontal=True):
        st.button("Earlier", key=f"scene.{at}.up", disabled=at == 0, on_click=move, args=(at - 1,))
        st.button(
            "Later", key=f"scene.{at}.down", disabled=at == len(pinned) - 1, on_click=move, args=(at + 1,)
        )
        st.button("Remove", key=f"scene.{at}.remove", on_click=pinned.__delitem__, args=(at,))
        save_buttons(slide.figure, f"scene.{at}", slide.footnote, personal=scene.figure.person is not None)


def decisions() -> None:
    project = state.project()
    tried = {f"{each.method}: {each.settings}": each for each in project.decisions}
    if not tried:
        text.aside("Every setting that you try on the other pages is listed here.")
        return
    current = [f"Mobilicities: {project.mobilicities.describe()}", f"Centres: {project.centres.describe()}"]
    options = sorted(tried, key=lambda name: name not in current)

    def record() -> None:
        chosen = tried[st.session_state["decision"]]
        project.log(
            chosen.method, chosen.settings, st.session_state["decision_reason"].strip() or "No reason given"
        )

    with (
        st.form("decide", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.selectbox("The room chose", options, key="decision")
        st.text_input("Because", key="decision_reason")
        st.form_submit_button("Record", type="primary", on_click=record)
    rows = [
        (each.time[:16].replace("T", " "), each.method, each.settings, each.reason)
        for each in reversed(project.decisions)
    ]
    st.dataframe(
        pd.DataFrame(rows, columns=["When", "Method", "Settings", "Chosen because"]),
        hide_index=True,
        alt="The decision log",
    )
