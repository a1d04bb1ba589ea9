"""Tabs that compute only what is open."""

from collections.abc import Callable, Mapping

import streamlit as st

from mobilens.core.errors import MobilensError

from ..session import state
from . import controls, text
from .progress import Waiting


def lazy_tabs(views: Mapping[str, Callable[[], object]]) -> None:
    page, opened = state.tab().page, state.selection().tabs
    tabs = controls.bound(
        st.tabs,
        list(views),
        key=f"tabs.{page}",
        value=opened[page] if opened.get(page) in views else next(iter(views)),
        write=lambda label: state.tab().select(tabs=state.selection().tabs | {page: label}),
    )
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    view()
                except Waiting:
                    pass
                except MobilensError as error:
                    text.caution(str(error))
