"""The cover score and the choice of k, for a real person or a simulated one."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ...centres import ActivitySpace
from ...centres.weighted_places import Fit
from ..colours import FAINT, GREY
from ..figure import NOBODY, Chart
from ..vega import chart, source
from .findings import CHOSEN, why_k

AREAS = np.linspace(0, 1, 101)


def cover_curves(fits: Mapping[int, Fit], shown: int, area: float, what: str, person: str | None) -> Chart:
    """T(A) for each k. The shaded area under the k in view is its cover score.

    What a slider changes is in the tables, not the specification, so the browser need not rebuild the chart.
    """
    ks = np.repeat(list(fits), len(AREAS))
    covered = np.concatenate([fit.covered(AREAS) for fit in fits.values()])
    curves = pd.DataFrame(
        {"k": ks, "A": np.tile(AREAS, len(fits)), "T": covered, "shown": ks == shown, "people": NOBODY}
    )
    reached = float(fits[shown].covered(area))
    marker = pd.DataFrame({"A": [area], "T": reached, "label": f"{reached:.0%}", "people": NOBODY})
    tables = {"others": curves[~curves["shown"]], "shown": curves[curves["shown"]], "marker": marker}
    tables["grown"] = tables["shown"][tables["shown"]["A"] <= area + 1e-9]
    legend = {
        "orient": "bottom",
        "title": None,
        "columns": 3,
        "labelExpr": "'k = ' + datum.label",
        "symbolSize": 400,
    }
    drawing = alt.layer(
        source("grown").mark_area(color=CHOSEN, opacity=0.18),
        source("others")
        .mark_line(color=GREY, strokeWidth=1.2)
        .encode(strokeDash=alt.StrokeDash("k:N", legend=legend)),
        source("shown").mark_line(color=CHOSEN, strokeWidth=3),
        source("marker").mark_point(filled=True, size=140, color=CHOSEN, opacity=1),
        source("marker").mark_text(dy=17, color=CHOSEN, fontWeight="bold").encode(text="label:N"),
    ).encode(
        x=alt.X(
            "A:Q",
            title="A: area of the circles, as a share of full size",
            axis={"format": "%", "tickCount": 4, "grid": False},
            scale={"domain": [0, 1]},
        ),
        y=alt.Y(
            "T:Q",
            title=f"T: {what} inside them",
            axis={"format": "%", "tickCount": 4},
            scale={"domain": [0, 1]},
        ),
    )
    scores = ", ".join(f"{fit.score:.2f} at k = {k}" for k, fit in fits.items())
    return chart(
        drawing.properties(height=300),
        tables,
        title=f"Cover score {fits[shown].score:.2f} at k = {shown}",
        alt=f"Cover curves. The area under each is its score: {scores}.",
        person=person,
    )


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
