"""One person-day, on which detection settings are tried before they are applied to everyone."""

from dataclasses import dataclass, replace

import streamlit as st

from mobilens.core.data.dataset import Dataset, rows_of
from mobilens.core.mobilicities.params import TripParams
from mobilens.core.mobilicities.person_day import days_of, segment_person_day
from mobilens.core.mobilicities.study import MobilicitiesStudy
from mobilens.core.views.mobilicities.day import day_chart, day_map
from mobilens.core.wording import counted

from ..centres import people
from ..session import state
from ..widgets import controls, text
from ..widgets.figures import show

MAIN = ("hop_km", "min_stop_minutes")
OTHERS = ("max_silence_minutes", "min_trip_km", "min_trip_kmh", "max_trip_kmh", "simplify_km")


@dataclass
class Draft:
    params: TripParams


def one_day(study: MobilicitiesStudy, dataset: Dataset, sidebar: st.delta_generator.DeltaGenerator) -> None:
    draft = state.visitor().scratch.setdefault("trip_draft", Draft(study.trip_params))
    draft.params = replace(study.trip_params, **{name: getattr(draft.params, name) for name in MAIN + OTHERS})
    trips = study.travel.trips if study.travel else None
    if trips is not None and len(trips):
        state.visitor().scratch.setdefault("person", trips["person"].iloc[0])
    with sidebar:
        person = people.picker(dataset)
        days = days_of(dataset, person, draft.params)
        fullest = max(days, key=lambda date: days[date].stop - days[date].start, default=None)
        if trips is not None and len(own := rows_of(trips, person)):
            busiest = own["start"].dt.tz_convert(dataset.timezone).dt.strftime("%Y-%m-%d").mode()[0]
            fullest = busiest if busiest in days else fullest
        date = controls.choice(st.selectbox, "Day", key="trip_day", default=fullest, options=list(days))
        controls.settings(draft, "params", *MAIN)
        st.button(
            "Apply to everyone",
            type="primary",
            width="stretch",
            disabled=draft.params == study.trip_params,
            on_click=setattr,
            args=(study, "trip_params", draft.params),
        )
        with st.expander("More on detection"):
            controls.settings(draft, "params", *OTHERS)
    if not days:
        text.finding("This person has no event in the chosen hours")
        return
    day = segment_person_day(dataset, person, date, draft.params, study.grid_params)
    within = counted(int((day.events["kind"] == "within-trip").sum()), "waypoint")
    text.finding(f"{counted(len(day.events), 'event')} make {counted(day.trips, 'trip')}, with {within}")
    notes = [
        "The line is flat at rest and climbs on a trip. Within-trip events are the waypoints.",
        f"{counted(day.unseen_moves, 'move')} fell in a long silence." if day.unseen_moves else "",
        "These settings are not yet applied to everyone." if draft.params != study.trip_params else "",
    ]
    text.aside(" ".join(notes))
    settings = "; ".join(draft.params.changes()) or "the defaults"
    left, right = st.columns([6, 5], gap="medium")
    with left:
        show(day_chart(day), key="day_chart", settings=settings)
    with right:
        show(day_map(day), key="day_map", width=400, height=440, settings=settings)
