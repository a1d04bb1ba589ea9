"""Choosing a person: by id, by stepping, or from a table that filters and sorts the cohort."""

from typing import Any

import pandas as pd
import streamlit as st

from mobilens.core.centres import Cohort
from mobilens.core.centres.groups import MOST_GROUPS
from mobilens.core.data.dataset import Dataset, person_number

from ..session import state
from ..widgets import controls, text

LISTED_IDS, LISTED_ROWS = 1_000, 2_000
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


def choose(person: str) -> None:
    """Make this the person in view; the Cohort page then opens them."""
    state.visitor().scratch["person"] = person
    st.session_state["person_chosen"] = True


def picker(dataset: Dataset) -> str:
    scratch = state.visitor().scratch
    person = scratch.get("person", dataset.people[0])
    order: pd.Index = scratch.get("people_order", dataset.people)
    at = order.get_loc(person) if person in order else -1

    def write(typed: str) -> None:
        person_number(dataset.people, typed)  # refuses an unknown id
        scratch["person"] = typed

    listed = {"options": dataset.people.tolist()} if len(dataset.people) <= LISTED_IDS else {}
    widget: Any = st.selectbox if listed else st.text_input
    with st.container(gap="xsmall"):
        controls.bound(widget, "Person", key="person_id", value=person, write=write, **listed)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            for label, step in (("‹ Previous", -1), ("Next ›", 1)):
                st.button(label, type="tertiary", on_click=write, args=(order[(at + step) % len(order)],))
    if len(order) < len(dataset.people):
        text.aside(f"Stepping through the {len(order):,} people in the table.")
    return person


def table(cohort: Cohort) -> None:
    """Stepping follows the table's filter and order."""
    rows = cohort.people[list(COLUMNS)].dropna(axis="columns", how="all").round({"coverage": 2})
    names = {column: COLUMNS[column][0] for column in rows}
    attributes = state.project().centres.attributes
    if attributes is not None:
        extra = attributes.drop_duplicates("person").set_index("person").add_prefix("attribute ")
        rows = rows.join(extra, on="person")
        names |= {column: column.removeprefix("attribute ") for column in extra}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        filters = [column for column in names if column != "person"]
        by = controls.choice(
            st.selectbox,
            "Filter by",
            key="people_filter",
            default="k",
            options=filters,
            format_func=names.get,
            width=170,
        )
        rows = _filtered(rows, by)
        sort = controls.choice(
            st.selectbox,
            "Sort by",
            key="people_sort",
            default="k",
            options=list(names),
            format_func=names.get,
            width=170,
        )
        falling = controls.choice(st.toggle, "Largest first", key="people_falling", default=True)
    rows = rows.sort_values(sort, ascending=not falling, kind="stable")
    if len(rows):
        state.visitor().scratch["people_order"] = pd.Index(rows["person"])

    def picked() -> None:
        for row, _ in st.session_state["people_table"].selection.cells:
            choose(rows["person"].iloc[row])

    formats = {
        column: st.column_config.NumberColumn(name, format=form)
        for column, (name, form) in COLUMNS.items()
        if form
    }
    st.dataframe(
        rows[:LISTED_ROWS],
        column_config=names | formats,
        hide_index=True,
        key="people_table",
        on_select=picked,
        selection_mode="single-cell",
        alt="The people, with their number of centres",
    )
    listed = f"The first {LISTED_ROWS:,} of {len(rows):,}" if len(rows) > LISTED_ROWS else f"{len(rows):,}"
    text.aside(
        f"{listed} people. Click a row to open that person. Coverage is the share of their days "
        "with a known place."
    )


def _filtered(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    values, key = rows[column], f"people_filter.{column}"
    if pd.api.types.is_float_dtype(values) or (
        pd.api.types.is_integer_dtype(values) and values.nunique() > MOST_GROUPS
    ):
        least = controls.choice(
            st.number_input, "At least", key=f"{key}.least", default=None, step=0.1, width=130
        )
        most = controls.choice(
            st.number_input, "At most", key=f"{key}.most", default=None, step=0.1, width=130
        )
        rows = rows if least is None else rows[rows[column] >= least]
        return rows if most is None else rows[rows[column] <= most]
    options = values.dropna().drop_duplicates().sort_values().tolist()[:LISTED_IDS]
    wanted = controls.choice(
        st.multiselect, "Is one of", key=key, default=[], options=options, placeholder="Any", width=270
    )
    return rows[values.isin(wanted)] if wanted else rows
