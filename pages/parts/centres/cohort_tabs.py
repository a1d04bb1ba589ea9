"""What lies a click below the cohort's map."""

import pandas as pd
import streamlit as st

from mobilens.core.centres import Cohort, Settings, validation
from mobilens.core.data.dataset import Dataset
from mobilens.core.views.centres.cohort_charts import entropy_ratios, paired_scores
from mobilens.core.views.centres.cohort_maps import zones_map
from mobilens.core.views.centres.findings import ENOUGH, bounds_decide, whom
from mobilens.core.wording import people_counted
from mobilens.core.zones.centres import share_by_home_zone

from ..session import state
from ..widgets import controls, layers, text
from ..widgets.figures import show
from ..widgets.tabs import lazy_tabs
from . import cohort_groups, people
from .cohort_run import cohort_for


def show_all(dataset: Dataset, cohort: Cohort) -> None:
    views = {
        "People": lambda: people.table(cohort),
        "Compare groups": lambda: cohort_groups.compare(cohort) if has_shares(cohort) else None,
        "Home zones": lambda: _zones(cohort) if has_shares(cohort) else None,
        "Cover scores": lambda: _scores(cohort.residents),
        "Held-out test": lambda: _held_out(dataset, cohort.settings),
        "Left out": lambda: left_out(cohort),
    }
    lazy_tabs(views)


def has_shares(cohort: Cohort) -> bool:
    """Whether the share with more than one centre means anything; if not, says why."""
    if reason := bounds_decide(cohort) or f"Nobody has enough data. {ENOUGH}" * cohort.counted.empty:
        text.aside(f"There are no shares to compare. {reason}")
    return not reason


def _side_by_side(table: pd.DataFrame, *pairs: str) -> None:
    for column, pair in zip(st.columns(len(pairs), gap="medium"), pairs, strict=True):
        with column:
            figure = paired_scores(table, pair)
            pick = (lambda row: people.choose(row["person"])) if "person" in figure.tables["dots"] else None
            show(
                figure,
                key=f"pair.{pair}",
                on_pick=pick,
                for_sharing=lambda min_people, pair=pair: paired_scores(table, pair, binned=True),
            )
            text.aside(figure.alt)


def _scores(table: pd.DataFrame) -> None:
    text.aside(
        "The cover score, from 0 to 1, says how closely centres hold a person's time. Click a dot "
        "to open that person."
    )
    _side_by_side(table, "trimming", "centres")


def _zones(cohort: Cohort) -> None:
    zoned = {layer.name: layer for layer in state.document().layers if layer.shape == "areas"}
    if not zoned:
        layers.uploader("zones", "Add a file of zones, such as districts")
        return
    zones = zoned[controls.choice(st.selectbox, "Zones", "home_zones", options=list(zoned), width=300)]
    table = share_by_home_zone(cohort.counted, zones)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show(zones_map(cohort, zones), key="zones_map", height=400)
    with right:
        cohort_groups.shares_table(table[["zone", "people", "share", "low", "high"]])
        text.aside(
            f"Of {len(cohort.counted):,} {whom(cohort)}, "
            f"{len(cohort.counted) - table['people'].sum():,} live in no zone."
        )


def _held_out(dataset: Dataset, settings: Settings) -> None:
    text.aside(
        "Each person's centres are fitted to 80% of their records and tested on the rest, 20 "
        "times, against their centre of mass."
    )
    cohort = cohort_for(dataset, settings, validate=True)
    if cohort is None or cohort.validation is None:
        return
    results = cohort.validation[cohort.validation["person"].isin(cohort.residents["person"])]
    for reason, count in results["not_split"][results["not_split"] != ""].value_counts().items():
        text.aside(f"{count:,} of {len(results):,} people have too few records to split: {reason}.")
    if results["test_loglik_flexicentric"].isna().all():
        return
    tally = validation.tally(results).pivot_table("people", ["part", "kind"], "verdict", "sum", fill_value=0)
    tally = tally.reindex(columns=validation.VERDICTS, fill_value=0).rename(
        {"test": "held-out 20%", "train": "fitted 80%"}
    )
    st.write("People by which description is significantly better (Welch's test, p < 0.01):")
    st.dataframe(
        tally.rename_axis(["Records", "People"]).reset_index(),
        hide_index=True,
        alt="People by the better description",
    )
    _side_by_side(results, "held out", "overfit")
    if results["entropy_ratio"].notna().any():
        show(entropy_ratios(results), key="entropy")


def left_out(cohort: Cohort) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.write("What each filter removed")
        st.dataframe(
            cohort.removed.rename(columns=str.capitalize), hide_index=True, alt="What each filter removed"
        )
        far = int((cohort.people.get("far_share", pd.Series()) > 0).sum())
        text.aside(f"Other regions are set aside for {people_counted(far)}. {ENOUGH}")
    with right:
        st.write("People with no result" if len(cohort.left_out) else "Everyone has a result.")
        if len(cohort.left_out):
            st.dataframe(
                cohort.left_out[: people.LISTED_ROWS].rename(columns=str.capitalize),
                hide_index=True,
                alt="People with no result",
            )
