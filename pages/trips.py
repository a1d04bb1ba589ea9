"""The trips behind the mobilicities, and whether to trust them."""

import streamlit as st

from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.activity import event_counts, trip_statistics
from mobilens.core.views.in_force import in_force
from mobilens.core.views.mobilicities import trips as views
from mobilens.core.views.mobilicities.findings import routes_note, trips_finding, trips_outside_note
from mobilens.core.workshop.tables import write_csv
from mobilens.core.zones.flows import flows
from mobilens.pages.parts import navigation
from mobilens.pages.parts.mobilicities import sidebar
from mobilens.pages.parts.mobilicities.day import one_day
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, downloads, progress, scope, text
from mobilens.pages.parts.widgets.figures import show
from mobilens.pages.parts.widgets.tabs import lazy_tabs

LISTED_FLOWS = 1000

navigation.enter(__file__)
dataset, settings = sidebar.need_log("See the trips that people make")

with st.sidebar:
    view = "Everyone"
    if dataset.kind != "trips":  # one day is for trying out detection
        options = ["Everyone", "One day"]
        view = controls.choice(
            st.segmented_control, "Look at", "trips_view", options=options, required=True, width="stretch"
        )
    choices = st.container()
    sidebar.filters(dataset)


def everyone() -> None:
    zones = {f"Zones: {layer.name}": layer for layer in state.document().layers if layer.shape == "areas"}
    options = [*zones, "Towers" if dataset.kind == "events" else "Grid cells"]
    with choices:
        help = "To count flows between zones, add them under Context layers."
        between = controls.choice(st.selectbox, "Flows between", "flow_ends", options=options, help=help)
    every_period = sidebar.trips_for(dataset, settings)
    travel = progress.computed("Choosing the trips", recipes.chosen_trips(dataset, settings))
    matrix = progress.computed("Counting the waypoints", recipes.matrix(dataset, settings))
    text.finding(trips_finding(travel))
    if travel.is_given:
        text.aside(routes_note(travel))
    scope.note(travel.area, in_force(settings, travel.area), trips_outside_note(travel))
    counts = event_counts(every_period, matrix)
    fates = "; ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)
    fates = f"Of {travel.people['events'].sum():,} {travel.row_name}: {fates}."
    if unseen := travel.people["unseen_moves"].sum():
        fates += f" {unseen:,} moves fell in long silences and are not counted as trips."
    if travel.trips.empty:
        text.aside(
            f"{fates} Check the time zone and the filters{', or look at one day' * (not travel.is_given)}."
        )
        return
    ends = zones.get(between)
    table = state.result(flows, travel, ends)
    show(views.flows_map(travel, table), key="flows_map")

    def when() -> None:
        left, right = st.columns(2, gap="medium")
        with left:
            show(views.events_chart(travel), key="events_per_day")
        with right:
            show(views.departures_chart(travel), key="departures")

    def who() -> None:
        left, right = st.columns(2, gap="medium")
        with left:
            show(views.funnel_chart(travel, matrix), key="funnel")
            text.aside(fates)
        with right:
            show(views.trips_chart(travel), key="trips_per_person")
            statistics = trip_statistics(travel)
            text.aside(", ".join(f"{name} {round(value, 1):g}" for name, value in statistics.items()))

    def listed() -> None:
        rows = table[["origin", "destination", "trips", "people"]]
        st.dataframe(
            rows.head(LISTED_FLOWS).astype({"origin": "str", "destination": "str"}),
            hide_index=True,
            alt="The largest flows",
        )
        outside = len(travel.trips) - table["trips"].sum()
        text.aside(
            f"The largest {min(len(rows), LISTED_FLOWS):,} of {len(rows):,} flows."
            + (f" {outside:,} trips have an end in no zone." if outside else "")
        )
        downloads.button(
            "All flows as CSV (holds individual data)",
            "mobilens-flows-individual-data.csv",
            lambda path, _: write_csv(table, path, for_excel=True),
        )
        downloads.show()

    lazy_tabs({"When": when, "Who": who, "Table of flows": listed})


if view == "One day":
    one_day(dataset, settings, choices)
else:
    everyone()
