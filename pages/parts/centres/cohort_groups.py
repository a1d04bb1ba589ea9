"""Comparing groups of people by an attribute table."""

from functools import partial

import pandas as pd
import streamlit as st

from mobilens.core.centres import Cohort
from mobilens.core.centres.groups import join_attributes, parse_edges
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import dropped_note
from mobilens.core.ingest.extras import attributes_in
from mobilens.core.views.centres.cohort_charts import group_shares
from mobilens.core.views.centres.findings import whom
from mobilens.core.wording import people_counted
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.items import Attributes

from ..session import state
from ..session.held import Held
from ..widgets import controls, held_files, text
from ..widgets.figures import show

HEADINGS = {
    "share": "More than one centre",
    "low": "95% from",
    "high": "95% to",
    "p_value": "p",
    "p_adjusted": "p, adjusted",
}


def shares_table(table: pd.DataFrame) -> None:
    numbers = {
        name: st.column_config.NumberColumn(label, format="%.2g" if name.startswith("p_") else "percent")
        for name, label in HEADINGS.items()
    }
    headings = {name: name.capitalize() for name in table} | numbers
    st.dataframe(
        table.round({"share": 3, "low": 3, "high": 3}),
        column_config=headings,
        hide_index=True,
        alt="The polycentric share of each group",
    )


def compare(cohort: Cohort) -> None:
    if attributes := state.document().attributes:
        try:
            _comparison(cohort, attributes)
        except MobilensError as error:
            text.caution(str(error))
    _uploader(cohort, replacing=attributes is not None)


def _set_within(chosen: list[str]) -> None:
    state.edit(lambda document: document.change(Attributes, Attributes.id, within=tuple(chosen)))


def _set_edges(name: str, typed: str) -> None:
    def change(document: Document) -> Document:
        edges = document.attributes.edges if document.attributes else {}
        return document.change(Attributes, Attributes.id, edges=edges | {name: parse_edges(typed)})

    state.edit(change)


def _comparison(cohort: Cohort, attributes: Attributes) -> None:
    joined, within = attributes.joined(cohort), attributes.within
    names = joined.comparable
    if not names:
        raise MobilensError(
            f"No column of the attribute table divides these people into groups. {joined.not_compared()}"
        )
    with st.container(horizontal=True):
        free = [name for name in names if name not in within] or names
        attribute = controls.choice(st.selectbox, "Compare by", "compare_by", options=free)
        controls.bound(
            st.multiselect,
            "Separately within",
            key="compare_within",
            options=[name for name in names if name != attribute],
            value=[name for name in within if name in names and name != attribute],
            write=_set_within,
            placeholder="Everyone together",
        )
        for name in dict.fromkeys(each for each in (attribute, *within) if each in names):
            if pd.api.types.is_numeric_dtype(attributes.table[name]):
                controls.bound(
                    st.text_input,
                    f"Cut {text.literal(name)} at",
                    key=f"edges.{name}",
                    placeholder="Thirds, or such as 27, 51",
                    value=", ".join(f"{edge:.10g}" for edge in attributes.edges.get(name, ())),
                    write=partial(_set_edges, name),
                )
    comparisons = state.result(Attributes.compare, attributes, cohort)
    show(group_shares(comparisons, attribute, whom(cohort)), key="groups")
    shares_table(
        comparisons[comparisons["attribute"] == attribute].drop(columns=["attribute", "polycentric"])
    )
    tests = len(comparisons[["attribute", "stratum"]].drop_duplicates())
    lacking = joined.attributes[attribute].isna().sum()
    text.aside(
        "p is the chance of so large a difference if the groups were alike; Holm's adjustment "
        f"allows for making {tests} tests."
        + f" There is no value for {people_counted(lacking)}."
        * bool(lacking)
    )
    for line in filter(None, [*joined.unmatched(), joined.not_compared(), dropped_note(attributes.table)]):
        text.caution(line)


def _uploader(cohort: Cohort, *, replacing: bool) -> None:
    people = cohort.people

    def use(held: Held) -> None:
        table = attributes_in(held.path, held.params, held.guesses, people["person"])
        join_attributes(people, table)  # a table that does not fit replaces nothing
        state.edit(lambda document: document.put(Attributes(table)))
        held.table = table

    label = "Use another attribute table" if replacing else "Add a table of people's attributes"
    help = "One row a person: their id, and columns such as age or gender."
    held_files.uploader(label, "attributes", use, help=help)
    held_files.show("attributes", held_files.PERSON)
