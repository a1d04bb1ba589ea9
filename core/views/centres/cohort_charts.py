"""Charts about a cohort."""

import altair as alt
import numpy as np
import pandas as pd

from ...centres import Cohort
from ..colours import FAINT, GREY
from ..figure import NOBODY, Chart
from ..vega import chart, source
from .findings import CHOSEN, cohort_finding, whom

SEPARATE_PEOPLE = 2_000
KINDS = {"domain": ["One centre", "More than one"], "range": [FAINT, CHOSEN]}
PAIRS = {
    "trimming": (
        "Trimmed against plain k-means",
        "cover_score_plain_kmeans",
        "cover_score",
        "Cover score, plain k-means",
        "Cover score, trimmed",
    ),
    "centres": (
        "k* centres against one",
        "cover_score_one_centre",
        "cover_score",
        "Cover score at k = 1",
        "Cover score at k*",
    ),
    "held out": (
        "Held-out log-likelihood",
        "test_loglik_monocentric",
        "test_loglik_flexicentric",
        "Centre of mass",
        "k* centres",
    ),
    "overfit": (
        "Held-out against fitted records",
        "train_loglik_flexicentric",
        "test_loglik_flexicentric",
        "Fitted 80%",
        "Held-out 20%",
    ),
}


def k_distribution(cohort: Cohort) -> Chart:
    counts = (
        cohort.counted["k"].value_counts().reindex(range(1, cohort.settings.centres.k_max + 1), fill_value=0)
    )
    table = counts.rename_axis("k").rename("people").reset_index()
    base = source("counts")
    drawing = alt.layer(
        base.mark_bar().encode(color=alt.condition("datum.k > 1", alt.value(CHOSEN), alt.value(FAINT))),
        base.mark_text(dy=-9, color=GREY).encode(text=alt.Text("people:Q", format=",")),
    ).encode(
        x=alt.X(
            "k:O",
            title="Number of centres, k*",
            axis={"labelAngle": 0},
            scale={"domain": table["k"].tolist()},
        ),
        y=alt.Y("people:Q", title="People", axis={"tickMinStep": 1, "tickCount": 5}),
    )
    return chart(
        drawing.properties(height=400),
        {"counts": table},
        title=f"{whom(cohort).capitalize()}, by number of centres",
        alt=cohort_finding(cohort),
    )


def paired_scores(people: pd.DataFrame, pair: str, *, binned: bool = False) -> Chart:
    """One of `PAIRS`, with the line of equality (the paper's Figures 3 and 4). Many people are binned."""
    title, x, y, x_title, y_title = PAIRS[pair]
    kinds = np.array(KINDS["domain"])[(people["k"] > 1).astype(int)]
    table = pd.DataFrame(
        {"person": people["person"], "x": people[x], "y": people[y], "kind": kinds, "people": 1}
    ).dropna()
    above = (table["y"] > table["x"] + 1e-6).mean()
    low, high = (
        np.floor(table[["x", "y"]].quantile(0.005).min()),
        np.ceil(table[["x", "y"]].quantile(0.995).max()),
    )
    high = max(high, low + 1)
    colour = alt.Color("kind:N", scale=KINDS, title=None, legend={"orient": "top"})
    if binned or len(table) > SEPARATE_PEOPLE:
        step = (high - low) / np.clip(np.sqrt(len(table) / 5).round(), 4, 30)
        cells = table.assign(
            **{
                axis: (table[axis].clip(low, high - 1e-9) - low) // step * step + low + step / 2
                for axis in "xy"
            }
        )
        table = cells.value_counts(["x", "y", "kind"]).rename("people").reset_index()
        size = alt.Size("people:Q", legend=None, scale={"range": [8, 400]})
        dots = source("dots").mark_circle(opacity=0.7).encode(color=colour, size=size, tooltip="people:Q")
    else:
        pick = alt.selection_point(name="pick", fields=["person"])
        dots = (
            source("dots")
            .mark_circle(size=70, opacity=0.8, cursor="pointer")
            .encode(color=colour, tooltip="person:N")
            .add_params(pick)
        )
    scale, axis = {"domain": [low, high], "clamp": True}, {"tickCount": 5}
    drawing = alt.layer(
        source("diagonal").mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1), dots
    ).encode(
        x=alt.X("x:Q", title=x_title, scale=scale, axis=axis),
        y=alt.Y("y:Q", title=y_title, scale=scale, axis=axis),
    )
    diagonal = pd.DataFrame({"x": [low, high], "y": [low, high], "people": NOBODY})
    words = f"{title}: {above:.0%} of people lie above the line of equality."
    return chart(
        drawing.properties(height=360), {"dots": table.round(3), "diagonal": diagonal}, title=title, alt=words
    )


def entropy_ratios(validation: pd.DataFrame) -> Chart:
    """The paper's Figure S5: near 1, time is shared among centres alike in both parts."""
    ratios = validation["entropy_ratio"].dropna()
    counts, edges = np.histogram(ratios.clip(0.5, 1.5), np.linspace(0.475, 1.525, 22))
    table = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "people": counts})
    drawing = (
        source("ratios")
        .mark_bar(color=CHOSEN)
        .encode(
            x=alt.X(
                "from:Q",
                title="Held-out entropy ÷ fitted entropy",
                bin="binned",
                axis={"values": [0.5, 0.75, 1, 1.25, 1.5]},
            ),
            x2="to:Q",
            y=alt.Y("people:Q", title="People", axis={"tickMinStep": 1}),
        )
    )
    words = f"The mean entropy ratio of polycentric people is {ratios.mean():.2f}."
    return chart(
        drawing.properties(height=260),
        {"ratios": table},
        title="Is time shared among centres alike in both parts?",
        alt=words,
    )


def group_shares(comparisons: pd.DataFrame, attribute: str, of: str = "people") -> Chart:
    rows = comparisons[comparisons["attribute"] == attribute]
    whole = rows["stratum"].nunique() == 1
    labels = rows["group"] if whole else rows["stratum"] + " · " + rows["group"]
    table = rows[["share", "low", "high", "people"]].assign(
        label=labels + [f" ({count:,})" for count in rows["people"]]
    )
    share = alt.X(
        "low:Q",
        title=f"Share of {of}, with 95% intervals",
        axis={"format": "%", "tickCount": 6},
    )
    drawing = alt.layer(
        source("groups").mark_rule(color=CHOSEN, strokeWidth=2).encode(x=share, x2="high:Q"),
        source("groups")
        .mark_circle(color=CHOSEN, size=140, opacity=1)
        .encode(x="share:Q", tooltip=alt.Tooltip("share:Q", format=".1%")),
    ).encode(y=alt.Y("label:N", title=None, sort=None, axis={"labelLimit": 320}))
    test = f" (adjusted p = {rows['p_adjusted'].iloc[0]:.2g})" if whole else ""
    return chart(
        drawing.properties(height=80 + 32 * len(table)),
        {"groups": table},
        title=f"More than one centre, by {attribute}{test}",
        alt="; ".join(f"{label}: {share:.0%}" for label, share in zip(labels, rows["share"], strict=True)),
    )
