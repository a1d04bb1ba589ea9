"""The frame round every map and chart: its size, its title and the button that pins it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from mobilens.core.views.figure import Chart, Figure, Map, Seen
from mobilens.core.views.render.charts import is_single_view, sized_spec
from mobilens.core.workshop.items import MethodSettings

from ..session import browser, state
from . import controls, maps, pinning

MAP_HEIGHT = 470
"""What a 1280 × 720 window has room for."""


def show(
    figure: Figure,
    *,
    key: str,
    height: int = MAP_HEIGHT,
    on_pick: Callable[[Any], None] | None = None,
    on_growth: Callable[[int], None] | None = None,
    for_sharing: Callable[..., Figure] | None = None,
    settings: MethodSettings | None = None,
) -> None:
    """Draw a figure. `height` is a map's, in a 1280 × 720 window.

    `on_pick` gets the `key` of a clicked map row, or the fields of a chart's point selection.
    `on_growth` gets the percent at which someone has left a map's circles.
    `for_sharing` makes, for a keyword `min_people`, the figure to pin in place of one too fine to share.
    `settings` are what the figure was made with, where those are not the page's own.
    """
    pin = partial(pinning.open_dialog, figure, for_sharing, settings or state.tab().settings_in_view)
    if isinstance(figure, Map):
        link, seen = state.tab().shown.reopened_views.get(figure.bounds, ("", Seen()))
        maps.draw(
            replace(figure, seen=seen),
            key=key,
            height=f"calc({height / MAP_HEIGHT:.3f} * max(100vh - 250px, 400px))",
            link=link,
            provenance=state.project().provenance,
            pick=on_pick,
            growth=on_growth,
            pin=pin,
        )
        return
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
            st.html(f'<p class="figure-title">{escape(figure.title)}</p>')
            controls.button(
                "Pin or save", pin, key=f"{key}.menu", type="tertiary", icon=":material/push_pin:"
            )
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
