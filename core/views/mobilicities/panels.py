"""Small multiples on one scale (Figures 5 and 8 to 10). They are charts: a page has few WebGL contexts."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...data.geo import Floats, to_plane
from ...mobilicities.model import MobilicityModel
from ..colours import ACCENT, CONTRAST, GREY
from ..figure import Chart
from ..vega import chart, source
from .common import OWN_COLOUR, colours, frame, heaviest, period_words

MOST_DOTS = 2400
BACKDROP_STEPS = 11
GAP = 10


def _panels(
    model: MobilicityModel, values: Floats, colour: Any, people: Any, labels: Sequence[str], width: int
) -> tuple[Any, pd.DataFrame, float]:
    """The drawing, its dots, and a panel's width in km. The arrays are panels × towers."""
    west, south, east, north = frame(model.travel)
    middle = ((south + north) / 2, (west + east) / 2)
    x, y = to_plane(model.towers["lat"], model.towers["lon"], middle)
    reach = 1.04 * float(np.abs(to_plane([south, north], [west, east], middle)).max())
    out = np.maximum(np.abs(x), np.abs(y))
    reach = max(reach, 1.04 * float(out[values.argmax(axis=1)].max()))  # so that no panel is empty
    inside = out <= reach
    step, seen = 2 * reach / BACKDROP_STEPS, model.towers["people"].to_numpy()
    ground = pd.DataFrame({"x": np.rint(x / step) * step, "y": np.rint(y / step) * step, "people": seen})
    ground = ground[inside & (seen > 0)].groupby(["x", "y"], as_index=False).max()

    columns = int(
        np.ceil(len(labels) / np.ceil(len(labels) / max(width // (200 if len(labels) <= 12 else 135), 2)))
    )
    side = min(width // columns - GAP - 4, 380)
    largest, tables = max(values.max(), 1e-30), []
    for panel, label in enumerate(labels):
        rows = heaviest(
            values[panel] * (inside & (values[panel] > 0.01 * values[panel].max())), MOST_DOTS // len(labels)
        )
        dots = {"x": x[rows], "y": y[rows], "people": people[panel, rows], "colour": colour[panel, rows]}
        area = np.maximum(values[panel, rows] / largest * (side / 14) ** 2, 2)
        # The backdrop carries the panel's label, which must go when all its own dots do.
        behind = ground["people"].clip(upper=people[panel, rows].max(initial=1))
        both = [
            ground.assign(colour=f"{GREY}80", area=3.0, people=behind),
            pd.DataFrame(dots).assign(area=area),
        ]
        tables.append(pd.concat(both).assign(panel=panel, label=label))
    scale = alt.Scale(domain=[-reach, reach], nice=False)
    header = alt.Header(labelLimit=side, labelPadding=2, labelFontWeight=600)
    drawing = (
        source("dots")
        .mark_circle(opacity=0.85, aria=False)
        .encode(
            alt.X("x:Q", scale=scale, axis=None),
            alt.Y("y:Q", scale=scale, axis=None),
            alt.Size("area:Q", scale=None),
            OWN_COLOUR,
            alt.Facet(
                "label:N",
                columns=columns,
                sort=alt.EncodingSortField("panel", op="min"),
                title=None,
                header=header,
                spacing=GAP,
            ),
        )
        .properties(width=side, height=side, view={"fill": GREY, "fillOpacity": 0.07, "cornerRadius": 6})
    )
    return drawing, pd.concat(tables).round(2), 2 * reach


def small_multiples(model: MobilicityModel, width: int = 880) -> Chart:
    colour = np.broadcast_to(colours(model)[:, None], model.weights.shape)
    drawing, dots, km = _panels(model, model.weights, colour, model.tower_members, model.labels, width)
    return chart(
        drawing,
        {"dots": dots},
        title=f"Rank {model.rank}{period_words(model)}: dot area is weight; panels are {km:,.0f} km wide",
        alt=f"One small map for each mobilicity, on one scale: {'; '.join(model.labels)}.",
    )


def svd_multiples(model: MobilicityModel, vectors: Floats, width: int = 880) -> Chart:
    people = np.broadcast_to(model.matrix.tower_people, vectors.shape)
    labels = [f"Component {each + 1}" for each in range(len(vectors))]
    sizes = np.abs(vectors) * (people > 0)
    drawing, dots, _ = _panels(model, sizes, np.where(vectors > 0, ACCENT, CONTRAST), people, labels, width)
    return chart(
        drawing,
        {"dots": dots},
        title=f"Truncated SVD at rank {model.rank}: blue is positive, red negative",
        alt="One small map for each singular vector. Most mix positive and negative towers.",
    )
