"""Ordering and captioning scenes, and going back to where one was pinned."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import streamlit as st

from mobilens.core.data.dataset import Dataset
from mobilens.core.errors import MobilensError
from mobilens.core.views.figure import Map
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.items import ChosenK, Scene, new_id
from mobilens.core.workshop.slides import Slide, default_scenes, shows_mobilicities, slides
from mobilens.core.workshop.undo import typed_too_late

from ..centres.cohort_run import cohort_for, last_cohort
from ..mobilicities import sidebar
from ..navigation import PAGES
from ..session import state
from ..widgets import controls, progress, text
from ..widgets.pinning import save_buttons, thumbnail


def current_slides(dataset: Dataset) -> tuple[Document, list[Slide]]:
    """The document, and its slides. With no scene pinned, first runs the method that suits the data."""
    project, fitted = state.project(), False
    if not (document := project.document).scenes:
        if shows_mobilicities(dataset, document):
            with suppress(MobilensError):  # a log too thin to factorise still has centres
                fitted = bool(sidebar.model_for(dataset, document.mobilicities))
        run = document.cohort_run
        if (
            (run or not fitted)
            and not last_cohort(dataset)
            and not cohort_for(dataset, run.settings if run else document.centres)
        ):
            raise progress.Waiting
    document = project.document
    key = (slides, dataset.fingerprint, document)
    return document, progress.needed("Making the slides", key, partial(slides, project, document))


def scenes(document: Document, deck: list[Slide]) -> None:
    if not document.scenes:
        controls.button(
            "Pin them, to caption and reorder", partial(_pin_defaults, document), key="pin_defaults"
        )
        for slide, column in zip(deck, cycle(st.columns(3))):
            with column:
                thumbnail(slide)
        return
    for at, (scene, slide) in enumerate(zip(document.scenes, deck, strict=True)):
        with st.container(border=True, key=f"scene_{scene.id}"):
            picture, words = st.columns([2, 3], gap="medium")
            with picture:
                thumbnail(slide)
            with words:
                _editor(scene, slide, at, len(deck))


def _pin_defaults(shown: Document) -> None:
    project = state.project()
    pinned = [
        replace(each, id=new_id(), data=project.data().fingerprint) for each in default_scenes(project, shown)
    ]
    state.edit(lambda document: replace(document, scenes=document.scenes or tuple(pinned)))


def _editor(scene: Scene, slide: Slide, at: int, count: int) -> None:
    def field(widget: Any, label: str, name: str, **options: Any) -> None:
        def write(value: Any) -> None:
            if isinstance(value, str) and not state.document().find(Scene, scene.id):
                state.edit(lambda document: typed_too_late(document, Scene, scene.id, **{name: value}))
                raise MobilensError(
                    "That scene was removed in another tab. The Undo tab has it, with what you typed."
                )
            state.edit(lambda document: document.change(Scene, scene.id, **{name: value}))

        controls.bound(
            widget, label, key=f"scene.{scene.id}.{name}", value=getattr(scene, name), write=write, **options
        )

    def button(label: str, change: Callable[[Document], Document], **options: Any) -> None:
        controls.button(label, partial(state.edit, change), key=f"scene.{scene.id}.{label}", **options)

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
        button("Earlier", lambda document: document.move(Scene, scene.id, -1), disabled=at == 0)
        button("Later", lambda document: document.move(Scene, scene.id, 1), disabled=at == count - 1)
        button("Remove", lambda document: document.remove(Scene, scene.id))
        if scene.page in PAGES:
            help = "Go back to its page, with the settings that it was pinned with."
            controls.button("Reopen", partial(_reopen, scene), key=f"scene.{scene.id}.reopen", help=help)
        save_buttons(
            slide.figure, f"scene.{scene.id}", slide.footnote, personal=scene.figure.person is not None
        )


def _reopen(scene: Scene) -> None:
    tab, settings = state.tab(), scene.settings
    if not isinstance(settings, str):
        state.edit(lambda document: document.with_settings(settings))
    if scene.page == "person" and (person := scene.figure.person) is not None:
        chosen = scene.chosen_k
        state.edit(lambda document: document.put(chosen) if chosen else document.remove(ChosenK, person))
    if isinstance(figure := scene.figure, Map):
        tab.shown.reopened_views[figure.bounds] = new_id(), figure.seen
    tab.select(**vars(scene.selection))
    tab.wanted_page = scene.page
