"""Words on a page. Streamlit reads Markdown almost everywhere; these show any text as it is."""

import re
from html import escape

import streamlit as st


def literal(text: object) -> str:
    """Text made safe for a label, an option or anything else that takes Markdown."""
    unbroken = re.sub(r":(?=[A-Za-z+-])", ":\u200b", " ".join(str(text).split()))  # :shortcodes:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unbroken)


def finding(text: str) -> None:
    """The one sentence above a page's map."""
    st.html(f'<h1 class="finding">{escape(text)}</h1>')


def aside(text: str) -> None:
    """A quiet line of explanation."""
    st.html(f'<p class="aside">{escape(text)}</p>')


def in_force(text: str) -> None:
    """The filters that a finding rests on."""
    st.html(f'<p class="in-force">{escape(text)}</p>', width="content")


def caution(text: str) -> None:
    st.warning(literal(text))


def problem(text: str) -> None:
    st.error(literal(text))
