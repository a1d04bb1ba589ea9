"""Tabs that compute only what is open."""

from collections.abc import Callable, Mapping

import streamlit as st

from mobilens.core.errors import MobilensError

from . import text


def lazy_tabs(key: str, views: Mapping[str, Callable[[], object]]) -> None:
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    view()
                except MobilensError as error:
                    text.caution(str(error))
