"""Charts about one person."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ...centres import ActivitySpace
from ...centres.person import Person
from ...centres.rhythm import Period
from ...centres.weighted_places import Fit, nearest_centre
from ...data.geo import Floats, Ints, to_plane
from ..colours import FAINT, GREY, category
from ..figure import Chart
from ..vega import chart, source
from .findings import CHOSEN, MASS, distance
from .person_map import DRAWN_PLACES, dot_sizes

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
NEAR_KM = 0.1  # the log scale is linear well inside this


def _centre_colour(names: Sequence[str], **options: object) -> alt.Color:
    scale = {"domain": list(names), "range": category(range(len(names))).tolist()}
    return alt.Color("centre:N", scale=scale, title=None, **options)  # type: ignore[arg-type]


def near_and_far(person: Person, space: ActivitySpace, fit: Fit) -> Chart:
    """The paper's Figure 1: true bearings from the heaviest place, and distances on a log scale."""
    places = space.everywhere

    def projected(lat: object, lon: object) -> pd.DataFrame:
        east, north = to_plane(np.atleast_1d(lat), np.atleast_1d(lon), (places.lat[0], places.lon[0]))  # type: ignore[call-overload]
        km = np.hypot(east, north)
        stretch = np.log10(1 + km / NEAR_KM) / np.maximum(km, 1e-12)
        return pd.DataFrame(
            {"x": east * stretch, "y": north * stretch, "away": [distance(each) for each in km]}
        ).round(3)

    colours = np.where(space.far, GREY, category(nearest_centre(places.vectors, fit.vectors)))
    dots = projected(places.lat, places.lon).assign(
        colour=colours, size=(3 * dot_sizes(places.weight) ** 2).round()
    )[:DRAWN_PLACES]
    centres = projected(*fit.positions).assign(
        colour=category(range(fit.k)), label=[f"Centre {n + 1}" for n in range(fit.k)]
    )
    mass = projected(*fit.places.centre_of_mass).assign(colour=MASS, label="Centre of mass")
    ring_km = 10.0 ** np.arange(-1, max(np.ceil(np.hypot(dots["x"], dots["y"]).max()), 2))
    radii, turn = np.log10(1 + ring_km / NEAR_KM)[:, None], np.linspace(0, 2 * np.pi, 73)
    rings = pd.DataFrame({"x": (radii * np.sin(turn)).ravel(), "y": (radii * np.cos(turn)).ravel()}).round(3)
    rings = rings.assign(
        step=np.tile(np.arange(73), len(ring_km)),
        label=np.repeat([distance(km).replace(".0", "") for km in ring_km], 73),
    )
    scale, colour = (
        {"domain": [-radii.max() * 1.06, radii.max() * 1.06], "nice": False},
        alt.Color("colour:N", scale=None),
    )
    drawing = alt.layer(
        source("rings").mark_line(color=FAINT, strokeWidth=1).encode(order="step:Q", detail="label:N"),
        source("rings")
        .transform_filter("datum.step == 0")
        .mark_text(dy=-7, color=GREY)
        .encode(text="label:N"),
        source("places")
        .mark_circle(opacity=0.6)
        .encode(color=colour, size=alt.Size("size:Q", scale=None), tooltip="away:N"),
        source("centres")
        .mark_point(shape="triangle", size=200, fill="white", opacity=1)
        .encode(stroke=alt.Stroke("colour:N", scale=None), tooltip="label:N"),
        source("mass").mark_point(color=MASS, size=140, strokeWidth=3, opacity=1).encode(tooltip="label:N"),
    ).encode(x=alt.X("x:Q", scale=scale, axis=None), y=alt.Y("y:Q", scale=scale, axis=None))
    return chart(
        drawing.properties(width=460, height=460),
        {"rings": rings, "places": dots, "centres": centres, "mass": mass},
        title="Places on a log scale of distance: triangles are centres, the red ring the centre of mass",
        alt="Each place at its true bearing from the heaviest place, with rings at every tenfold distance.",
        person=person.id,
    )


