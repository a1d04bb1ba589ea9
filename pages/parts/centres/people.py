"""Choosing a person: by id, by stepping, or from a table that filters and sorts the cohort."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mobilens.core.centres import Cohort
from mobilens.core.centres.groups import MOST_GROUPS
from mobilens.core.data.columns import person_number
from mobilens.core.data.dataset import Dataset
from mobilens.core.data.fingerprint import fingerprint_of

from ..session import state
from ..widgets import controls, text

LISTED_IDS, LISTED_ROWS = 1_000, 2_000
UNFILTERED = {"filter_least": None, "filter_most": None, "filter_values": ()}
COLUMNS = {
    "person": ("Person", None),
    "k": ("k*", "%d"),
    "confidence": ("How sure", None),
    "radius_of_gyration_km": ("Radius (km)", "%.1f"),
    "cover_score": ("Cover score", "%.2f"),
    "places": ("Places", "%d"),
    "days": ("Days", "%d"),
    "coverage": ("Coverage", "percent"),
}


def choose(person: str, order: pd.Index | None = None) -> None:
    """Open this person. From there, Next and Previous follow `order`, or else go through everyone."""
    tab = state.tab()
    tab.select(person=person, region=0)
    tab.shown.people_order, tab.wanted_page = order, "person"


def picker(dataset: Dataset, default: Callable[[], str]) -> str:
    tab, people, person = state.tab(), dataset.people, state.selection().person
    if person is None or person not in people:
        person = default()
    order = tab.shown.people_order
    if order is None or person not in order:
        order = people
    at = order.get_loc(person)

    def write(typed: str) -> None:
        person_number(people, typed)  # refuses an unknown id
        tab.select(person=typed, region=0)

    listed = {"options": people.tolist()} if len(people) <= LISTED_IDS else {}
    widget: Any = st.selectbox if listed else st.text_input
    with st.container(gap="xsmall"):
        controls.bound(widget, "Person", key="person_id", value=person, write=write, **listed)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            for label, step in (("‹ Previous", -1), ("Next ›", 1)):
                controls.button(
                    label,
                    partial(write, order[(at + step) % len(order)]),
                    key=f"step.{step}",
                    type="tertiary",
                )
    if order is not people:
        text.aside(f"Stepping through the table's {len(order):,} people, in its order.")
        controls.button(
            "Step through everyone",
            partial(setattr, tab.shown, "people_order", None),
            key="all_people",
            type="tertiary",
        )
    return person


def table(cohort: Cohort) -> None:
    """Once a row is clicked, stepping follows the table's filter and order."""
    rows = cohort.residents[list(COLUMNS)].dropna(axis="columns", how="all").round({"coverage": 2})
    names = {column: COLUMNS[column][0] for column in rows}
    attributes = state.document().attributes
    if attributes is not None:
        extra = attributes.table.drop_duplicates("person").set_index("person").add_prefix("attribute ")
        rows = rows.join(extra, on="person")
        names |= {column: column.removeprefix("attribute ") for column in extra}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        filters = [column for column in names if column != "person"]
        by = controls.choice(
            st.selectbox,
            "Filter by",
            "filter_by",
            options=filters,
            format_func=names.get,
            width=170,
            also=UNFILTERED,
        )
        rows = _filtered(rows, by)
        sort = controls.choice(
            st.selectbox, "Sort by", "sort_by", options=list(names), format_func=names.get, width=170
        )
        falling = controls.choice(st.toggle, "Largest first", "largest_first")
    rows = rows.sort_values(sort, ascending=not falling, kind="stable")
    # A click is a row's number, so it belongs to the table in this order alone.
    key = state.scoped(f"people_table.{fingerprint_of(rows[['person']][:LISTED_ROWS])}")

    def picked(clicked: Any) -> None:
        for row, _ in clicked.selection.cells:
            choose(rows["person"].iloc[row], pd.Index(rows["person"]))

    formats = {
        column: st.column_config.NumberColumn(name, format=form)
        for column, (name, form) in COLUMNS.items()
        if form
    }
    st.dataframe(
        rows[:LISTED_ROWS],
        column_config=names | formats,
        hide_index=True,
        key=key,
        on_select=controls.on_change(key, picked),
        selection_mode="single-cell",
        alt="The people, with their number of centres",
    )
    listed = f"The first {LISTED_ROWS:,} of {len(rows):,}" if len(rows) > LISTED_ROWS else f"{len(rows):,}"
    text.aside(
        f"{listed} people. Click a row to open that person. Coverage is the share of their days "
        "with a known place."
    )


def _filtered(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    values = rows[column]
    if pd.api.types.is_float_dtype(values) or (
        pd.api.types.is_integer_dtype(values) and values.nunique() > MOST_GROUPS
    ):
        least = controls.choice(st.number_input, "At least", "filter_least", step=0.1, width=130)
        most = controls.choice(st.number_input, "At most", "filter_most", step=0.1, width=130)
        rows = rows if least is None else rows[rows[column] >= least]
        return rows if most is None else rows[rows[column] <= most]
    options = values.dropna().drop_duplicates().sort_values().astype("str").tolist()[:LISTED_IDS]
    wanted = controls.choice(
        st.multiselect, "Is one of", "filter_values", options=options, placeholder="Any", width=270
    )
    return rows[values.astype("str").isin(wanted)] if wanted else rows
