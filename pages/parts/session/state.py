"""What a page's script reaches for: its tab, the open project, and the ways to change them."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from mobilens.core.compute.recipe import Recipe
from mobilens.core.params import Params
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.selection import Selection

from . import browser
from .host import Visitor, host
from .tab import Tab

T = TypeVar("T")

_thread = threading.local()  # a script's thread serves one tab


def widget_value(key: str) -> Any:
    """For callbacks. A plain read lets the next click abort the callback, and what was typed is then lost."""
    return st.session_state.to_dict()[key]


def recognise_visitor() -> Tab:
    known: Tab | None = st.session_state.get("tab")
    visitor = host().visitor(
        known.visitor.token if known else browser.cookie(), st.query_params.get("token", "")
    )
    _thread.tab = st.session_state["tab"] = known or Tab(visitor)
    _thread.tab.visitor = visitor
    return tab()


def tab() -> Tab:
    if not hasattr(_thread, "tab"):
        _thread.tab = widget_value("tab")
    return _thread.tab


def visitor() -> Visitor:
    return tab().visitor


def has_project() -> bool:
    return tab().shown.workspace is not None


def project() -> Project:
    """An empty one if none is open."""
    return tab().workspace().project if has_project() else Project()


def document() -> Document:
    return project().document


def selection() -> Selection:
    return tab().shown.selection


def edit(change: Callable[[Document], Document]) -> None:
    tab().edit(change)


def set_params(kind: type[Params], **values: Any) -> None:
    edit(lambda document: document.set(kind, **values))


def scoped(key: str) -> str:
    """A widget's key, which keeps what was typed for one project from landing in another."""
    workspace = tab().shown.workspace
    return f"{key}.{workspace.opening}" if workspace else key


def result(function: Callable[..., T], *arguments: Hashable, **options: Hashable) -> T:
    """A quick result, from the project's store. For slow ones, see `widgets/progress.py`."""
    return project().results.get(Recipe(function, *arguments, **options))