def weekly_chart(person: Person, profile: Floats, roles: Sequence[str]) -> Chart:
    names = [f"Centre {number + 1}: {role}" for number, role in enumerate(roles)]
    centre, slot = np.indices(profile.shape).reshape(2, -1)
    busiest = np.maximum(profile.max(axis=1, keepdims=True), 1e-12)
    table = pd.DataFrame(
        {
            "centre": np.array(names)[centre],
            "day": np.array(DAYS)[slot // 24],
            "hour": slot % 24,
            "busy": (profile / busiest).ravel().round(2),
        }
    )
    drawing = (
        source("week")
        .mark_rect()
        .encode(
            x=alt.X("hour:O", title="Local hour", axis={"values": [0, 6, 12, 18], "labelAngle": 0}),
            y=alt.Y("day:O", sort=DAYS, title=None, axis={"labelOverlap": False}),
            color=_centre_colour(names, legend=None),
            opacity=alt.Opacity("busy:Q", scale={"domain": [0, 1], "range": [0.04, 1]}, legend=None),
            facet=alt.Facet("centre:N", columns=3, title=None, sort=names),
        )
    )
    return chart(
        drawing.properties(width=240, height=140),
        {"week": table},
        title=f"When this person is at each centre; stronger colour is more {person.measure}",
        alt=f"Hour by weekday heat maps. Likely roles: {'; '.join(names)}.",
        person=person.id,
    )


def trims_chart(person: Person, table: pd.DataFrame) -> Chart:
    ks = list(range(1, max(table["k"].max() + 1, 3) + 1))
    drawing = (
        source("trims")
        .mark_line(color=CHOSEN, interpolate="step", point={"color": CHOSEN})
        .encode(
            x=alt.X(
                "trim:Q", title="Trimming t", scale={"zero": False}, axis={"tickCount": 5, "grid": False}
            ),
            y=alt.Y("k:Q", title="k*", scale={"domain": [0.5, ks[-1]]}, axis={"values": ks, "format": "d"}),
        )
    )
    words = f"From t = 0.8 to 1, k* takes the values {', '.join(map(str, np.unique(table['k'])))}."
    return chart(
        drawing.properties(height=240),
        {"trims": table},
        title="k* at other trimmings",
        alt=words,
        person=person.id,
    )


def resamples_chart(person: Person, ks: Ints, space: ActivitySpace) -> Chart:
    shares = np.bincount(ks, minlength=space.gaps.ks[-1] + 1)[1:] / len(ks)
    drawing = (
        source("resamples")
        .mark_bar()
        .encode(
            x=alt.X("k:O", title="k*", axis={"labelAngle": 0}),
            y=alt.Y(
                "share:Q", title="Resamples", axis={"format": "%", "tickCount": 4}, scale={"domain": [0, 1]}
            ),
            color=alt.condition(f"datum.k == {space.k}", alt.value(CHOSEN), alt.value(FAINT)),
        )
    )
    return chart(
        drawing.properties(height=240),
        {"resamples": pd.DataFrame({"k": np.arange(len(shares)) + 1, "share": shares})},
        title=f"k* in {len(ks)} resamples of the records",
        alt=f"{shares[space.k - 1]:.0%} of resamples give k* = {space.k}.",
        person=person.id,
    )


def periods_chart(person: Person, periods: Sequence[Period]) -> Chart:
    names = [f"Centre {number + 1}" for number in range(len(periods[0].shares))]
    shares = pd.DataFrame(
        [(each.name, *pair) for each in periods for pair in zip(names, each.shares, strict=True)],
        columns=["period", "centre", "share"],
    )
    ks = pd.DataFrame(
        {"period": [each.name for each in periods], "k": [each.space.k for each in periods], "share": 1.0}
    )
    drawing = alt.layer(
        source("shares").mark_bar().encode(color=_centre_colour(names, legend={"orient": "bottom"})),
        source("ks").mark_text(dy=-9, color=GREY, fontWeight="bold").encode(text="k:Q"),
    ).encode(
        x=alt.X("period:O", title=None, axis={"labelAngle": 0, "labelOverlap": True}),
        y=alt.Y(
            "share:Q",
            title=f"Share of {person.measure}",
            axis={"format": "%", "tickCount": 4},
            scale={"domain": [0, 1.08], "nice": False},
        ),
    )
    return chart(
        drawing.properties(height=340),
        {"shares": shares, "ks": ks},
        title="Each period's own k*, and its share by centre",
        alt="k* by period: " + ", ".join(f"{each.name} {each.space.k}" for each in periods),
        person=person.id,
    )


def held_out_chart(person: Person, splits: Floats) -> Chart:
    parts = np.repeat(["Fitted 80%", "Held-out 20%"], 2 * len(splits))
    models = np.tile(np.repeat(["k* centres", "Centre of mass"], len(splits)), 2)
    table = pd.DataFrame({"part": parts, "model": models, "loglik": splits[:, :4].T.ravel()})
    drawing = (
        source("splits")
        .mark_circle(size=90, opacity=0.55)
        .encode(
            x=alt.X(
                "loglik:Q",
                title="Mean log-likelihood: further right predicts better",
                scale={"zero": False},
                axis={"tickCount": 6},
            ),
            y=alt.Y("part:N", title=None),
            yOffset="model:N",
            color=alt.Color("model:N", title=None, scale={"range": [MASS, CHOSEN]}, legend={"orient": "top"}),
        )
    )
    means = splits.mean(axis=0)
    words = (
        f"Held-out log-likelihood: {means[2]:.2f} with k* centres, {means[3]:.2f} with the centre of mass."
    )
    return chart(
        drawing.properties(height=240),
        {"splits": table},
        title=f"{len(splits)} random splits of the records",
        alt=words,
        person=person.id,
    )
