"""The street map: the one thing that can make an outside request, and only once switched on."""

import os
from urllib.parse import urlsplit

import streamlit as st

from ..session import state
from . import controls, text

CARTO = "https://basemaps.cartocdn.com/gl/{}-gl-style/style.json"


def _chosen_url() -> str:
    carto = CARTO.format("dark-matter" if st.context.theme.type == "dark" else "positron")
    return state.visitor().style_url or os.environ.get("MOBILENS_MAP_STYLE") or carto


def style_url() -> str | None:
    return _chosen_url() if state.visitor().street_map else None


def toggle() -> None:
    visitor, host = state.visitor(), urlsplit(_chosen_url()).netloc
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
        help="A MapLibre style.json for your organisation's own tiles. Empty means CARTO's.",
    )
