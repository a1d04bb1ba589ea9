"""Naming and annotating mobilicities."""

import streamlit as st

from core.mobilicities.model import Atlas
from core.views.mobilicities.findings import named_at

from ..session import state
from ..widgets import controls, text

EXACT = 0.9995


def _box(atlas: Atlas, mobilicity: int, part: str, place: str, label: str, **options: str) -> None:
    study = state.project().mobilicities

    def write(typed: str) -> None:
        # Both boxes can change in one rerun, so read the other afresh.
        now = study.atlas(state.project().dataset, rank=atlas.rank, period=atlas.matrix.params.period)
        now = now if now.factors is atlas.factors else atlas
        parts = {"name": now.name(mobilicity), "note": now.note(mobilicity), part: typed}
        study.set_name(atlas, mobilicity, **parts)

    # A box belongs to one fit, so that text still being typed cannot land on another mobilicity.
    key = f"{place}.{part}.{mobilicity}.{hash(atlas.settings)}"
    value = atlas.name(mobilicity) if part == "name" else atlas.note(mobilicity)
    controls.bound(st.text_input, label, key=key, value=value, write=write, autocomplete="off", **options)


def _origin(atlas: Atlas, mobilicity: int) -> None:
    if mobilicity in atlas.names and atlas.names[mobilicity][1] < EXACT:
        name, cosine = atlas.names[mobilicity]
        text.aside(f"Follows the one {named_at(name)}; {cosine:.0%} alike.")


def name_one(atlas: Atlas, mobilicity: int) -> None:
    _box(atlas, mobilicity, "name", "sidebar", "Name", placeholder="What would you call it?")
    _box(atlas, mobilicity, "note", "sidebar", "Note")
    _origin(atlas, mobilicity)


def name_all(atlas: Atlas) -> None:
    for first in range(0, atlas.rank, 4):
        for mobilicity, column in zip(range(first, atlas.rank), st.columns(4), strict=False):
            with column.container(gap="xsmall"):
                where, number = atlas.whereabouts[mobilicity], mobilicity + 1
                _box(atlas, mobilicity, "name", "all", f"Name for {number}", placeholder=where)
                _box(
                    atlas,
                    mobilicity,
                    "note",
                    "all",
                    f"Note on {number}",
                    placeholder="Note",
                    label_visibility="collapsed",
                )
                _origin(atlas, mobilicity)


def absent(atlas: Atlas) -> None:
    if names := state.project().mobilicities.absent_names(atlas):
        listed = "; ".join(f"{name.name or name.note} ({named_at(name)})" for name in names)
        text.aside(f"Kept, with no close match here: {listed}.")
