"""The cover score and the choice of k, for a real person or a simulated one."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...centres import ActivitySpace
from ...centres.weighted_places import Fit
from ..colours import FAINT, GREY
from ..figure import NOBODY, Chart
from ..vega import chart, source
from .curve_labels import AREAS, INSET, MARGIN, by_marker, curve_labels
from .findings import CHOSEN, why_k


def cover_curves(fits: Mapping[int, Fit], shown: int, area: float, what: str, person: str | None) -> Chart:
    """T(A) for each k. The shaded area under the k in view is its cover score.

    What a slider changes is in the tables, not the specification, so the browser need not rebuild the chart.
    """
    covered = {k: fits[k].covered(AREAS) for k in sorted(fits)}
    ks, areas = np.repeat(list(covered), len(AREAS)), np.tile(AREAS, len(covered))
    curves = pd.DataFrame({"k": ks, "A": areas, "T": np.concatenate([*covered.values()]), "people": NOBODY})
    reached, labels = float(fits[shown].covered(area)), curve_labels(covered, shown)
    marker = {"A": [area], "T": reached, "label": f"{reached:.0%}", "people": NOBODY}
    inset = np.clip([area], INSET / 100, 1 - INSET / 100)
    tables = {
        "others": curves[ks != shown],
        "shown": curves[ks == shown],
        "grown": curves[(ks == shown) & (areas <= area + 1e-9)],
        "marker": pd.DataFrame(marker),
        "reached": pd.DataFrame(marker | {"A": inset, "T": by_marker(reached)}),
        "labels": labels[labels["k"] != shown],
        "shown_label": labels[labels["k"] == shown],
        "leaders": labels.assign(A=1.0, T=labels["end"], A2=MARGIN - 0.01, T2=labels["T"]).dropna(),
    }
    scores = ", ".join(f"{fit.score:.2f} at k = {k}" for k, fit in fits.items())
    return chart(
        _curves_drawing(what),
        tables,
        title=f"Cover score {fits[shown].score:.2f} at k = {shown}",
        alt=f"Cover curves. The area under each is its score: {scores}.",
        person=person,
    )


@cache
def _curves_drawing(what: str) -> alt.TopLevelMixin:
    """Made once: Altair takes longer over it than the curves do."""
    bold: dict[str, Any] = {"color": CHOSEN, "fontWeight": "bold"}
    drawing = alt.layer(
        source("grown").mark_area(color=CHOSEN, opacity=0.18),
        source("others").mark_line(color=GREY, strokeWidth=1).encode(detail="k:N"),
        source("leaders").mark_rule(color=GREY, strokeWidth=0.6).encode(x2="A2:Q", y2="T2:Q"),
        source("shown").mark_line(color=CHOSEN, strokeWidth=3),
        source("marker").mark_point(filled=True, size=140, color=CHOSEN, opacity=1),
        source("reached").mark_text(**bold).encode(text="label:N"),
        source("labels").mark_text(align="left", color=GREY).encode(text="label:N"),
        source("shown_label").mark_text(align="left", **bold).encode(text="label:N"),
    ).encode(
        x=alt.X(
            "A:Q",
            title="A: area of the circles, as a share of full size",
            axis={"format": "%", "values": [0, 0.5, 1], "grid": False},
            scale={"domain": [0, 1]},
        ),
        y=alt.Y(
            "T:Q",
            title=f"T: {what} inside them",
            axis={"format": "%", "tickCount": 4},
            scale={"domain": [0, 1]},
        ),
    )
    return drawing.properties(height=300)


def gap_chart(space: ActivitySpace, person: str | None) -> Chart:
    gaps = space.gaps
    chosen = np.array(gaps.ks) == space.k
    table = pd.DataFrame(
        {
            "k": gaps.ks,
            "gap": gaps.gaps,
            "low": gaps.gaps - gaps.deviations,
            "high": gaps.gaps + gaps.deviations,
            "score": gaps.scores,
            "reference": gaps.means,
            "colour": np.where(chosen, CHOSEN, GREY),
            "label": np.where(chosen, "k*", ""),
            "people": NOBODY,
        }
    ).round(3)
    colour = alt.Color("colour:N", scale=None)
    gap = alt.Y(
        "gap:Q",
        title="Gap: score above random places",
        scale={"zero": False, "padding": 22},
        axis={"tickCount": 5},
    )
    base = source("gaps")
    drawing = alt.layer(
        base.mark_line(color=FAINT).encode(y=gap),
        base.mark_rule(strokeWidth=2).encode(y="low:Q", y2="high:Q", color=colour),
        base.mark_point(filled=True, size=130, opacity=1).encode(
            y=gap, color=colour, tooltip=["k:O", "score:Q", "reference:Q", "gap:Q"]
        ),
        base.mark_text(dy=-11, color=CHOSEN, fontWeight="bold").encode(y="high:Q", text="label:N"),
    ).encode(x=alt.X("k:O", title="Number of centres, k", axis={"labelAngle": 0}))
    title = f"The gap at each k, ± one deviation of {gaps.references} random references"
    return chart(
        drawing.properties(height=280), {"gaps": table}, title=title, alt=why_k(space), person=person
    )


def synthetic_grid(grid: pd.DataFrame) -> Chart:
    """The paper's Figure S4, from `k_over_grid`."""
    splits = [f"{share * 100:.0f}/{100 - share * 100:.0f} split" for share in grid["first_share"]]
    drawing = (
        source("grid")
        .mark_rect()
        .encode(
            x=alt.X("distance:O", title="Distance between the clouds", axis={"labelAngle": 0}),
            y=alt.Y("variance:O", title="Variance", sort="descending"),
            color=alt.Color("mean_k:Q", title="Mean k*", scale={"scheme": "tealblues"}),
            column=alt.Column("split:N", title=None),
        )
    )
    return chart(
        drawing.properties(width=250, height=320),
        {"grid": grid.assign(split=splits, people=NOBODY)},
        title="Two simulated clouds: mean k* by distance, variance and split",
        alt="Heat maps of the mean number of centres found in two Gaussian clouds.",
    )
