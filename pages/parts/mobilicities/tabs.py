"""What lies under the map of mobilicities."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from mobilens.core.data.dataset import Dataset
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.comparison import in_one_view
from mobilens.core.mobilicities.factors import highest_rank
from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.core.mobilicities.params import PERIODS
from mobilens.core.mobilicities.profiles import activity_spaces, time_profiles
from mobilens.core.views.centres.findings import whom
from mobilens.core.views.in_force import in_force
from mobilens.core.views.mobilicities import profiles
from mobilens.core.views.mobilicities.maps import combined_map
from mobilens.core.views.mobilicities.panels import small_multiples
from mobilens.core.views.mobilicities.ranks import periods_chart

from ..centres.cohort_run import cohort_for
from ..centres.cohort_tabs import has_shares
from ..session import state
from ..widgets import controls, progress, text
from ..widgets.figures import show
from ..widgets.tabs import lazy_tabs
from . import context, names, sidebar


@dataclass
class MobilicityTabs:
    dataset: Dataset
    model: MobilicityModel
    chosen: int | None

    def show(self) -> None:
        views = {
            "Details": self.all_of_them if self.chosen is None else self.one_of_them,
            "Names": self.names,
            "Networks": lambda: context.networks(self.model),
            "Zones": lambda: context.zones(self.model),
            "People": self.people,
            "Hours": self.hours,
            "Two periods": self.periods,
            "Activity centres": self.centres,
        }
        lazy_tabs(views)

    def _profiles(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return state.result(time_profiles, recipes.model(self.dataset, self.model.settings))

    def all_of_them(self) -> None:
        show(
            state.result(small_multiples, self.model),
            key="small_multiples",
            for_sharing=partial(small_multiples, self.model),
        )

    def one_of_them(self) -> None:
        assert self.chosen is not None
        left, right = st.columns(2, gap="medium")
        with left:
            distinctive = state.selection().distinctive
            show(profiles.towers_chart(self.model, self.chosen, distinctive), key="top_towers")
        with right:
            for name, profile in zip(("hourly", "weekly"), self._profiles(), strict=True):
                show(profiles.time_chart(self.model, profile, self.chosen), key=name)

    def names(self) -> None:
        names.name_all(self.model)
        text.aside("A name follows its mobilicity to other ranks and periods only where the match is close.")
        self.all_of_them()

    def people(self) -> None:
        show(profiles.people_chart(self.model, state.document().privacy.min_people), key="people_heat")
        if self.model.rank > 1:
            show(profiles.shared_chart(self.model), key="shared_people")

    def hours(self) -> None:
        for name, profile in zip(("all_hourly", "all_weekly"), self._profiles(), strict=True):
            show(profiles.time_chart(self.model, profile), key=name)

    def periods(self) -> None:
        columns, periods = st.columns(2), {}
        for column, which in zip(columns, ("First", "Second"), strict=True):
            with column:
                periods[which] = controls.choice(
                    st.selectbox,
                    f"{which} period",
                    f"{which.lower()}_period",
                    options=list(PERIODS),
                    help="Morning ends at 11:00 and evening begins at 16:00. Matches share a colour.",
                )
        each_period = [self.model.settings.at(period=each) for each in periods.values()]
        matrices = (
            progress.computed("Counting the waypoints", recipes.matrix(self.dataset, each))
            for each in each_period
        )
        rank = max(min(self.model.rank, *map(highest_rank, matrices)), 1)
        fitted = [sidebar.model_for(self.dataset, each.at(rank=rank)) for each in each_period]
        if rank < self.model.rank:
            text.aside(f"These periods have data for rank {rank} at most.")
        fitted = state.result(in_one_view, *fitted)
        for column, which, model in zip(columns, periods, fitted, strict=True):
            with column:
                show(
                    combined_map(model, scale=0.7),
                    key=f"period_map.{which}",
                    height=360,
                    for_sharing=partial(combined_map, model),
                    settings=model.settings,
                )
                if words := sidebar.thin_note(self.dataset, model)[0]:
                    text.aside(words)
        show(periods_chart(*fitted), key="periods")

    def centres(self) -> None:
        text.aside("The activity centres, from this same log, of the people whom each mobilicity leads.")
        if not (cohort := cohort_for(self.dataset, state.document().centres)):
            return
        if not has_shares(cohort):
            return
        only = in_force(cohort.settings, cohort.area)
        text.aside(
            f"Centres are of {whom(cohort)}, under the Cohort page's settings and not this one's. {only}"
        )
        spaces = activity_spaces(self.model, cohort.counted)
        if spaces.empty:
            text.aside("Nobody has both waypoints and centres.")
            return
        charts = profiles.spaces_charts(self.model, spaces)
        for column, figure, key in zip(
            st.columns(2, gap="medium"), charts, ("polycentric", "radii"), strict=True
        ):
            with column:
                show(figure, key=f"spaces.{key}")
