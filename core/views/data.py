"""A first look at a dataset: where, when and how much."""

import altair as alt
import numpy as np
import pandas as pd

from ..data.clock import DAY, HOUR, wall_clock
from ..data.counting import count_by
from ..data.dataset import Dataset, codes, instants, microseconds, person_offsets
from ..data.geo import KM_PER_DEGREE, Ints
from ..ingest.summary import ROW_NAMES, time_columns, used_positions
from ..wording import people_counted
from . import marks
from .colours import ACCENT, FAINT, SEQUENTIAL, ramp
from .figure import Bounds, Chart, Map, Ramp, chart, source

CELLS_ACROSS = 150
MOST_DOTS = 5_000


def data_finding(dataset: Dataset) -> str:
    people = people_counted(len(dataset.people))
    what = f"{len(dataset.rows):,} {ROW_NAMES[dataset.kind]} of {people}"
    if not (columns := time_columns(dataset)):
        return what
    ends = instants(
        np.array([microseconds(dataset.rows[columns[0]]).min(), microseconds(dataset.rows[columns[1]]).max()])
    )
    first, last = (f"{day.day} {day:%B %Y}" for day in ends.tz_convert(dataset.timezone))
    return f"{what}, on {first}" if first == last else f"{what}, from {first} to {last}"


def _main_area(lat: np.ndarray, lon: np.ndarray) -> Bounds:
    """The box round most positions, so that a few far journeys do not shrink the city to a dot."""
    step = len(lat) // 100_000 + 1
    boxes = [
        marks.bounds_of(lat[::step], lon[::step], outliers=share) for share in (0, 0.005, 0.03, 0.1, 0.2)
    ]
    spans = [max(east - west, north - south) for west, south, east, north in boxes]
    return next(box for box, span in zip(boxes, spans, strict=True) if span <= 6 * spans[-1])


def preview_map(dataset: Dataset) -> Map:
    """One dot for each tower, or for each small square that holds rows."""
    bounds, rows = _main_area(*used_positions(dataset)), ROW_NAMES[dataset.kind]
    if dataset.towers is not None:
        spot, unit = codes(dataset.rows["tower"]).astype(np.int64), "tower"
        lat, lon = dataset.towers["lat"].to_numpy(), dataset.towers["lon"].to_numpy()
    else:
        lat, lon = used_positions(dataset)
        side = max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / CELLS_ACROSS
        # A dot is at its square's middle: the mean of the rows could be one heavy logger's home.
        spot, squares = pd.factorize(np.rint(lat / side) + 1j * np.rint(lon / side))
        lat, lon = np.clip(squares.real * side, -90, 90), squares.imag * side
        unit = f"square of {side * KM_PER_DEGREE * 1000:,.0f} m"
    counts, people = count_by(dataset.rows["person"], spot, len(lat))
    shown = np.argsort(counts, kind="stable")[-MOST_DOTS:]
    shown = shown[counts[shown] > 0]
    low, high = counts[shown[0]], counts[shown[-1]]
    level = np.log(counts[shown] / low) / np.log(high / low) if high > low else np.ones(len(shown))
    dots = marks.points(
        "Data",
        lat[shown],
        lon[shown],
        people=people[shown],
        colour=ramp(level),
        size=(1.6 if len(shown) > 2000 else 2.5 if len(shown) > 200 else 4) + 3 * level**2,
        opacity=0.9,
        text=[f"{counts[at]:,} {rows}, {people_counted(people[at])}" for at in shown],
    )
    busiest = f", the busiest {MOST_DOTS:,}" if np.count_nonzero(counts) > MOST_DOTS else ""
    return Map(
        title=f"Where the {rows} are",
        alt=f"A map of {len(dataset.rows):,} {rows}, with a dot for each {unit}.",
        layers=(dots,),
        bounds=bounds,
        ramp=Ramp(f"{rows.capitalize()} per {unit}{busiest}", SEQUENTIAL, "few", "many"),
    )


def _moves(dataset: Dataset) -> np.ndarray:
    """Which rows lie over about 100 m from the person's row before."""
    lat, lon = used_positions(dataset)
    moved = np.append(False, np.abs(np.diff(lat)) + np.abs(np.diff(lon)) > 0.001)
    moved[person_offsets(dataset.rows)[:-1]] = False
    return moved


def _local(dataset: Dataset) -> Ints:
    return wall_clock(microseconds(dataset.rows[time_columns(dataset)[0]]), dataset.timezone)


def hour_chart(dataset: Dataset) -> Chart:
    """People sleep at night, so busy small hours give a wrong time zone away.

    A logger that never sleeps has as many fixes at night, so there only those on the move count.
    """
    hour, rows = _local(dataset) // HOUR % 24, ROW_NAMES[dataset.kind]
    counts, people = count_by(dataset.rows["person"], hour, 24)
    if dataset.kind == "fixes" and counts.min() > counts.max() / 2 and (moved := _moves(dataset)).sum() > 100:
        counts, people = count_by(dataset.rows["person"], np.where(moved, hour, -1), 24)
        rows = "fixes on the move"
    table = pd.DataFrame({"hour": range(24), "rows": counts, "people": people})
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


def date_chart(dataset: Dataset) -> Chart:
    days = _local(dataset) // DAY
    step = 1 if np.ptp(days) < 400 else 7
    period = (days - days.min()) // step
    counts, people = count_by(dataset.rows["person"], period, int(period.max()) + 1)
    starts = (days.min() + step * np.arange(len(counts))).astype("datetime64[D]")
    table = pd.DataFrame(
        {"start": starts.astype(str), "end": (starts + step).astype(str), "rows": counts, "people": people}
    )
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
    return chart(
        drawing, {"dates": table[counts > 0]}, title=title, alt=f"{title}: at most {people.max():,}."
    )
