"""Charts for choosing the rank, and for comparing periods."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...mobilicities.comparison import lineage, matched, persisting
from ...mobilicities.model import MobilicityModel
from ...mobilicities.survey import STABLE, Survey
from ..colours import ACCENT, CONTRAST, GREY
from ..figure import NOBODY, Chart
from ..vega import chart, source
from .common import MOBILICITY_ROWS, OWN_COLOUR, colours, labelled, with_people
from .profiles import ROW

SLIGHT_FLOW = 0.08
"""A flow under this share of where it ends is left out of the diagram."""


def survey_charts(survey: Survey) -> tuple[Chart, Chart]:
    """Error, and stability."""
    tables = {"ranks": survey.ranks.assign(people=survey.people)}
    base = source("ranks").encode(
        alt.X("rank:O", title="Rank", axis=alt.Axis(labelAngle=0, labelOverlap=True))
    )

    def curve(column: str, title: str) -> Any:
        line = base.encode(
            alt.Y(f"{column}:Q", title=title, scale=alt.Scale(zero=False)),
            tooltip=["rank:O", alt.Tooltip(f"{column}:Q", format=".3f")],
        )
        best = line.transform_filter("datum.suggested")
        return alt.layer(
            line.mark_line(color=ACCENT),
            line.mark_circle(color=ACCENT, opacity=1, size=45),
            best.mark_point(color=CONTRAST, size=240, strokeWidth=2.5, opacity=1),
            height=210,
        )

    enough = source("enough").mark_rule(color=GREY, strokeDash=[4, 4]).encode(y="stability:Q")
    ringed = f"The suggested rank, {survey.suggestion}, is ringed."
    return (
        chart(
            curve("relative_error", "Relative error"),
            tables,
            title="Error: look for the bend",
            alt=f"Error against rank. {ringed}",
        ),
        chart(
            curve("stability", "Likeness of two halves") + enough,
            tables | {"enough": pd.DataFrame({"stability": [STABLE], "people": NOBODY})},
            title="Stability: stay above the dashes",
            alt=f"Stability against rank. {ringed}",
        ),
    )


def lineage_chart(models: Sequence[MobilicityModel]) -> Chart:
    """A column for each rank. Bands carry people from their main mobilicity at one rank to the next's."""
    flows = lineage(models)
    nodes, bands, place = [], [], np.arange(models[0].rank, dtype=float)
    for before, model in zip([None, *models], models, strict=False):
        if before is not None:
            step = flows[flows["rank"] == before.rank]
            origin, target, people = (
                step["source"].to_numpy() - 1,
                step["target"].to_numpy() - 1,
                step["people"].to_numpy(),
            )
            # Each node sits beside where its people came from, so that few bands cross.
            pull = np.bincount(target, people**2 * place[origin], model.rank) / np.maximum(
                np.bincount(target, people**2, model.rank), 1
            )
            earlier, place = place, np.argsort(np.argsort(pull, kind="stable")).astype(float)
            band = pd.DataFrame(
                {
                    "people": people,
                    "colour": colours(before)[origin],
                    "band": [f"{before.rank}-{row}" for row in range(len(step))],
                }
            )
            shown = people >= SLIGHT_FLOW * model.led[target]
            bands.append(band.assign(rank=before.rank, y=earlier[origin] - (before.rank - 1) / 2)[shown])
            bands.append(band.assign(rank=model.rank, y=place[target] - (model.rank - 1) / 2)[shown])
        numbers = pd.DataFrame({"mobilicity": np.arange(model.rank) + 1})
        nodes.append(with_people(model, numbers).assign(rank=model.rank, y=place - (model.rank - 1) / 2))
    tables = {"nodes": pd.concat(nodes), "bands": pd.concat(bands)}
    first, last, most = models[0].rank, models[-1].rank, int(tables["nodes"]["people"].max())
    axis = alt.Axis(values=[model.rank for model in models], format="d", grid=False)
    x = alt.X(
        "rank:Q", title="Rank", axis=axis, scale=alt.Scale(domain=[first - 0.3, last + 0.3], nice=False)
    )
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[last / 2, -last / 2], nice=False))
    width = alt.StrokeWidth("people:Q", legend=None, scale=alt.Scale(domain=[0, most], range=[0.5, 26]))
    dots = source("nodes").encode(x, y, OWN_COLOUR, tooltip=["label:N", "people:Q"])
    drawing = alt.layer(
        source("bands")
        .mark_line(opacity=0.45)
        .encode(x, y, OWN_COLOUR, width, detail="band:N", tooltip=["people:Q"]),
        dots.mark_circle(size=330, opacity=1),
        dots.transform_filter(f"datum.rank == {last}")
        .mark_text(align="left", dx=15, limit=160, fontWeight=600)
        .encode(text="label:N"),
    )
    return chart(
        drawing.properties(height=max(ROW * last + 70, 300)),
        tables,
        title="How mobilicities persist and split: band width is people",
        alt=f"Flow diagram of people between their main mobilicities from rank {first} to rank {last}.",
    )


def _fate_words(fate: Any, other: MobilicityModel) -> str:
    """Shares are compared only where they are of the same thing."""
    labels, shares = (
        [other.labels[number - 1] for number in fate.into],
        f"{fate.share:.0%} → {fate.share_after:.0%}",
    )
    if fate.fate == "none":
        return "no match"
    if fate.fate == "merges":
        return f"merges into {labels[0]}"
    if fate.fate == "splits":
        return f"splits into {' and '.join(map(str, fate.into))}: {shares} of people"
    return f"{'much the same as' if fate.fate == 'same' else 'changes into'} {labels[0]}: {shares} of people"


def periods_chart(first: MobilicityModel, second: MobilicityModel) -> Chart:
    """What becomes of each mobilicity of one period in the other."""
    fates = matched(first, second)
    behind = [
        min([first.led[row.mobilicity - 1], *second.led[np.array(row.into, int) - 1]])
        for row in fates.itertuples()
    ]
    words = [_fate_words(row, second) for row in fates.itertuples()]
    rows = labelled(first, fates[["mobilicity", "cosine"]]).assign(people=np.maximum(behind, 1), words=words)
    x = alt.X(
        "cosine:Q",
        title="Likeness to the closest (cosine)",
        scale=alt.Scale(domain=[0, 3]),
        axis=alt.Axis(values=[0, 0.5, 1], titleAnchor="start"),
    )
    base = source("pairs").encode(x, MOBILICITY_ROWS)
    told = base.mark_text(align="left", dx=8, color=GREY).encode(x=alt.XDatum(1), text="words:N")
    drawing = base.mark_bar().encode(OWN_COLOUR) + told
    one, other = first.matrix.params.period, second.matrix.params.period
    return chart(
        drawing.properties(height=ROW * first.rank + 70),
        {"pairs": rows},
        title=f"{one.capitalize()} against {other}",
        alt=f"{persisting(first, second)} of {first.rank} mobilicities are much the same in both periods.",
    )
