"""Mobilicities against lines, stations and zones (the paper's Figures 1, 3 and 6)."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ...data.layers import ContextLayer
from ...mobilicities.context import NEAR_M, Mask
from ...mobilicities.model import MobilicityModel
from ...wording import counted
from .. import marks
from ..colours import GREY, SEQUENTIAL, ramp
from ..figure import NOBODY, Chart, Key, Map, Ramp, Scale
from ..vega import chart, source
from .common import MOBILICITY_ROWS, OWN_COLOUR, backdrop, frame, with_people
from .profiles import ROW

STRONG_LIFT = 2.0


def association_finding(model: MobilicityModel, table: pd.DataFrame) -> list[str]:
    """A sentence for each label of `associations`."""
    sentences = []
    for label, rows in table.groupby("label", sort=False):
        best = rows.loc[rows["lift"].idxmax()]
        sentences.append(
            f"{label}: “{model.labels[best['mobilicity'] - 1]}” runs closest to these; {model.travel.unit}s "
            f"near them weigh {best['lift']:.1f} times its average."
            if best["lift"] >= STRONG_LIFT and best["low"] > 1
            else f"{label}: no mobilicity clearly keeps near these."
        )
    return sentences


def association_chart(
    model: MobilicityModel, table: pd.DataFrame, within_m: float = NEAR_M, width: int = 880
) -> Chart:
    """One panel for each label, so that colour still means the mobilicity."""
    unit = model.travel.unit
    near = table["label"] + " (" + table["towers"].map(lambda count: counted(count, unit)) + ")"
    rows = with_people(model, table.assign(near=near, order=pd.factorize(near)[0], average=1))
    columns = min(near.nunique(), 3)
    base = alt.Chart().encode(MOBILICITY_ROWS, OWN_COLOUR)
    lift = alt.X("lift:Q", title=f"× the average {unit}", axis=alt.Axis(tickCount=5))
    layers = alt.layer(
        alt.Chart().mark_rule(color=GREY, strokeDash=[3, 3]).encode(x="mean(average):Q"),
        base.mark_rule(size=2).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(size=100, opacity=1).encode(
            lift, tooltip=["label:N", alt.Tooltip("lift:Q", format=".2f")]
        ),
        data=alt.NamedData("rows"),
    ).properties(width=(width - 200) // columns - 20, height=min(ROW, 400 // model.rank) * model.rank)
    facet = alt.Facet(
        "near:N",
        sort=alt.EncodingSortField("order", op="min"),
        title=None,
        header=alt.Header(labelFontWeight=600),
    )
    return chart(
        layers.facet(facet, columns=columns),
        {"rows": rows},
        title=f"Mean weight of the {unit}s within {within_m:,.0f} m of each layer, with 95% intervals",
        alt=" ".join(association_finding(model, table)),
    )


def labelled_map(model: MobilicityModel, labels: Mapping[str, Mask]) -> Map:
    """Which towers carry each label. A tower with several shows as nested dots."""
    shades, layers = ramp(np.linspace(1, 0, len(labels))), [backdrop(model.travel)]
    for number, (label, near) in enumerate(labels.items()):
        towers = model.towers[near & model.matrix.kept_towers].head(marks.MOST_MARKS // len(labels))
        size, names = 5 - 2.4 * number / max(len(labels) - 1, 1), model.travel.tower_names[towers.index]
        layers.append(
            marks.points(
                f"near-{label}",
                towers["lat"],
                towers["lon"],
                people=towers["people"],
                colour=shades[number],
                size=size,
                text=names,
            )
        )
    return Map(
        title=f"{model.travel.unit.capitalize()}s near each layer",
        alt=f"Map of the {model.travel.unit}s near {', '.join(labels)}.",
        layers=tuple(layers),
        bounds=frame(model.travel),
        legend=tuple(
            Key(f"Near {name}", shade, layers=(f"near-{name}",))
            for name, shade in zip(labels, shades, strict=True)
        ),
    )


def _number(value: float) -> str:
    return "no value" if np.isnan(value) else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def choropleth(model: MobilicityModel, zones: ContextLayer, column: str) -> Map:
    values = zones.features[column].to_numpy(float, na_value=np.nan)
    low, high = np.nanmin(values), np.nanmax(values)
    scale, text = (
        Scale(SEQUENTIAL, (float(low), float(high))),
        [f"{column}: {_number(each)}" for each in values],
    )
    opacity = np.where(np.isnan(values), 0.15, 0.75)
    return Map(
        title=f"{zones.name} by {column}",
        alt=f"Map of {zones.name} shaded by {column}, from {_number(low)} to {_number(high)}.",
        layers=(
            marks.areas(
                "zones", zones.sketch, people=NOBODY, colour=scale, value=values, opacity=opacity, text=text
            ),
        ),
        bounds=frame(model.travel),
        ramp=Ramp(column, SEQUENTIAL, _number(low), _number(high)),
    )


def zone_chart(model: MobilicityModel, profiles: pd.DataFrame, column: str) -> Chart:
    """The table of `zone_profiles`, as boxes."""
    rows = with_people(model, profiles)
    tips = [
        alt.Tooltip("label:N"),
        alt.Tooltip("mean:Q", format=",.4~r"),
        alt.Tooltip("covered:Q", format=".0%"),
    ]
    base = source("rows").encode(MOBILICITY_ROWS, OWN_COLOUR, tooltip=tips)
    x = alt.X(
        "p10:Q",
        title="Mean, middle half and 10% to 90%",
        scale=alt.Scale(zero=False),
        axis=alt.Axis(tickCount=4),
    )
    drawing = (
        base.mark_rule(size=2).encode(x, x2="p90:Q")
        + base.mark_bar(size=12, opacity=0.45).encode(x="p25:Q", x2="p75:Q")
        + base.mark_circle(size=110, opacity=1).encode(x="mean:Q")
    )
    order = rows.sort_values("mean")["label"]
    return chart(
        drawing.properties(height=max(ROW * model.rank + 70, 300)),
        {"rows": rows},
        title=f"Where each one travels, by {column}",
        alt=f"The weighted mean of {column} is lowest for {order.iloc[0]} and highest for {order.iloc[-1]}.",
    )
