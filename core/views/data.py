"""A first look at a dataset: where, when and how much."""

import altair as alt
import numpy as np

from ..data.area import EVERYWHERE, Area
from ..data.dataset import Dataset
from ..data.geo import KM_PER_DEGREE
from ..ingest.summary import ROW_NAMES, time_columns
from ..wording import counted, people_counted
from . import marks
from .colours import ACCENT, FAINT, SEQUENTIAL
from .figure import Chart, Map, Ramp, Scale
from .overview import Overview
from .vega import chart, source


def data_finding(dataset: Dataset, overview: Overview) -> str:
    what = f"{dataset.row_count:,} {ROW_NAMES[dataset.kind]} of {people_counted(len(dataset.people))}"
    if dataset.has_lone_trips:
        what = f"{counted(dataset.row_count, 'trip')}, each counted as a person"
    if not time_columns(dataset):
        return what
    first, last = (f"{day.day} {day:%B %Y}" for day in overview.span(dataset.timezone))
    return f"{what}, on {first}" if first == last else f"{what}, from {first} to {last}"


def preview_map(dataset: Dataset, overview: Overview, area: Area = EVERYWHERE) -> Map:
    """A dot for each tower, or each small square that holds rows; grey outside the study area."""
    spots, side = overview.counts["spots"], overview.square_degrees
    rows = "trip ends" if dataset.kind == "trips" else ROW_NAMES[dataset.kind]
    unit = f"square of {side * KM_PER_DEGREE * 1000:,.0f} m" if side else "tower"
    counts = spots["rows"].to_numpy()
    low, high = counts[0], counts[-1]
    level = np.log(counts / low) / np.log(high / low) if high > low else np.ones(len(spots))
    inside, bounds = area.contains(spots["lat"], spots["lon"]), overview.bounds
    if area and inside.any():
        bounds = marks.bounds_of(*(spots[axis][inside] for axis in ("lat", "lon")), outliers=0.01, least_km=5)
    dots = marks.points(
        "Data",
        spots["lat"],
        spots["lon"],
        people=spots["people"],
        colour=Scale(SEQUENTIAL, (0, 1)),
        value=np.where(inside, level, np.nan),
        size=(1.6 if len(spots) > 2000 else 2.5 if len(spots) > 200 else 4) + 3 * level**2,
        opacity=0.9,
        text=[f"{spot.rows:,} {rows}, {people_counted(spot.people)}" for spot in spots.itertuples()],
    )
    busiest = f", the busiest {len(spots):,}" if overview.spots > len(spots) else ""
    return Map(
        title=f"Where the {rows} are",
        alt=f"A map of {dataset.row_count:,} {ROW_NAMES[dataset.kind]}, with a dot for each {unit}.",
        layers=(dots,),
        bounds=bounds,
        ramp=Ramp(f"{rows.capitalize()} per {unit}{busiest}", SEQUENTIAL, "few", "many"),
    )


def hour_chart(dataset: Dataset, overview: Overview) -> Chart:
    """People sleep at night, so busy small hours give a wrong time zone away.

    A logger that never sleeps has as many fixes at night, so there only those on the move count.
    """
    table, rows = overview.counts["hours"], ROW_NAMES[dataset.kind]
    sleepless = len(table) == 24 and table["rows"].min() > table["rows"].max() / 2
    if (
        sleepless
        and (moving := overview.counts.get("moving_hours")) is not None
        and moving["rows"].sum() > 100
    ):
        table, rows = moving, "fixes on the move"
    table = table.set_index("at").reindex(range(24), fill_value=0).reset_index(names="hour")
    drawing = (
        source("hours")
        .mark_bar()
        .encode(
            alt.X("hour:O", title=f"Hour in {dataset.timezone}").axis(
                values=list(range(0, 24, 3)), labelAngle=0
            ),
            alt.Y("rows:Q", title=None).axis(format="~s", tickCount=4),
            color=alt.when("datum.hour < 6").then(alt.value(FAINT)).otherwise(alt.value(ACCENT)),
            tooltip=["hour:O", alt.Tooltip("rows:Q", format=","), "people:Q"],
        )
        .properties(height=260)
    )
    alt_text = f"Bars of {rows} by local hour. The busiest hour is {table['rows'].idxmax()}:00."
    return chart(drawing, {"hours": table}, title=f"{rows.capitalize()} by hour", alt=alt_text)


def is_nocturnal(hours: Chart) -> bool:
    """Whether the small hours are busier than the day, as when the time zone is wrong."""
    rows = hours.tables["hours"]["rows"].to_numpy()
    return bool(rows.sum() >= 200 and rows[1:5].mean() > 1.2 * rows[8:20].mean())


def date_chart(overview: Overview) -> Chart:
    step = 1 if np.ptp(overview.counts["days"]["at"]) < 400 else 7
    counts = overview.counts["days" if step == 1 else "weeks"]
    starts = counts["at"].to_numpy().astype("datetime64[D]")
    table = counts.drop(columns="at").assign(start=starts.astype(str), end=(starts + step).astype(str))
    drawing = (
        source("dates")
        .mark_rect(color=ACCENT)
        .encode(
            alt.X("start:T", title=None).scale(type="utc").axis(format="%e %b %Y"),
            alt.X2("end:T"),
            alt.Y2Datum(0),
            alt.Y("people:Q", title="People").axis(tickMinStep=1),
            tooltip=[alt.Tooltip("rows:Q", format=","), "people:Q"],
        )
        .properties(height=220)
    )
    title = f"People with data, by {'day' if step == 1 else 'week'}"
    return chart(drawing, {"dates": table}, title=title, alt=f"{title}: at most {table['people'].max():,}.")
