"""Is one group of people more often polycentric than another? (The paper's Tables 1 and 2.)"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.counting import wilson_interval
from ..errors import MobilensError

MOST_GROUPS = 20
FEW_NUMBERS = 6  # a number with no more values than this is a code, and is not binned
COLUMNS = [
    "attribute",
    "stratum",
    "group",
    "people",
    "polycentric",
    "share",
    "low",
    "high",
    "test",
    "p_value",
]

Edges = Mapping[str, Sequence[float]]


@dataclass(frozen=True, eq=False)
class Joined:
    """The cohort's people with their attributes, and the ids on either side that found no partner."""

    polycentric: pd.Series
    attributes: pd.DataFrame
    without_attributes: list[str]
    without_result: list[str]

    def unmatched(self) -> list[str]:
        """A sentence for each side that has ids without a partner."""
        sides = {
            "people are not in the attribute table": self.without_attributes,
            "ids in the attribute table have no result": self.without_result,
        }
        return [
            f"{len(ids):,} {words}: {', '.join(ids[:8])}{', …' * (len(ids) > 8)}"
            for words, ids in sides.items()
            if ids
        ]

    @cached_property
    def _groups(self) -> dict[str, int]:
        return {name: binned(values).nunique() for name, values in self.attributes.items()}

    @property
    def comparable(self) -> list[str]:
        """The attributes that make at least two groups, and not too many."""
        return [name for name, count in self._groups.items() if 2 <= count <= MOST_GROUPS]

    def not_compared(self) -> str:
        """Why each of the others is left out, in a sentence; or nothing."""
        reasons = {0: "has no value for these people", 1: "is the same for all who have it"}
        said = [
            f"{name} {reasons.get(count, f'has {count:,} different values, and {MOST_GROUPS} is the most')}"
            for name, count in self._groups.items()
            if not 2 <= count <= MOST_GROUPS
        ]
        return f"Not compared: {'; '.join(said)}." if said else ""


def join_attributes(people: pd.DataFrame, attributes: pd.DataFrame) -> Joined:
    table = attributes.drop_duplicates().set_index("person")
    if table.index.has_duplicates:
        repeated = table.index[table.index.duplicated()][0]
        raise MobilensError(f"The attribute table has rows that disagree for the id {repeated!r}.")
    ks = people.set_index("person")["k"]
    both = ks.index.intersection(table.index)
    if both.empty:
        raise MobilensError(
            f"No id in the attribute table (such as {table.index[:3].tolist()}) is in the data "
            f"(such as {ks.index[:3].tolist()}). Ids are text, so 007 is not 7."
        )
    return Joined(
        ks[both] > 1,
        table.loc[both],
        ks.index.difference(both).tolist(),
        table.index.difference(both).tolist(),
    )


def binned(values: pd.Series, edges: Sequence[float] = ()) -> pd.Series:
    """Values as ordered groups. Numbers are cut at `edges`, or else into thirds."""
    if not pd.api.types.is_numeric_dtype(values):
        return values.astype("str").astype("category")
    if values.nunique() <= FEW_NUMBERS and not edges:
        return values.astype("category").cat.rename_categories(lambda value: str(value).removesuffix(".0"))
    # Where most people have the lowest value, such as no car, they are the first group.
    thirds = values.quantile([1 / 3, 2 / 3], interpolation="higher").clip(
        lower=values[values > values.min()].min()
    )
    cuts = np.unique(edges or thirds)
    text = [f"{cut:,.10g}" for cut in cuts]
    names = [
        f"under {text[0]}",
        *(f"{low} to under {high}" for low, high in pairwise(text)),
        f"{text[-1]} and over",
    ]
    return pd.cut(values, [-np.inf, *cuts, np.inf], right=False, labels=names)


def shares_by(polycentric: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """group, people, polycentric, share, low, high. People with no group are not counted."""
    table = (
        polycentric.groupby(groups).agg(people="size", polycentric="sum").rename_axis("group").reset_index()
    )
    low, high = wilson_interval(table["polycentric"], table["people"])
    return table.assign(share=table["polycentric"] / table["people"], low=low, high=high)


def independence_test(polycentric: ArrayLike, people: ArrayLike) -> tuple[str, float]:
    """Fisher's exact test for two groups. For more, chi-squared; or Fisher's, simulated, on few people."""
    from scipy import stats

    table = np.column_stack([polycentric, np.subtract(people, polycentric)])
    if len(table) < 2:
        return "none", np.nan
    if len(table) == 2:
        return "Fisher exact", stats.fisher_exact(table).pvalue
    if stats.contingency.expected_freq(table).min() >= 5:
        return "chi-squared", stats.chi2_contingency(table).pvalue
    simulation = stats.MonteCarloMethod(n_resamples=19_999, rng=np.random.default_rng(0))
    return "Fisher, simulated", stats.fisher_exact(table, method=simulation).pvalue if table.any(
        axis=0
    ).all() else 1.0


def holm(p_values: pd.Series) -> pd.Series:
    """p-values adjusted for making all these tests."""
    ordered = p_values.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def compare_groups(joined: Joined, *, within: Sequence[str] = (), edges: Edges | None = None) -> pd.DataFrame:
    """The polycentric share by each attribute, within each combination of the attributes in `within`.

    Holm's adjustment is over every test in the table, so that looking at one attribute at a time
    gains nothing.
    """
    if unknown := [name for name in [*within, *(edges or {})] if name not in joined.comparable]:
        listed = f"{', '.join(joined.comparable)}. {joined.not_compared()}".strip()
        raise MobilensError(f"{unknown[0]!r} is not one of the attributes: {listed}")
    groups = pd.DataFrame(
        {name: binned(joined.attributes[name], (edges or {}).get(name, ())) for name in joined.comparable}
    )
    strata = list(groups.groupby(list(within))) if within else [(("everyone",), groups)]
    tests = []
    for attribute in groups.columns.drop(list(within)):
        for stratum, members in strata:
            table = shares_by(joined.polycentric[members.index], members[attribute]).astype({"group": "str"})
            test, p_value = independence_test(table["polycentric"], table["people"])
            tests.append(
                table.assign(attribute=attribute, stratum=", ".join(stratum), test=test, p_value=p_value)
            )
    tests = [table for table in tests if len(table)]
    if not tests:
        none = f"No attribute is left that divides people into 2 to {MOST_GROUPS} groups."
        raise MobilensError(f"{none} {joined.not_compared()}".strip())
    adjusted = holm(pd.Series([table["p_value"].iloc[0] for table in tests]))
    return pd.concat(
        [table[COLUMNS].assign(p_adjusted=p) for table, p in zip(tests, adjusted, strict=True)],
        ignore_index=True,
    )


def parse_edges(text: str) -> tuple[float, ...]:
    """Bin edges as typed: `27, 51`."""
    try:
        edges = tuple(float(edge) for edge in text.replace(",", " ").split())
    except ValueError:
        edges = (np.nan,)
    if not np.isfinite(edges).all():
        raise MobilensError(f"Bin edges are numbers with commas between them, such as 27, 51; not {text!r}.")
    return edges
