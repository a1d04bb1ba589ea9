"""One person-day, on which detection settings are tried before they are applied to everyone."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mobilens.core.data.area import EVERYWHERE
from mobilens.core.data.columns import rows_of
from mobilens.core.data.dataset import Dataset
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.params import DETECTION, PERIODS, MobilicitySettings, TripParams
from mobilens.core.mobilicities.person_day import days_of, segment_person_day
from mobilens.core.views.in_force import in_force
from mobilens.core.views.mobilicities.day import day_chart, day_map
from mobilens.core.wording import counted

from ..centres import people
from ..session import state
from ..widgets import controls, scope, text
from ..widgets.figures import show

MAIN, OTHERS = DETECTION[:2], DETECTION[2:]


def one_day(
    dataset: Dataset, settings: MobilicitySettings, sidebar: st.delta_generator.DeltaGenerator
) -> None:
    tab, tried = state.tab(), state.selection().trip_draft or settings.trips
    draft = replace(settings.trips, **{name: getattr(tried, name) for name in DETECTION})
    drafted = replace(settings, trips=draft)
    travel = state.project().results.peek(recipes.trips(dataset, settings))
    trips = travel.trips if travel and len(travel.trips) else None

    def try_out(**values: Any) -> None:
        tab.select(trip_draft=replace(state.selection().trip_draft or draft, **values))

    def apply() -> None:
        chosen = state.selection().trip_draft or draft
        state.set_params(TripParams, **{name: getattr(chosen, name) for name in DETECTION})
        tab.select(trip_draft=None, person=person, day=date)

    with sidebar:
        person = people.picker(
            dataset, lambda: dataset.people[0] if trips is None else trips["person"].iloc[0]
        )
        log = state.result(type(dataset).person, dataset, person)
        days = days_of(log, drafted)
        fullest = max(days, key=lambda date: len(days[date]), default=None)
        if trips is not None and len(own := rows_of(trips, person)):
            busiest = own["start"].dt.tz_convert(dataset.timezone).dt.strftime("%Y-%m-%d").mode()[0]
            fullest = busiest if busiest in days else fullest
        date = controls.choice(st.selectbox, "Day", "day", fullest, options=list(days))
        controls.settings_of(draft, try_out, *MAIN)
        controls.button(
            "Apply to everyone",
            apply,
            key="apply_draft",
            type="primary",
            width="stretch",
            disabled=draft == settings.trips,
        )
        with st.expander("More on detection"):
            controls.settings_of(draft, try_out, *OTHERS)
    only = in_force(replace(settings, trips=replace(settings.trips, min_events=0)), EVERYWHERE)
    if not days:
        text.finding("This person has no event in the chosen hours and days")
        scope.note(EVERYWHERE, only)
        return
    day = segment_person_day(log, person, date, drafted)
    within = counted(int((day.events["kind"] == "within-trip").sum()), "waypoint")
    text.finding(f"{counted(len(day.events), 'event')} make {counted(day.trips, 'trip')}, with {within}")
    cut = len(PERIODS[settings.matrix.period][0]) < 24 or scope.study_area(dataset, settings.area)
    notes = [
        "The line is flat at rest and climbs on a trip. Within-trip events are the waypoints.",
        f"{counted(day.unseen_moves, 'move')} fell in a long silence." if day.unseen_moves else "",
        "The whole day is shown, whatever the period and the study area." * bool(cut),
        "These settings are not yet applied to everyone." if draft != settings.trips else "",
    ]
    with st.container(gap="xsmall"):
        text.aside(" ".join(notes))
        scope.note(EVERYWHERE, only)
    left, right = st.columns([6, 5], gap="medium")
    with left:
        show(day_chart(day), key="day_chart", settings=drafted)
    with right:
        show(day_map(day), key="day_map", height=440, settings=drafted)
