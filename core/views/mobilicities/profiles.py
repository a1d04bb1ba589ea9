"""Charts that describe mobilicities: their towers, their hours and their people."""

import altair as alt
import numpy as np
import pandas as pd

from ...mobilicities.activity import WEEKDAYS
from ...mobilicities.model import MEMBER_SHARE, MobilicityModel
from ...mobilicities.profiles import people_bands, shared_people, top_towers, tower_mix
from ..colours import ACCENT, GREY
from ..figure import Chart
from ..vega import chart, source
from .common import EVERY_LABEL, MOBILICITY_ROWS, OWN_COLOUR, colours, labelled

PERCENT = alt.Axis(format="%", tickCount=5)
ROW = 26


def towers_chart(model: MobilicityModel, mobilicity: int, distinctive: float) -> Chart:
    top = top_towers(model, mobilicity, distinctive)
    name = top["name"].where(
        ~top["name"].duplicated(keep=False), top["name"] + " " + top["tower"].astype("str")
    )
    rows = top[["weight", "share", "people"]].assign(name=name, everyone=top["weight"] / top["share"])
    base = source("towers").encode(
        alt.Y("name:N", sort=None, title=None, axis=EVERY_LABEL),
        tooltip=["name:N", alt.Tooltip("weight:Q", format=".1%"), alt.Tooltip("share:Q", format=".0%")],
    )
    title = f"Weight here, and in grey the {model.travel.unit}'s other travel"
    drawing = base.mark_bar(color=GREY, opacity=0.35).encode(alt.X("everyone:Q", title=title, axis=PERCENT))
    drawing += base.mark_bar(color=str(colours(model)[mobilicity])).encode(x="weight:Q")
    return chart(
        drawing.properties(height=21 * len(rows) + 70),
        {"towers": rows},
        title=f"{model.labels[mobilicity]}: {'most distinctive' if distinctive > 0.5 else 'busiest'} "
        f"{model.travel.unit}s",
        alt=f"Bar chart of {model.travel.unit} weights, led by {', '.join(name[:3])}.",
    )


def mix_chart(model: MobilicityModel, row: int) -> Chart:
    mix = labelled(model, tower_mix(model, row))
    drawing = (
        source("mix")
        .mark_bar()
        .encode(
            alt.X("share:Q", title=None, axis=PERCENT, scale=alt.Scale(domain=[0, 1])),
            MOBILICITY_ROWS,
            OWN_COLOUR,
        )
    )
    return chart(
        drawing.properties(height=ROW * len(mix) + 50),
        {"mix": mix},
        title=f"One {model.travel.unit}'s mix of mobilicities",
        alt="; ".join(
            f"{label}: {share:.0%}" for label, share in zip(mix["label"], mix["share"], strict=True)
        ),
    )


def time_chart(model: MobilicityModel, profile: pd.DataFrame, mobilicity: int | None = None) -> Chart:
    """Either table of `time_profiles`: one mobilicity as bars against everyone, or all as dots."""
    by, trips = "hour" if "hour" in profile else "day", model.travel.params
    if by == "hour":
        profile = profile[profile["hour"].between(trips.first_hour, trips.last_hour - 1)]
    when = "hour of the day" if by == "hour" else "day of the week"
    x = alt.X(
        f"{by}:O",
        sort=list(WEEKDAYS) if by == "day" else "ascending",
        title=None,
        axis=alt.Axis(labelAngle=0, labelOverlap=True),
    )
    everyone, profile = profile[profile["mobilicity"] == 0], profile[profile["mobilicity"] > 0]
    rows, tip = labelled(model, profile), [f"{by}:O", alt.Tooltip("share:Q", format=".1%"), "people:Q"]
    if mobilicity is None:
        size = alt.Size("share:Q", legend=None, scale=alt.Scale(range=[0, 480]))
        drawing = (
            source("rows").mark_circle(opacity=0.9).encode(x, MOBILICITY_ROWS, size, OWN_COLOUR, tooltip=tip)
        )
        return chart(
            drawing.properties(height=ROW * model.rank + 50),
            {"rows": rows},
            title=f"Travel by {when}",
            alt=f"A row of dots for each mobilicity, with area by its share of waypoints in each {when}.",
        )
    rows, y = rows[rows["mobilicity"] == mobilicity + 1], alt.Y("share:Q", title=None, axis=PERCENT)
    bars = source("rows").mark_bar().encode(x, y, OWN_COLOUR, tooltip=tip)
    average = source("everyone").mark_line(color=GREY).encode(x, y)
    return chart(
        (bars + average).properties(height=150),
        {"rows": rows, "everyone": everyone},
        title=f"{model.labels[mobilicity]} by {by}; line: everyone",
        alt=f"Waypoints by {when}, highest at {rows[by].iloc[rows['share'].argmax()]}.",
    )


