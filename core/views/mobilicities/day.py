"""One person-day as a space-time diagram and as a map."""

import altair as alt
import pandas as pd
import shapely

from ...mobilicities.person_day import PersonDay
from ...mobilicities.segments import CLASSES
from ...wording import counted
from .. import marks
from ..colours import ACCENT, CATEGORIES, CONTRAST, FAINT, GREY
from ..figure import Chart, Key, Map, Scale
from ..vega import chart, source

COLOURS = dict(zip(CLASSES, (GREY, CATEGORIES[2], ACCENT, CONTRAST), strict=True))
SHAPES = ("circle", "triangle-up", "diamond", "square")
MOST_EVENTS = 1500


def _thinned(day: PersonDay) -> pd.DataFrame:
    """A dense day keeps its corners, its trips' ends and an even spread of the rest."""
    events = day.events
    step = len(events) // MOST_EVENTS + 1
    return events[(events.index % step == 0) | events["corner"] | events["kind"].str.startswith("trip")]


def day_chart(day: PersonDay) -> Chart:
    events = _thinned(day)[["hour", "km", "raw_km", "corner", "kind"]]
    base = source("events").encode(alt.X("hour:Q", title="Local hour", scale=alt.Scale(zero=False)))
    y = alt.Y("km:Q", title="Cumulative distance (km)")
    key = alt.Legend(title=None, orient="bottom", columns=4, columnPadding=6)
    drawing = alt.layer(
        base.mark_line(color=FAINT, strokeDash=[3, 3], size=1.2).encode(y="raw_km:Q"),
        base.transform_filter("datum.corner").mark_line(color=GREY, size=2).encode(y),
        base.mark_point(filled=True, size=70 if len(events) < 200 else 25, opacity=0.95).encode(
            y,
            alt.Color("kind:N", scale=alt.Scale(domain=CLASSES, range=[*COLOURS.values()]), legend=key),
            alt.Shape("kind:N", scale=alt.Scale(domain=CLASSES, range=SHAPES), legend=key),
            tooltip=["kind:N", alt.Tooltip("hour:Q", format=".2f"), alt.Tooltip("km:Q", format=".1f")],
        ),
    )
    return chart(
        drawing.properties(height=420),
        {"events": events},
        title="Simplified line; dashes include hops",
        alt=f"Distance against time for one day, with {counted(day.trips, 'trip')}.",
        person=day.person,
    )


def day_map(day: PersonDay) -> Map:
    events = _thinned(day)
    path = events[["lat", "lon"]].to_numpy()
    travelling = events["kind"].isin(["within-trip", "trip end"]).to_numpy()[1:]
    steps = marks.segments(*path[:-1].T, *path[1:].T)
    moved = shapely.length(steps) > 0
    events = events.sort_values("kind", key=lambda kind: kind != "stationary", kind="stable")
    text = [
        f"{int(hour):02d}:{int(hour % 1 * 60):02d} {kind}"
        for hour, kind in events[["hour", "kind"]].to_numpy()
    ]
    size = events["kind"].map(dict(zip(CLASSES, (3.5, 8, 4.5, 5), strict=True)))
    kinds = events["kind"].map(CLASSES.index)
    return Map(
        title="One day's events",
        alt=f"Map of one day's {counted(len(day.events), 'event')} and {counted(day.trips, 'trip')}.",
        layers=(
            marks.lines("hops", steps[moved & ~travelling], people=1, colour=FAINT, size=1, opacity=0.7),
            marks.lines("trips", steps[moved & travelling], people=1, colour=ACCENT, size=2, opacity=0.7),
            marks.points(
                "events",
                events["lat"],
                events["lon"],
                people=1,
                colour=Scale(tuple(COLOURS.values())),
                value=kinds,
                group=kinds,
                size=size,
                text=text,
            ),
        ),
        bounds=marks.padded(marks.bounds_of(*path.T, least_km=4), 0.08),
        legend=tuple(Key(kind, COLOURS[kind], group=at) for at, kind in enumerate(CLASSES)),
        person=day.person,
    )
