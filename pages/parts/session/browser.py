"""What the server needs of the browser: a cookie, its window's size, and word of its other tabs."""

from pathlib import Path

import streamlit as st

from mobilens.core.workshop.storage.library import KEPT_DAYS

from .tab import Tab

SMALLEST = (1280, 720)
COOKIE = "mobilens_visitor"
SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")

CLICK_ONCE = """
export default function ({ data }) {
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-${data.key} button`)
    if (!button || sessionStorage.getItem(data.key)) return
    sessionStorage.setItem(data.key, "clicked")
    button.click()
  }, 50)
  return () => clearInterval(timer)
}
"""


def cookie() -> str | None:
    value = st.context.cookies.get(COOKIE)
    return value if isinstance(value, str) else None


def connect(tab: Tab) -> str:
    """The cookie outlasts the browser and the server, so that a visitor finds their projects again.

    Returns the id of the project that the page was showing before the server was restarted, if it was.
    """
    workspace = tab.shown.workspace
    shown = {"project": workspace.id if workspace else "", "opening": workspace.opening if workspace else ""}
    cookie = f"{COOKIE}={tab.visitor.token}; path=/; max-age={KEPT_DAYS * 86_400}; SameSite=Strict"
    with st.container(key="unseen"):
        told = st.components.v2.component("browser", js=SCRIPT)(
            key="browser",
            data={"cookie": cookie, "size": window_size(), "tab": tab.id, **shown},
            on_size_change=lambda: None,
            on_told_change=lambda: None,
            on_earlier_change=lambda: None,
        )
    return str(told.get("earlier") or "")


def click_once(key: str) -> None:
    """Press the button with this key, as soon as it shows."""
    with st.container(key=f"unseen_{key}"):
        st.components.v2.component("click_once", js=CLICK_ONCE)(key=f"click_{key}", data={"key": key})


def window_size() -> tuple[int, int]:
    width, height = st.session_state.get("browser", {}).get("size") or SMALLEST
    return int(width), int(height)
