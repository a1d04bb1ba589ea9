"""The frame round every map and chart: legend, bearings, text alternative, pinning and export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from mobilens.core.data.place_names import TOWNS_CREDIT
from mobilens.core.views.figure import Chart, Figure, Map
from mobilens.core.views.render.bearings import with_bearings
from mobilens.core.views.render.charts import is_single_view, sized_spec
from mobilens.core.views.render.deck import to_deck
from mobilens.core.views.render.legend import legend_html
from mobilens.core.views.render.picture import to_png, to_svg
from mobilens.core.views.render.viewport import Viewport
from mobilens.core.workshop.items import ChosenK, MethodSettings, Scene
from mobilens.core.workshop.privacy import holds_individuals

from ..session import browser, state
from . import controls, street_map, text

MAP_WIDTH, MAP_HEIGHT = 860, 470
"""The pixels that a full-width map is fitted to: what a 1280 × 720 screen has room for."""


def show(
    figure: Figure,
    *,
    key: str,
    height: int = MAP_HEIGHT,
    width: int = MAP_WIDTH,
    on_pick: Callable[[Any], None] | None = None,
    for_sharing: Callable[[], Figure] | None = None,
    settings: MethodSettings | None = None,
) -> None:
    """Draw a figure. `height` and `width` are for maps; give one in a column its narrower `width`.

    `on_pick` gets the `key` of a clicked map row, or the fields of a chart's point selection.
    `for_sharing` makes the aggregated figure to pin in place of one with a mark for each person.
    `settings` are what the figure was made with, where those are not the page's own.
    """
    with st.container(gap="xsmall"):
        if isinstance(figure, Map):
            drawn = draw_map(
                figure,
                key=key,
                size=_for_window(width, height),
                on_pick=on_pick,
                magnify=_enlargement(),
                provenance=state.project().provenance,
            )
        with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
            if isinstance(figure, Map):
                st.html(drawn)
            else:
                st.html(f'<p class="figure-title">{escape(figure.title)}</p>')
            keep = partial(_open_dialog, figure, for_sharing, settings or state.tab().settings_in_view)
            controls.button(
                "Pin or save", keep, key=f"{key}.menu", type="tertiary", icon=":material/push_pin:"
            )
        if isinstance(figure, Chart):
            draw_chart(figure, key=key, on_pick=on_pick)


def _enlargement() -> float:
    """Marks and type grow on a wide window, which is often a projector. style.css does the same for text."""
    return min(max(browser.window_size()[0] / 1600, 1), 1.2)


def wide(pixels: int = 880) -> int:
    """A width for small multiples, which cannot stretch."""
    return _for_window(pixels, 0)[0]


def _for_window(width: int, height: int) -> tuple[int, int]:
    """A size meant for a 1280 × 720 window, for the real one."""
    across, down = browser.window_size()
    return round(width * max(across - 360, 500) / 920), round(height * max(down - 250, 400) / 470)


def draw_map(
    figure: Map,
    *,
    key: str,
    size: tuple[int, int],
    on_pick: Callable[[Any], None] | None = None,
    magnify: float = 1,
    provenance: str = "",
) -> str:
    """Draw the map alone, and return its legend and credits as HTML."""

    def picked(clicked: Any) -> None:
        for rows in clicked.selection.objects.values():
            if on_pick and rows and rows[0].get("k"):
                on_pick(rows[0]["k"].removeprefix("\u200b"))

    style_url = street_map.style_url() if figure.located else None
    viewport = Viewport.fitting(figure.bounds, round(size[0] / magnify), round(size[1] / magnify))
    figure = with_bearings(figure, viewport, state.document().layers, street_map=bool(style_url))
    deck = to_deck(figure, viewport, style_url, magnify)
    key = state.scoped(key)
    st.pydeck_chart(
        deck,
        key=key,
        height=size[1],
        alt=figure.alt,
        on_select=controls.on_change(key, picked) if on_pick else "ignore",
    )
    credits = [provenance, TOWNS_CREDIT if figure.located and not style_url else ""]
    return f'{legend_html(figure)}<p class="credit">{" ".join(credits)}</p>'


def draw_chart(figure: Chart, *, key: str, on_pick: Callable[[Any], None] | None = None) -> None:
    def picked(clicked: Any) -> None:
        for rows in clicked.selection.values():
            if on_pick and isinstance(rows, list) and rows:
                on_pick(rows[0])

    spec: dict[str, Any] = sized_spec(figure, text_size=round(13 * _enlargement())) | {
        "datasets": dict(figure.tables)
    }
    if is_single_view(spec) and isinstance(spec.get("height"), int):
        spec["height"] = _for_window(0, spec["height"])[1]
    if sum(map(len, figure.tables.values())) > 1000:  # an SVG element for each mark is slow to replace
        spec["usermeta"] = {"embedOptions": {"renderer": "canvas"}}
    width: Any = "stretch" if is_single_view(spec) else "content"
    key = state.scoped(key)
    st.vega_lite_chart(
        spec=spec,
        key=key,
        width=width,
        alt=figure.alt,
        on_select=controls.on_change(key, picked) if on_pick else "ignore",
    )


def _open_dialog(
    figure: Figure, for_sharing: Callable[[], Figure] | None, settings: MethodSettings | None
) -> None:
    """The tab holds the dialog, so that it stays open through a rerun."""
    tab, dataset = state.tab(), state.project().dataset
    scene = Scene(
        title=figure.title,
        figure=figure,
        settings=settings or "",
        chosen_k=None if figure.person is None else state.document().find(ChosenK, figure.person),
        page=tab.page,
        selection=state.selection(),
        data=dataset.fingerprint if dataset else "",
    )
    tab.shown.dialog = partial(_keep, scene, for_sharing)


def _close_dialog() -> None:
    state.tab().shown.dialog = None


@st.dialog("Pin or save", on_dismiss=_close_dialog)
def _keep(scene: Scene, for_sharing: Callable[[], Figure] | None) -> None:
    project, figure, tab = state.project(), scene.figure, state.tab()
    if tab.shown.dialog is None or tab.shown.workspace is not tab.visitor.workspace:
        st.rerun()

    def pin() -> None:
        """The scene has its id already, so a second click pins nothing more."""
        pinned = for_sharing() if for_sharing else figure
        title, caption = (state.widget_value(f"{part}.{scene.id}") for part in ("pin_title", "pin_caption"))
        state.edit(
            lambda document: document.put(
                replace(scene, title=title or pinned.title, caption=caption, figure=pinned)
            )
        )
        tab.toasts.append(f"Pinned as scene {len(project.document.scenes)}. Find it on the Workshop page.")
        _close_dialog()

    if project.dataset:
        with st.form(f"pin.{scene.id}", border=False):
            st.text_input("Scene title", placeholder=figure.title, key=f"pin_title.{scene.id}")
            st.text_input("Caption", key=f"pin_caption.{scene.id}")
            st.form_submit_button("Pin as a scene", type="primary", on_click=tab.action(pin))
    if figure.person is not None:
        text.aside("The scene shows this person under a pseudonym, in relative positions.")
    personal = holds_individuals(figure, project.document.privacy.min_people)
    save_buttons(
        figure, "picture", f"{project.provenance} {'Holds individual data.' * personal}", personal=personal
    )
    if personal:
        text.aside(
            "These pictures are as you see them, so they hold individual data. For safer ones, "
            "save from the scene."
        )


def save_buttons(figure: Figure, key: str, footnote: str, *, personal: bool) -> None:
    # The builders run later, outside the page, so they are given all that they need now.
    drawing = figure, state.document().layers, footnote
    name = f"mobilens-{'map' if isinstance(figure, Map) else 'chart'}{'-individual-data' if personal else ''}"
    with st.container(horizontal=True):
        st.download_button(
            "PNG", lambda: to_png(*drawing), f"{name}.png", key=f"{key}.png", on_click="ignore"
        )
        st.download_button(
            "SVG", lambda: to_svg(*drawing), f"{name}.svg", key=f"{key}.svg", on_click="ignore"
        )
