"""Naming and annotating mobilicities."""

import streamlit as st

from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.core.views.mobilicities.findings import named_at

from ..session import state
from ..widgets import controls, text


def _box(model: MobilicityModel, mobilicity: int, part: str, place: str, label: str, **options: str) -> None:
    def write(typed: str) -> None:
        state.edit(lambda document: document.named(model, mobilicity, **{part: typed}))

    # A box belongs to one fit, so that text still being typed cannot land on another mobilicity.
    key = f"{place}.{part}.{mobilicity}.{model.factors.fingerprint}"
    value = model.name(mobilicity) if part == "name" else model.note(mobilicity)
    controls.bound(st.text_input, label, key=key, value=value, write=write, autocomplete="off", **options)


def _origin(model: MobilicityModel, mobilicity: int) -> None:
    if model.is_inherited(mobilicity) and (model.name(mobilicity) or model.note(mobilicity)):
        match = model.names[mobilicity]
        text.aside(
            f"Inherited from the one {named_at(match.name)}, {match.cosine:.0%} alike. "
            "Typing here leaves that one as it is."
        )


def name_one(model: MobilicityModel, mobilicity: int) -> None:
    _box(model, mobilicity, "name", "sidebar", "Name", placeholder="What would you call it?")
    _box(model, mobilicity, "note", "sidebar", "Note")
    _origin(model, mobilicity)


def name_all(model: MobilicityModel) -> None:
    for first in range(0, model.rank, 4):
        for mobilicity, column in zip(range(first, model.rank), st.columns(4), strict=False):
            with column.container(gap="xsmall"):
                where, number = model.whereabouts[mobilicity], mobilicity + 1
                _box(model, mobilicity, "name", "all", f"Name for {number}", placeholder=where)
                _box(
                    model,
                    mobilicity,
                    "note",
                    "all",
                    f"Note on {number}",
                    placeholder="Note",
                    label_visibility="collapsed",
                )
                _origin(model, mobilicity)


def absent(model: MobilicityModel) -> None:
    if names := model.absent(state.document().names):
        listed = "; ".join(f"{name.name or name.note} ({named_at(name)})" for name in names)
        text.aside(f"Kept, and not shown here: {listed}.")
