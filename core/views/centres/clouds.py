"""The paper's Figure 2: simulated places in a plane, with the circles of k centres."""

import altair as alt
import numpy as np
import pandas as pd

from ...centres.weighted_places import Fit
from ...data.geo import to_plane
from ..colours import category
from ..figure import NOBODY, Chart
from ..vega import chart, source
from .findings import MASS

WIDTH, HEIGHT, PIXELS_PER_KM = 540, 360, 10


def clouds_chart(fit: Fit) -> Chart:
    def plane(lat: object, lon: object, **columns: object) -> pd.DataFrame:
        east, north = to_plane(np.atleast_1d(lat), np.atleast_1d(lon), (0, 0))  # type: ignore[call-overload]
        return pd.DataFrame({"x": east, "y": north, **columns, "people": NOBODY}).round(2)

    def size(radius_km: float) -> float:
        return (2 * radius_km * PIXELS_PER_KM) ** 2  # Vega sizes a circle by its bounding square

    def axis(pixels: int) -> dict[str, object]:
        return {"domain": [-pixels / 2 / PIXELS_PER_KM, pixels / 2 / PIXELS_PER_KM], "nice": False}

    cloud, colour = fit.places, alt.Color("colour:N", scale=None)
    drawing = alt.layer(
        source("centres").mark_circle(size=size(fit.radius_km), opacity=0.14, clip=True).encode(color=colour),
        source("mass").mark_point(size=size(cloud.radius_km), color=MASS, strokeWidth=1.5, clip=True),
        source("places").mark_circle(size=36, opacity=0.8, clip=True).encode(color=colour),
        source("mass").mark_point(size=120, color=MASS, strokeWidth=3),
        source("centres")
        .mark_circle(size=260, opacity=1, stroke="white", strokeWidth=2)
        .encode(color=colour),
    ).encode(
        x=alt.X("x:Q", scale=axis(WIDTH), title="km", axis={"tickCount": 5}),
        y=alt.Y("y:Q", scale=axis(HEIGHT), axis=None),
    )
    tables = {
        "places": plane(cloud.lat, cloud.lon, colour=category(fit.nearest)),
        "centres": plane(*fit.positions, colour=category(range(fit.k))),
        "mass": plane(*cloud.centre_of_mass),
    }
    return chart(
        drawing.properties(width=WIDTH, height=HEIGHT, autosize="pad"),
        tables,
        title="100 simulated places; red is the centre of mass",
        alt=f"Two simulated clouds of places, described by {fit.k} centres.",
    )
