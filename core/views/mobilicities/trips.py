"""Figures for judging the trips (the paper's Figures 2 and 4 and Table 1), and the map of flows."""

import altair as alt
import numpy as np
import pandas as pd
import shapely

from ...data.geo import unwrap
from ...mobilicities.activity import departures, funnel, trips_per_person
from ...mobilicities.matrix import Matrix
from ...mobilicities.travel import Travel
from .. import marks
from ..colours import ACCENT, CONTRAST, GREY
from ..figure import Chart, Key, Map
from ..vega import chart, source
from .common import backdrop, frame

HEIGHT = 220
MOST_FLOWS, MOST_DAYS = 250, 200
DAY_KINDS = alt.Color(
    "kind:N",
    scale=alt.Scale(domain=["Monday to Friday", "Weekend"], range=[ACCENT, CONTRAST]),
    legend=alt.Legend(title=None, orient="top"),
)


def _kinds(weekend: pd.Series) -> np.ndarray:
    return np.where(weekend, "Weekend", "Monday to Friday")


def funnel_chart(travel: Travel, matrix: Matrix) -> Chart:
    stages = funnel(travel, matrix)
    base = source("stages").encode(alt.X("people:Q", axis=None), alt.Y("stage:N", sort=None, title=None))
    counts = base.mark_text(align="left", dx=5, color=GREY).encode(alt.Text("people:Q", format=","))
    return chart(
        (base.mark_bar(color=ACCENT) + counts).properties(height=HEIGHT),
        {"stages": stages},
        title="People at each stage",
        alt="; ".join(f"{stage}: {people:,}" for stage, people in stages.itertuples(index=False)),
    )


def events_chart(travel: Travel) -> Chart:
    days, rows = travel.days, travel.row_name.capitalize()
    calendar = pd.date_range(days["date"].min(), days["date"].max()).strftime("%Y-%m-%d")
    if len(calendar) <= MOST_DAYS:  # so that silent days show
        days = days.set_index("date").reindex(calendar, fill_value=0).reset_index(names="date")
    days = days.assign(kind=_kinds(pd.to_datetime(days["date"]).dt.day_of_week >= 5))
    axis = alt.Axis(
        labelAngle=0, labelOverlap=True, labelSeparation=12, ticks=False, labelExpr="slice(datum.value, 5)"
    )
    drawing = (
        source("days")
        .mark_bar()
        .encode(
            alt.X("date:O", title="Month and day", axis=axis),
            alt.Y("events:Q", title=None, axis=alt.Axis(format="~s")),
            DAY_KINDS,
            tooltip=["date:O", alt.Tooltip("events:Q", format=",", title=travel.row_name), "people:Q"],
        )
    )
    return chart(
        drawing.properties(height=HEIGHT + 110),
        {"days": days},
        title=f"{rows} per day, in all periods and places",
        alt=f"{rows} on each of {len(days)} days, from {days['events'].min():,} to {days['events'].max():,}.",
    )


def departures_chart(travel: Travel) -> Chart:
    rows = departures(travel)
    drawing = (
        source("rows")
        .mark_line(opacity=0.6, size=1.5)
        .encode(
            alt.X("hour:Q", title="Local hour; one line a day", scale=alt.Scale(nice=False)),
            alt.Y("trips:Q", title="Trips in half an hour", axis=alt.Axis(format="~s")),
            DAY_KINDS,
            detail="day:N",
            tooltip=["day:N", "hour:Q", "trips:Q"],
        )
    )
    peak = rows.groupby("hour")["trips"].sum().idxmax()
    return chart(
        drawing.properties(height=HEIGHT + 110),
        {"rows": rows.assign(kind=_kinds(rows["weekend"]))},
        title="Departure times",
        alt=f"Departures through each day, most often at {int(peak):02d}:{int(peak % 1 * 60):02d}.",
    )


def trips_chart(travel: Travel) -> Chart:
    counts = trips_per_person(travel)
    step = int(np.quantile(counts, 0.999)) // 40 + 1
    bins, people = np.unique(counts[counts > 0] // step, return_counts=True)
    rows = pd.DataFrame({"trips": bins * step, "until": (bins + 1) * step, "people": people})
    drawing = (
        source("rows")
        .mark_bar(color=ACCENT)
        .encode(
            alt.X("trips:Q", bin="binned", title="Trips"),
            alt.X2("until:Q"),
            alt.Y("people:Q", title="People"),
        )
    )
    return chart(
        drawing.properties(height=HEIGHT),
        {"rows": rows},
        title="Trips per person",
        alt=f"Histogram of trips per person, with a median of {np.median(counts[counts > 0]):g}.",
    )


def flows_map(travel: Travel, flows: pd.DataFrame) -> Map:
    """The largest rows of `flows`. Each bows to its right, so the two directions lie apart."""
    moving = (flows["origin_lat"] != flows["destination_lat"]) | (
        flows["origin_lon"] != flows["destination_lon"]
    )
    top = flows[moving].head(MOST_FLOWS).iloc[::-1]
    bounds = frame(travel)
    squash = np.cos(np.radians(bounds[1]))
    start, end = (
        (unwrap(top[f"{side}_lon"], bounds[0]) * squash + 1j * top[f"{side}_lat"].to_numpy())[:, None]
        for side in ("origin", "destination")
    )
    along = np.linspace(0, 1, 9)
    arcs = start + (end - start) * (along - 0.45j * along * (1 - along))
    strength = top["trips"].to_numpy() / top["trips"].to_numpy().max(initial=1)
    lines = marks.lines(
        "flows",
        shapely.linestrings(np.stack([arcs.real / squash, arcs.imag], axis=-1)),
        people=top["people"],
        colour=ACCENT,
        size=0.6 + 5 * strength**1.5,
        opacity=0.2 + 0.5 * strength,
        text=[
            f"{a} → {b}: {trips:,} trips"
            for a, b, trips in top[["origin", "destination", "trips"]].to_numpy()
        ],
    )
    return Map(
        title="The largest flows from origin to destination",
        alt=f"Map of the {len(top)} largest of {len(flows):,} flows.",
        layers=(backdrop(travel), lines),
        bounds=bounds,
        legend=(
            Key(
                f"The {len(top)} largest flows; wider is more trips, and each bows to its right"
                if len(top)
                else "No trip runs between two of these",
                ACCENT,
                "lines",
                layers=("flows",),
            ),
        ),
    )
