"""The dialog that pins a figure as a scene, or saves it as a picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mobilens.core.errors import MobilensError
from mobilens.core.views.figure import Figure, Map, Seen
from mobilens.core.views.render.ground import Ground
from mobilens.core.views.render.picture import preview, to_png, to_svg
from mobilens.core.workshop.ground import ground_recipe
from mobilens.core.workshop.items import ChosenK, MethodSettings, Scene
from mobilens.core.workshop.privacy import holds_individuals
from mobilens.core.workshop.slides import Slide, slides

from ..session import state
from . import text


def open_dialog(
    figure: Figure,
    for_sharing: Callable[..., Figure] | None,
    settings: MethodSettings | None,
    seen: dict[str, Any] | None = None,
) -> None:
    """`seen` is a map's view and legend. The tab holds the dialog, so that it stays open through a rerun."""

    def as_seen(each: Figure) -> Figure:
        if not (seen and isinstance(each, Map) and isinstance(figure, Map)):
            return each
        # Small multiples for sharing may be laid out anew, and the view would then be of something else.
        view = tuple(seen["view"]) if seen["view"] and each.bounds == figure.bounds else None
        return each.as_seen(Seen(view, tuple(seen["hidden"]), seen["isolated"]))

    tab, dataset = state.tab(), state.project().dataset
    shared = as_seen(for_sharing(min_people=state.document().privacy.min_people) if for_sharing else figure)
    scene = Scene(
        title=shared.title,
        figure=shared,
        settings=settings or "",
        chosen_k=None if figure.person is None else state.document().find(ChosenK, figure.person),
        page=tab.page,
        selection=state.selection(),
        data=dataset.fingerprint if dataset else "",
    )
    tab.shown.dialog = partial(_keep, scene, as_seen(figure))


def _close_dialog() -> None:
    state.tab().shown.dialog = None


@st.dialog("Pin or save", width="large", on_dismiss=_close_dialog)
def _keep(scene: Scene, on_screen: Figure) -> None:
    project, tab = state.project(), state.tab()
    if tab.shown.dialog is None or tab.shown.workspace is not tab.visitor.workspace:
        st.rerun()

    def pin() -> None:
        """The scene has its id already, so a second click pins nothing more."""
        title, caption = (state.widget_value(f"{part}.{scene.id}") for part in ("pin_title", "pin_caption"))
        state.edit(lambda document: document.put(replace(scene, title=title or scene.title, caption=caption)))
        tab.toasts.append(f"Pinned as scene {len(project.document.scenes)}. Find it on the Workshop page.")
        _close_dialog()

    shown, choices = st.columns([2, 1], gap="medium") if project.dataset else (None, st.container())
    with choices:
        if project.dataset:
            with st.form(f"pin.{scene.id}", border=False):
                st.text_input("Scene title", placeholder=scene.title, key=f"pin_title.{scene.id}")
                st.text_input("Caption", key=f"pin_caption.{scene.id}")
                st.form_submit_button("Pin as a scene", type="primary", on_click=tab.action(pin))
        personal = holds_individuals(on_screen, project.document.privacy.min_people)
        text.aside(f"Or save it as it is on the page{', with individual data' * personal}:")
        footnote = f"{project.provenance} {'Holds individual data.' * personal}"
        save_buttons(on_screen, "picture", footnote, personal=personal)
    if shown:
        with shown:
            slide = slides(project, project.document.put(scene))[-1]
            text.aside("As a scene, this is what others will see.")
            thumbnail(slide)
            text.aside(slide.footnote)


def thumbnail(slide: Slide) -> None:
    project = state.project()
    try:
        picture = state.result(
            preview, slide.figure, ground_recipe(project.data(), project.document), slide.footnote
        )
        st.image(picture, alt=slide.figure.alt, width="stretch")
    except MobilensError as error:
        text.aside(str(error))


def save_buttons(figure: Figure, key: str, footnote: str, *, personal: bool) -> None:
    # The builders run later, outside the page, so they are given all that they need now.
    project = state.project()
    ground = ground_recipe(project.dataset, project.document) if project.dataset else None

    def drawn(draw: Callable[[Figure, Ground | None, str], Any]) -> Any:
        return draw(figure, project.results.get(ground) if ground else None, footnote)

    name = f"mobilens-{'map' if isinstance(figure, Map) else 'chart'}{'-individual-data' if personal else ''}"
    with st.container(horizontal=True):
        st.download_button("PNG", lambda: drawn(to_png), f"{name}.png", key=f"{key}.png", on_click="ignore")
        st.download_button("SVG", lambda: drawn(to_svg), f"{name}.svg", key=f"{key}.svg", on_click="ignore")
