"""The autosaved projects that this visitor may open."""

from datetime import datetime
from functools import partial

import streamlit as st

from mobilens.core.workshop.storage.library import KEPT_DAYS, Entry

from ..session import opening, state
from ..session.host import host
from ..widgets import controls, text

IN_VIEW = 3
KEPT = (
    f"Every change is saved on the computer that runs Mobilens, "
    f"and kept for {KEPT_DAYS} days after its last use."
)


def others() -> list[Entry]:
    """All but the open one."""
    workspace = state.tab().shown.workspace
    return [entry for entry in host().recent(state.visitor()) if not workspace or entry.id != workspace.id]


def section() -> None:
    if entries := others():
        st.subheader("Recent projects", anchor=False)
        listed(entries[:IN_VIEW])
        if older := entries[IN_VIEW:]:
            with st.expander(f"{len(older)} more"):
                listed(older)
        text.aside(KEPT)


def listed(entries: list[Entry]) -> None:
    for entry in entries:
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            reopen = partial(opening.resume, host(), state.visitor(), entry.id)
            controls.button(
                text.literal(entry.name), reopen, key=f"recent.{entry.id}", icon=":material/history:"
            )
            text.aside(" · ".join(filter(None, [_when(entry.touched), entry.contents])))
            forget_button(entry.id, "Forget", type="tertiary")


def _when(touched: float) -> str:
    moment = datetime.fromtimestamp(touched)
    return (
        f"Today, {moment:%H:%M}"
        if moment.date() == datetime.now().date()
        else f"{moment.day} {moment:%B, %H:%M}"
    )


def forget_button(id: str, label: str, **options: str) -> None:
    with st.popover(label, key=f"forget_menu.{id}", **options):  # type: ignore[arg-type]
        st.write(
            "This removes the project, its data and its uploads from memory and from the disk, in every tab. "
            "It cannot be undone. Files that you saved yourself stay."
        )
        controls.button("Forget it all", partial(host().forget, state.visitor(), id), key=f"forget.{id}")
