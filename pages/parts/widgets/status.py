"""What stands above every page: data being opened, word of what happened, and Undo."""

from functools import partial

import streamlit as st

from mobilens.core.workshop.document import Loss
from mobilens.core.workshop.undo import loss_label, undo

from ..session import opening, state
from ..session.host import host
from . import controls, layers, text


def notices() -> None:
    tab = state.tab()
    while tab.toasts:
        st.toast(text.literal(tab.toasts.pop(0)))
    if (workspace := tab.shown.workspace) and workspace.autosave.problem:
        text.problem(
            f"Changes are not being saved. {workspace.autosave.problem} Save the project from Workshop."
        )
    if notice := tab.notice:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            (st.warning if notice.warning else st.info)(text.literal(notice.text))
            if notice.layers:
                controls.button(
                    "Use its layers here", partial(layers.add, *notice.layers), key="bring_layers"
                )
            if notice.earlier:
                resume = partial(opening.resume, host(), tab.visitor, notice.earlier)
                controls.button("Go on with that", resume, key="resume_earlier")
            controls.button("Dismiss", lambda: None, key="dismiss", type="tertiary")


def take_back(loss: Loss) -> None:
    state.edit(lambda document: undo(document, loss.id))
    state.tab().toasts.append(f"{'Redid' if loss.redo else 'Undid'} {loss_label(loss)}.")


def undo_button() -> None:
    """style.css fixes it in the top bar, where its coming and going moves nothing."""
    with st.container(key="undo"):
        for loss in [each for each in state.document().losses if not each.redo][-1:]:
            help = text.literal(f"Undo {loss_label(loss)}. The Workshop page lists all that can be undone.")
            controls.button(
                "Undo", partial(take_back, loss), key=f"undo.{loss.id}", icon=":material/undo:", help=help
            )
