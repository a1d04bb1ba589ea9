"""The two things that the server needs of the browser: a cookie to know it by, and its window's size."""

import streamlit as st

SMALLEST = (1280, 720)

SCRIPT = """
export default function ({ data, setStateValue }) {
  document.cookie = data.cookie + (location.protocol === "https:" ? "; Secure" : "")
  let timer
  const report = () => {
    const size = [window.innerWidth, window.innerHeight]
    if (size.some((pixels, axis) => Math.abs(pixels - data.size[axis]) > 40)) setStateValue("size", size)
  }
  const resized = () => { clearTimeout(timer); timer = setTimeout(report, 400) }
  report()
  window.addEventListener("resize", resized)
  return () => window.removeEventListener("resize", resized)
}
"""


def _cookie_name() -> str:
    return f"mobilens_{st.get_option('server.port')}"  # cookies ignore ports


def token() -> str | None:
    value = st.context.cookies.get(_cookie_name())
    return value if isinstance(value, str) else None


def connect(visitor_token: str) -> None:
    """A token in the address would travel with a shared link, and show on a projector."""
    cookie = f"{_cookie_name()}={visitor_token}; path=/; SameSite=Strict"
    with st.container(key="unseen"):
        link = st.components.v2.component("browser", js=SCRIPT)
        link(key="browser", data={"cookie": cookie, "size": window_size()}, on_size_change=lambda: None)


def window_size() -> tuple[int, int]:
    width, height = st.session_state.get("browser", {}).get("size") or SMALLEST
    return int(width), int(height)
