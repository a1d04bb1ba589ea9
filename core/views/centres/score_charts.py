"""The cover score and the choice of k, for a real person or a simulated one."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...centres import ActivitySpace
from ...centres.cloud import Fit
from ..colours import FAINT, GREY
from ..figure import NOBODY, Chart, chart, source
from .words import CHOSEN, why_k

AREAS = np.linspace(0, 1, 101)


def cover_curves(fits: Mapping[int, Fit], shown: int, area: float, what: str, person: str | None) -> Chart:
    """T(A) for each k. The shaded area under the k in view is its cover score."""
    ks = list(fits)
    curves = pd.DataFrame(
        {
            "k": np.repeat(ks, len(AREAS)),
            "A": np.tile(AREAS, len(ks)),
            "T": np.concatenate([fits[k].covered(AREAS) for k in ks]),
            "people": NOBODY,
        }
    )
    covered = float(fits[shown].covered(area))
    marker = pd.DataFrame({"A": [area], "T": covered, "label": f"{covered:.0%}", "people": NOBODY})
    axes: dict[str, Any] = {
        "x": alt.X(
            "A:Q",
            title="A: area of the circles, as a share of full size",
            axis={"format": "%", "tickCount": 4, "grid": False},
        ),
        "y": alt.Y(
            "T:Q",
            title=f"T: {what} inside them",
            axis={"format": "%", "tickCount": 4},
            scale={"domain": [0, 1]},
        ),
    }
    names = [f"k = {k}" for k in ks]
    others = iter(np.resize([[1, 0], [6, 3], [2, 2], [9, 2], [1, 4], [4, 6]], (len(ks), 2)).tolist())
    legend = {"orient": "bottom", "title": None, "columns": 3, "symbolType": "stroke", "symbolSize": 400}
    styles: dict[str, Any] = {
        "color": alt.Color(
            "name:N",
            legend=legend,
            scale={"domain": names, "range": [CHOSEN if k == shown else GREY for k in ks]},
        ),
        "strokeDash": alt.StrokeDash(
            "name:N",
            legend=legend,
            scale={"domain": names, "range": [[1, 0] if k == shown else next(others) for k in ks]},
        ),
        "strokeWidth": alt.condition(f"datum.k == {shown}", alt.value(3), alt.value(1.2)),
    }
    drawing = alt.layer(
        source("curves")
        .transform_filter(f"datum.k == {shown} && datum.A <= {area + 1e-9}")
        .mark_area(color=CHOSEN, opacity=0.18),
        source("curves").transform_calculate(name="'k = ' + datum.k").mark_line().encode(**styles),
        source("marker").mark_point(filled=True, size=140, color=CHOSEN, opacity=1),
        source("marker")
        .mark_text(dy=16, dx=-6 if area > 0.5 else 18, color=CHOSEN, fontWeight="bold")
        .encode(text="label:N"),
    ).encode(**axes)
    return chart(
        drawing.properties(height=340),
        {"curves": curves, "marker": marker},
        title=f"Cover score {fits[shown].score:.2f} at k = {shown}",
        alt="Cover curves. The area under each is its score: "
        + ", ".join(f"{fits[k].score:.2f} at k = {k}" for k in ks),
        person=person,
    )


def gap_chart(space: ActivitySpace, person: str | None) -> Chart:
    gaps = space.gaps
    table = pd.DataFrame(
        {
            "k": gaps.ks,
            "gap": gaps.gaps,
            "low": gaps.gaps - gaps.deviations,
            "high": gaps.gaps + gaps.deviations,
            "score": gaps.scores,
            "reference": gaps.means,
            "people": NOBODY,
        }
    ).round(3)
    colour = alt.condition(f"datum.k == {space.k}", alt.value(CHOSEN), alt.value(GREY))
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
        base.transform_filter(f"datum.k == {space.k}")
        .mark_text(text="k*", dy=-11, color=CHOSEN, fontWeight="bold")
        .encode(y="high:Q"),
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
