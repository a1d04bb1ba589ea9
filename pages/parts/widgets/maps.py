"""The interactive map, as a component of the page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from mobilens.core.views.figure import Map
from mobilens.core.views.render import interactive
from mobilens.core.views.render.sheet import laid_out
from mobilens.core.workshop.ground import ground_recipe

from ..session import state
from . import progress, street_map

SCRIPT = f"{interactive.SCRIPT}\n{Path(__file__).with_suffix('.js').read_text('utf-8')}"


def draw(
    figure: Map,
    *,
    key: str,
    height: str,
    link: str = "",
    provenance: str = "",
    **on: Callable[[Any], object] | None,
) -> None:
    """`height` is in CSS. Maps with the same bounds and `link` move together.

    `on` has callbacks for map.js's `pick`, `pin` and `growth`.
    """
    tab, project, key = state.tab(), state.project(), state.scoped(key)
    ground = progress.computed("Tracing the streets", ground_recipe(project.data(), project.document))
    sheet = laid_out(figure, ground)
    described, packs = interactive.description(sheet)
    described["link"] = f"{state.scoped(link)} {figure.bounds} {figure.seen}"
    described["keysTaken"] = tab.page == "present"  # the arrows turn the slides
    described["streetMap"] = street_map.styles() if figure.located else None
    sent = tab.shown.sent_layers
    lasting = {interactive.pack_of(layer).id for layer in sheet.ground}

    def callback(event: str, act: Callable[[Any], object] | None) -> Callable[[], object]:
        def heard() -> None:
            if act:
                act(state.widget_value(key)[event])

        return heard if event == "missing" else tab.action(heard)

    events = {"pick": None, "pin": None, "growth": None, "missing": sent.difference_update, **on}
    callbacks: dict[str, Any] = {f"on_{event}_change": callback(event, act) for event, act in events.items()}
    component = st.components.v2.component("map", js=SCRIPT, css=interactive.STYLE, isolate_styles=False)
    component(
        key=key.replace("__", "_"),
        data={
            "map": described,
            "markup": interactive.markup(sheet, provenance=provenance, pin=bool(on.get("pin"))),
            "packs": {id: pack for id, pack in packs.items() if id not in sent},
            "height": height,
            "deckGl": _deck_gl_address(),
        },
        **callbacks,
    )
    sent |= lasting


def _deck_gl_address() -> str:
    """Streamlit serves a component's folder wherever it lies, so pydeck's bundle need not be copied."""
    name = declare_component("deck_gl", path=interactive.DECK_GL.parent).name
    parts = (st.get_option("server.baseUrlPath").strip("/"), "component", name, interactive.DECK_GL.name)
    return "/" + "/".join(filter(None, parts))