def people_chart(model: MobilicityModel, least: int = 10) -> Chart:
    bands = labelled(model, people_bands(model, least))
    drawing = (
        source("bands")
        .mark_rect(aria=False)
        .encode(
            alt.X(
                "first:Q",
                title="People, grouped by their main mobilicity",
                scale=alt.Scale(nice=False),
                axis=alt.Axis(grid=False, tickMinStep=1, format=",d"),
            ),
            alt.X2("last:Q"),
            MOBILICITY_ROWS,
            OWN_COLOUR,
            alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0, 1]), legend=None),
            tooltip=["label:N", alt.Tooltip("share:Q", format=".0%"), "people:Q"],
        )
    )
    several = np.mean(model.members.sum(axis=1) > 1)
    return chart(
        drawing.properties(height=ROW * model.rank + 70),
        {"bands": bands[bands["share"] >= 0.01].round(3)},
        title="People against mobilicities: stronger colour is more of their travel",
        alt=f"Heat map of people's memberships; {several:.0%} belong to more than one mobilicity.",
    )


def shared_chart(model: MobilicityModel) -> Chart:
    pairs = labelled(model, shared_people(model))
    pairs = pairs[pairs["people"] > 0]
    numbers = alt.Scale(domain=list(range(1, model.rank + 1)))
    base = source("pairs").encode(
        alt.X("other:O", title="The other mobilicity", scale=numbers, axis=alt.Axis(labelAngle=0)),
        MOBILICITY_ROWS,
        tooltip=["label:N", "other:O", "people:Q"],
    )
    shade = alt.Opacity("share:Q", scale=alt.Scale(range=[0.04, 0.35], zero=True), legend=None)
    words = base.transform_filter("datum.share >= 0.01").mark_text(color=GREY, fontWeight=600)
    drawing = base.mark_rect(color=ACCENT).encode(shade) + words.encode(alt.Text("share:Q", format=".0%"))
    return chart(
        drawing.properties(height=ROW * pairs["label"].nunique() + 70),
        {"pairs": pairs},
        title=f"Shared people: those with {MEMBER_SHARE:.0%} or more of their travel in another",
        alt="Grid of the share of each mobilicity's people who also belong to each other one.",
    )


def spaces_charts(model: MobilicityModel, spaces: pd.DataFrame) -> tuple[Chart, Chart]:
    """The table of `activity_spaces`: the polycentric share, and the typical radius."""
    tables, height = {"spaces": labelled(model, spaces)}, ROW * model.rank + 70
    base = source("spaces").encode(MOBILICITY_ROWS, OWN_COLOUR)
    share = alt.X("polycentric:Q", title="Share, with 95% interval", axis=PERCENT)
    shares = base.mark_circle(size=110, opacity=1).encode(share) + base.mark_rule(size=2).encode(
        x="low:Q", x2="high:Q"
    )
    radii = base.mark_bar().encode(
        alt.X("median_radius_km:Q", title="Median radius of gyration (km)", axis=alt.Axis(tickCount=5))
    )
    return (
        chart(
            shares.properties(height=height),
            tables,
            title="People with more than one centre",
            alt="The polycentric share of each mobilicity's people.",
        ),
        chart(
            radii.properties(height=height),
            tables,
            title="How far their lives spread",
            alt="The median radius of gyration of each mobilicity's people.",
        ),
    )
