"""Comparing groups of people by an attribute table."""

import pandas as pd
import streamlit as st

from mobilens.core.centres import Cohort
from mobilens.core.centres.groups import join_attributes, parse_edges
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import dropped_note, read_table
from mobilens.core.views.centres.cohort_charts import group_shares

from ..session import state
from ..session.uploads import saved
from ..widgets import controls, text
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
    if state.project().centres.attributes is not None:
        try:
            _comparison(cohort, state.project().centres.attributes)
        except MobilensError as error:
            text.caution(str(error))
    _uploader(cohort)


def _comparison(cohort: Cohort, attributes: pd.DataFrame) -> None:
    study, joined = state.project().centres, join_attributes(cohort.people, attributes)
    names = joined.comparable
    if not names:
        raise MobilensError("No column of the attribute table divides these people into groups.")
    with st.container(horizontal=True):
        free = [name for name in names if name not in study.within] or names
        attribute = controls.choice(
            st.selectbox, "Compare by", key="compare_by", default=free[0], options=free
        )
        controls.bound(
            st.multiselect,
            "Separately within",
            key="compare_within",
            options=[name for name in names if name != attribute],
            value=[name for name in study.within if name in names and name != attribute],
            write=lambda chosen: setattr(study, "within", tuple(chosen)),
            placeholder="Everyone together",
        )
        for name in (attribute, *study.within):
            if pd.api.types.is_numeric_dtype(attributes[name]):
                controls.bound(
                    st.text_input,
                    f"Cut {text.literal(name)} at",
                    key=f"edges.{name}",
                    placeholder="Thirds, or such as 27, 51",
                    value=", ".join(f"{edge:.10g}" for edge in study.edges.get(name, ())),
                    write=lambda typed, name=name: study.edges.update({name: parse_edges(typed)}),  # type: ignore[misc]
                )
    key = (
        "comparisons",
        cohort.settings,
        study.within,
        tuple(study.edges.items()),
        state.visitor().scratch.get("attribute_uploads"),
    )
    comparisons = state.remembered(key, lambda: study.comparisons(cohort))
    show(group_shares(comparisons, attribute), key="groups")
    shares_table(
        comparisons[comparisons["attribute"] == attribute].drop(columns=["attribute", "polycentric"])
    )
    tests = len(comparisons[["attribute", "stratum"]].drop_duplicates())
    text.aside(
        "p is the chance of so large a difference if the groups were alike; Holm's adjustment "
        f"allows for making {tests} "
        f"tests. {joined.attributes[attribute].isna().sum():,} people have no value."
    )
    for line in filter(None, [*joined.unmatched(), dropped_note(attributes)]):
        text.caution(line)


def _uploader(cohort: Cohort) -> None:
    study, scratch = state.project().centres, state.visitor().scratch
    key = f"attributes.{scratch.get('attribute_uploads', 0)}"
    label = (
        "Add a table of people's attributes" if study.attributes is None else "Use another attribute table"
    )
    if upload := st.file_uploader(
        label, key=key, help="One row a person: their id, and columns such as age or gender."
    ):
        with saved([upload]) as (path,):
            attributes = read_table(path)
        join_attributes(cohort.people, attributes)  # a table that does not fit replaces nothing
        study.attributes, study.within, study.edges = attributes, (), {}
        scratch["attribute_uploads"] = scratch.get("attribute_uploads", 0) + 1
        st.rerun()
