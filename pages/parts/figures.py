"""The frame round every map and chart: legend, bearings, text alternative, pinning and export."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st

from core.views.bearings import TOWNS_CREDIT, with_bearings
from core.views.deck import to_deck
from core.views.figure import Chart, Figure, Map
from core.views.legend import legend_html
from core.views.picture import is_single_view, sized_spec, to_png, to_svg
from core.views.viewport import Viewport
from core.workshop.privacy import holds_individuals
from core.workshop.scenes import Scene

from . import state, street_map, text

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
) -> None:
    """Draw a figure. `height` and `width` are for maps; give one in a column its narrower `width`.

    `on_pick` gets the `key` of a clicked map row, or the fields of a chart's point selection.
    `for_sharing` makes the aggregated figure to pin in place of one with a mark for each person.
    """
    with st.container(gap="xsmall"):
        if isinstance(figure, Map):
            drawn = draw_map(figure, key=key, width=width, height=height, on_pick=on_pick)
        with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
            if isinstance(figure, Map):
                st.html(drawn)
            else:
                st.html(f'<p class="figure-title">{escape(figure.title)}</p>')
            menu = st.popover("Pin or save", type="tertiary", key=f"{key}.menu", on_change="rerun")
        if menu.open:
            with menu:
                _keep(figure, key, for_sharing)
        if isinstance(figure, Chart):
            draw_chart(figure, key=key, on_pick=on_pick)


def draw_map(
    figure: Map, *, key: str, width: int, height: int, on_pick: Callable[[Any], None] | None = None
) -> str:
    """Draw the map alone, and return its legend and credits as HTML."""

    def picked() -> None:
        for rows in st.session_state[key].selection.objects.values():
            if on_pick and rows and rows[0].get("k"):
                on_pick(rows[0]["k"].removeprefix("\u200b"))

    style_url = street_map.style_url() if figure.located else None
    viewport = Viewport.fitting(figure.bounds, width, height)
    figure = with_bearings(figure, viewport, state.project().layers, street_map=bool(style_url))
    deck = to_deck(figure, viewport, style_url)
    st.pydeck_chart(deck, key=key, height=height, alt=figure.alt, on_select=picked if on_pick else "ignore")
    credits = [_simulated(), TOWNS_CREDIT if figure.located and not style_url else ""]
    return f'{legend_html(figure)}<p class="credit">{" ".join(credits)}</p>'


def draw_chart(figure: Chart, *, key: str, on_pick: Callable[[Any], None] | None = None) -> None:
    def picked() -> None:
        for rows in st.session_state[key].selection.values():
            if on_pick and isinstance(rows, list) and rows:
                on_pick(rows[0])

    spec = sized_spec(figure, text_size=13) | {"datasets": dict(figure.tables)}
    width: Any = "stretch" if is_single_view(spec) else "content"
    st.vega_lite_chart(
        spec=spec, key=key, width=width, alt=figure.alt, on_select=picked if on_pick else "ignore"
    )


def _simulated() -> str:
    dataset = state.project().dataset
    return "Simulated data." if dataset and dataset.simulated else ""


def _keep(figure: Figure, key: str, for_sharing: Callable[[], Figure] | None) -> None:
    project = state.project()

    def pin() -> None:
        title, caption = (st.session_state[f"{key}.{part}"] for part in ("title", "caption"))
        pinned = for_sharing() if for_sharing else figure
        project.scenes.append(Scene(title=title or figure.title, caption=caption, figure=pinned))
        st.session_state[f"{key}.menu"] = False
        st.toast(f"Pinned as scene {len(project.scenes)}. Find it on the Workshop page.")

    with st.form(f"{key}.pin", border=False, clear_on_submit=True):
        st.text_input("Scene title", placeholder=figure.title, key=f"{key}.title")
        st.text_input("Caption", key=f"{key}.caption")
        st.form_submit_button("Pin as a scene", type="primary", on_click=pin)
    if figure.person is not None:
        text.aside("The scene shows this person under a pseudonym, in relative positions.")
    personal = holds_individuals(figure, project.privacy.min_people)
    save_buttons(figure, key, "Holds individual data." if personal else "", personal=personal)
    if personal:
        text.aside("These pictures are as you see them and hold individual data. A scene's pictures do not.")


def save_buttons(figure: Figure, key: str, footnote: str, *, personal: bool, title: str = "") -> None:
    # The builders run later, outside the page, so they are given all that they need now.
    drawing = (
        replace(figure, title=title or figure.title),
        list(state.project().layers),
        f"{_simulated()} {footnote}",
    )
    name = f"mobilens-{'map' if isinstance(figure, Map) else 'chart'}{'-individual-data' if personal else ''}"
    with st.container(horizontal=True):
        st.download_button(
            "PNG", lambda: to_png(*drawing), f"{name}.png", key=f"{key}.png", on_click="ignore"
        )
        st.download_button(
            "SVG", lambda: to_svg(*drawing), f"{name}.svg", key=f"{key}.svg", on_click="ignore"
        )
