"""What lies a click below one person's map."""

from dataclasses import dataclass, replace
from typing import Any, get_args

import pandas as pd
import streamlit as st

from mobilens.core.centres import ActivitySpace, CentreParams, Settings, rhythm, stability, validation
from mobilens.core.centres.params import MOST_K
from mobilens.core.centres.person import Person
from mobilens.core.centres.weighted_places import Fit
from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.dataset import Dataset
from mobilens.core.views.centres import person_charts as charts
from mobilens.core.views.centres.findings import distance, why_k
from mobilens.core.views.centres.person_map import periods_map
from mobilens.core.views.centres.score_charts import gap_chart
from mobilens.core.workshop.items import ChosenK

from ..session import state
from ..widgets import controls, progress, text
from ..widgets.figures import show
from ..widgets.tabs import lazy_tabs
from . import people
from .cohort_run import cohort_for


@dataclass(frozen=True)
class PersonTabs:
    dataset: Dataset
    person: Person
    near: Person
    """With only the records of the region in view."""
    space: ActivitySpace
    fit: Fit
    centres: pd.DataFrame
    settings: Settings

    @property
    def _one_region(self) -> CentreParams:
        return replace(self.space.params, keep_far_trips=True)

    def show(self) -> None:
        views = {
            "Why this k": self._why,
            "Each centre": self._centres,
            "Near and far": lambda: show(
                charts.near_and_far(self.person, self.space, self.fit), key="azimuthal"
            ),
            "How sure": self._sure,
            "Over time": self._over_time,
            "Held-out test": self._held_out,
            "Find people": self._find,
        }
        if self.person.clock is None:
            del views["Over time"]
        lazy_tabs(views)

    def _why(self) -> None:
        left, right = st.columns([5, 3], gap="medium")
        with left:
            show(gap_chart(self.space, self.person.id), key="gaps")
        with right:
            st.write(text.literal(why_k(self.space)))
            if not self.space.region:
                self._choose_k()

    def _choose_k(self) -> None:
        name = self.person.id
        chosen = state.document().find(ChosenK, name)

        def write(**values: Any) -> None:
            state.edit(
                lambda document: document.put(
                    replace(document.find(ChosenK, name) or chosen or ChosenK(name, 1), **values)
                )
            )

        controls.bound(
            st.selectbox,
            "Choose k by hand",
            key=f"chosen_k.{name}",
            options=range(1, max(min(MOST_K, len(self.space.cloud)), chosen.k if chosen else 1) + 1),
            value=chosen.k if chosen else None,
            write=lambda k: write(k=k) if k else None,
            placeholder=f"k* = {self.space.k}",
        )
        if chosen:
            controls.bound(
                st.text_input,
                "Why?",
                key=f"chosen_note.{name}",
                value=chosen.note,
                write=lambda note: write(note=note),
            )
            controls.button(
                f"Forget this and use k* = {self.space.k}".replace("*", r"\*"),
                lambda: state.edit(lambda document: document.remove(ChosenK, name)),
                key=f"forget_k.{name}",
            )

    def _centres(self) -> None:
        fit, near, columns = self.fit, self.near, self.centres
        by_weight = near.clock is None or self.space.params.home_from == "weight"
        table = pd.DataFrame(
            {
                "Centre": columns["centre"].astype(str),
                "Near": columns["name"],
                "Likely role": [role or "no times" for role in columns["role"]],
                f"Share of {near.measure}": [f"{share:.0%}" for share in fit.shares],
                "Spread round it": map(distance, fit.spread_km),
            }
            | {
                f"To centre {to + 1}": [distance(km) if km else "" for km in row]
                for to, row in enumerate(fit.apart_km)
                if fit.k > 1
            }
        )
        st.dataframe(table, hide_index=True, alt="Each centre's share, spread and distance to the others")
        text.aside(
            "Spread is the typical distance of a centre's places. Work has the weekday office hours, and "
            + ("home the heaviest place." if by_weight else "home the nights.")
        )
        if near.clock is not None:
            show(charts.weekly_chart(near, rhythm.weekly_profile(near, fit), [*columns["role"]]), key="week")

    def _sure(self) -> None:
        person, space = self.near, self.space
        trims = progress.computed(
            "Trying other trimmings", Recipe(stability.k_across_trims, person.places, self._one_region)
        )
        sentence = (
            f"k* = {space.k} holds at {(trims['k'] == space.k).sum()} of {len(trims)} trimmings from 0.8 to 1"
        )
        summary = st.container()
        left, right = st.columns(2, gap="medium")
        with left:
            show(charts.trims_chart(person, trims), key="trims")
        with right:
            if person.only_totals:
                text.aside(
                    "This table has one total for each place, so there are no separate visits to resample."
                )
            else:
                ks = progress.computed(
                    "Resampling", Recipe(stability.k_across_resamples, person, self._one_region)
                )
                sentence += f", and in {(ks == space.k).mean():.0%} of resamples of this person's records"
                show(charts.resamples_chart(person, ks, space), key="resamples")
        caveat = f" That says little, with only {person.shortfall}." * bool(person.shortfall)
        summary.write(text.literal(f"{sentence}.{caveat}"))

    def _over_time(self) -> None:
        near, splits = self.near, get_args(rhythm.Split)
        split = controls.choice(
            st.segmented_control,
            "Compare",
            "split",
            options=splits,
            required=True,
            format_func=str.capitalize,
        )
        periods = progress.computed(
            "Fitting each period", Recipe(rhythm.over_time, near, self.fit, self._one_region, split)
        )
        left, right = st.columns(2, gap="medium")
        with left:
            show(periods_map(near, self.space.cloud, periods), key="periods_map", height=340)
        with right:
            show(charts.periods_chart(near, periods), key="periods")

    def _held_out(self) -> None:
        row = progress.computed("Testing this person", Recipe(validation.validate, self.person, self.space))
        if row["not_split"]:
            st.info(f"There are too few records to split: {row['not_split']}.")
            return
        verdict = validation.verdicts(pd.DataFrame([row]))[0]
        outcome = (
            "Neither predicts them clearly better"
            if verdict == validation.VERDICTS[1]
            else f"The better predictor is the {verdict}"
        )
        st.write(
            text.literal(
                f"Centres are fitted to 80% of the records and tested on the rest. {outcome} "
                f"(Welch's p = {row['p_value']:.2g})."
            )
        )
        splits = progress.computed(
            "Testing this person", Recipe(validation.held_out, self.person, self.space)
        )
        show(charts.held_out_chart(self.person, splits), key="held_out")

    def _find(self) -> None:
        if cohort := cohort_for(self.dataset, self.settings):
            people.table(cohort)
