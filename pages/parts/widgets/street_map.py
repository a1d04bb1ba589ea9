"""The street map: the one thing that can make an outside request, and only once switched on."""

import os
from urllib.parse import urlsplit

import streamlit as st

from ..session import state
from . import controls, text

OPENFREEMAP = {
    "light": "https://tiles.openfreemap.org/styles/positron",
    "dark": "https://tiles.openfreemap.org/styles/dark",
}


def _chosen() -> dict[str, str]:
    own = state.visitor().style_url or os.environ.get("MOBILENS_MAP_STYLE")
    return dict.fromkeys(OPENFREEMAP, own) if own else OPENFREEMAP


def styles() -> dict[str, str] | None:
    """The style's address for each theme."""
    return _chosen() if state.visitor().street_map else None


def toggle() -> None:
    visitor, host = state.visitor(), urlsplit(_chosen()["light"]).netloc
    controls.bound(
        st.toggle,
        "Street map",
        key="street_map",
        value=visitor.street_map,
        write=lambda on: setattr(visitor, "street_map", on),
    )
    text.aside(f"Tiles come from {host}, which then sees the area in view.")


def style_box() -> None:
    visitor = state.visitor()
    controls.bound(
        st.text_input,
        "Street map style URL",
        key="style_url",
        value=visitor.style_url,
        write=lambda url: setattr(visitor, "style_url", url.strip()),
        type="url",
        help="A MapLibre style.json for your organisation's own tiles. Empty means OpenFreeMap's.",
    )
