"""The settings that were tried and chosen, and all that can be undone."""

from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from mobilens.core.errors import MobilensError
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.items import Decision, described, new_id
from mobilens.core.workshop.undo import loss_label

from ..session import state
from ..widgets import controls, status, text


def decisions(document: Document) -> None:
    if not document.decisions:
        text.aside("Every setting that you try on the other pages is listed here.")
        return
    tried = {each.settings: each for each in reversed(document.decisions)}.values()
    current = (document.mobilicities, document.centres)
    offered = {each.id: each for each in sorted(tried, key=lambda each: each.settings not in current)}
    # The form is that of one decision, so submitting it twice records one.
    shown = state.tab().shown
    record_id, form = shown.next_decision, f"decide.{shown.next_decision}"

    def chosen() -> Decision:
        return offered[state.widget_value(f"{form}.settings")]

    def record() -> None:
        if not (reason := state.widget_value(f"{form}.reason").strip()):
            raise MobilensError("Say why the room chose these settings, then record them.")
        decision = Decision(id=record_id, method=chosen().method, settings=chosen().settings, reason=reason)
        state.edit(lambda latest: latest.put(decision))
        shown.next_decision = new_id()

    def restore() -> None:
        if isinstance(settings := chosen().settings, str):
            raise MobilensError(
                "These were saved by an earlier Mobilens, which kept too little to restore them."
            )
        state.edit(lambda latest: latest.with_settings(settings))
        state.tab().toasts.append(f"Now in use: {settings.describe()}.")

    with st.form(form, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "The room chose",
            list(offered),
            key=f"{form}.settings",
            format_func=_labels(offered).__getitem__,
        )
        st.text_input("Because", key=f"{form}.reason")
        st.form_submit_button("Record", type="primary", on_click=state.tab().action(record))
        st.form_submit_button("Use these settings", on_click=state.tab().action(restore))
    rows = [
        (each.time[:16].replace("T", " "), each.method, described(each.settings), each.reason)
        for each in reversed(document.decisions)
    ]
    st.dataframe(
        pd.DataFrame(rows, columns=["When", "Method", "Settings", "Chosen because"]),
        hide_index=True,
        alt="The decision log",
    )
    for decision in (each for each in document.decisions if each.reason):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.aside(f"Chosen: {described(decision.settings)}, because “{decision.reason}”")
            remove = partial(state.edit, partial(Document.remove, kind=Decision, id=decision.id))
            controls.button("Remove", remove, key=f"remove.{decision.id}", type="tertiary")


def _labels(offered: dict[str, Decision]) -> dict[str, str]:
    """The browser sends back a label, so no two may be alike, as those of two study areas would be."""
    labels, seen = {}, Counter[str]()
    for id, decision in sorted(offered.items(), key=lambda each: each[1].time):
        label = f"{decision.method}: {described(decision.settings)}"
        seen[label] += 1
        labels[id] = label if seen[label] == 1 else f"{label} ({seen[label]})"
    return labels


def losses(document: Document) -> None:
    text.aside("All that was removed or typed over, the latest first. Saved project files leave it out.")
    for loss in document.losses[::-1]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            controls.button(
                "Redo" if loss.redo else "Undo", partial(status.take_back, loss), key=f"undo_listed.{loss.id}"
            )
            st.text(loss_label(loss))
