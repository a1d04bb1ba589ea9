"""Reading a mobilicity: its towers, its hours and its people."""

from typing import Any

import numpy as np
import pandas as pd

from ..compute.compiled import kernel
from ..data.columns import codes
from ..data.counting import count_by, wilson_interval
from ..data.geo import Floats, Ints
from .activity import WEEKDAYS
from .attribution import Singles
from .model import MobilicityModel

NOTABLE = 0.02
"""A tower below this fraction of a mobilicity's heaviest is too slight to be called distinctive."""


def top_towers(
    model: MobilicityModel, mobilicity: int, distinctive: float = 0.0, count: int = 15
) -> pd.DataFrame:
    """Towers by relevance (Sievert and Shirley 2014, with λ = 1 − `distinctive`).

    relevance = λ log w + (1 − λ) log(w ÷ the tower's share of all travel)
    """
    weights = model.weights[mobilicity]
    rows = np.flatnonzero((weights > NOTABLE * weights.max()) & (model.matrix.tower_shares > 0))
    overall = model.traffic.sum(axis=0)[rows] / model.traffic.sum()
    relevance = np.log(weights[rows]) - distinctive * np.log(overall)
    rows = rows[np.lexsort((-weights[rows], -relevance.round(6)))[:count]]
    return model.towers.iloc[rows][["tower", "lat", "lon"]].assign(
        name=model.travel.tower_names.iloc[rows],
        weight=weights[rows],
        share=model.traffic[mobilicity, rows] / model.traffic[:, rows].sum(axis=0),
        people=model.tower_members[mobilicity, rows],
    )


def tower_mix(model: MobilicityModel, row: int) -> pd.DataFrame:
    """Each mobilicity's share of the travel at the tower in this row of the tower table."""
    traffic = model.traffic[:, row]
    shares = traffic / max(traffic.sum(), 1e-30)
    table = {"mobilicity": np.arange(model.rank) + 1, "share": shares, "people": model.tower_members[:, row]}
    return pd.DataFrame(table)[shares >= 0.005]


@kernel
def _likeliest(rows: Ints, towers: Ints, memberships: Singles, weights: Floats) -> Ints:
    found = np.full(len(rows), -1)
    for event in range(len(rows)):
        best = 0.0
        for mobilicity in range(memberships.shape[1]):
            chance = memberships[rows[event], mobilicity] * weights[towers[event], mobilicity]
            if chance > best:
                found[event], best = mobilicity, chance
    return found


def time_profiles(model: MobilicityModel, about: int | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Waypoints by local hour and by day of the week, each given to the mobilicity that best explains it.

    Both have mobilicity, hour or day, waypoints, people, and `share` of the mobilicity's waypoints.
    Mobilicity 0 is everyone, those who fit none too. A day's share allows
    for how often the log holds that day. With `about`, only every so-manyth person counts, so that
    there are no more than about that many waypoints.
    """
    travel, matrix = model.travel, model.matrix
    counted = np.arange(len(matrix.people)) % (matrix.counts.sum() // about + 1 if about else 1) == 0
    used = np.flatnonzero(matrix.used)[counted.repeat(matrix.counts)]
    person, tower = (pd.Series(travel.waypoints[column].array[used]) for column in ("person", "tower"))
    rows, by_tower = (
        np.flatnonzero(counted).repeat(matrix.counts[counted]),
        np.ascontiguousarray(model.weights.T),
    )
    mobilicity = _likeliest(rows, codes(tower).astype(np.int64), model.shares, by_tower)

    def profile(name: str, values: Any, which: Ints, occurrences: Any = 1) -> pd.DataFrame:
        own = count_by(person, mobilicity * len(values) + which, model.rank * len(values))
        waypoints, people = np.hstack([count_by(person, which, len(values)), own])
        rates = waypoints.reshape(model.rank + 1, -1) / np.maximum(occurrences, 1)
        shares = rates / np.maximum(rates.sum(axis=1, keepdims=True), 1e-30)
        index = pd.MultiIndex.from_product([range(model.rank + 1), values], names=["mobilicity", name])
        return pd.DataFrame(
            {"waypoints": waypoints, "people": people, "share": shares.ravel()}, index
        ).reset_index()

    day, hour = np.divmod(travel.waypoint_hours[used], 24)
    days_held = np.bincount(pd.to_datetime(travel.days["date"]).dt.day_of_week, minlength=7)
    return profile("hour", range(24), hour), profile("day", WEEKDAYS, day, days_held)


def people_bands(model: MobilicityModel, least: int = 10, most_bands: int = 160) -> pd.DataFrame:
    """People sorted by main mobilicity and by how much of them it holds, averaged in bands (Figure 7).

    Columns: first and last (places in that order), people, mobilicity and share.
    """
    size = max(least, len(model.main) // most_bands)
    bands = []
    for main in np.flatnonzero(model.led):
        shares = model.shares[model.main == main]
        bands += np.array_split(shares[np.argsort(-shares[:, main])], max(len(shares) // size, 1))
    people = np.array([len(band) for band in bands], np.int64)
    table = pd.DataFrame({"first": people.cumsum() - people, "last": people.cumsum(), "people": people})
    return table.loc[table.index.repeat(model.rank)].assign(
        mobilicity=np.tile(np.arange(model.rank) + 1, len(bands)),
        share=np.ravel([band.mean(axis=0, dtype=float) for band in bands]),
    )


def shared_people(model: MobilicityModel) -> pd.DataFrame:
    """For each mobilicity and each `other`: the people that it leads who also belong to the other."""
    both = np.array([model.members[model.main == main].sum(axis=0) for main in range(model.rank)], np.int64)
    main, other = np.nonzero(~np.eye(model.rank, dtype=bool))
    people = both[main, other]
    share = people / np.maximum(model.led[main], 1)
    return pd.DataFrame({"mobilicity": main + 1, "other": other + 1, "people": people, "share": share})


def activity_spaces(model: MobilicityModel, people: pd.DataFrame) -> pd.DataFrame:
    """The polycentric share, with its Wilson 95% interval, and the median radius of those each one leads.

    `people` is a cohort's counted people: person, k and radius_of_gyration_km.
    """
    ids = model.travel.people["person"].iloc[model.matrix.people]
    main = pd.DataFrame({"person": ids.astype("str"), "mobilicity": model.main + 1})[model.main >= 0]
    joined = main.merge(people.astype({"person": "str"}), on="person")
    rows = []
    for mobilicity, group in joined.groupby("mobilicity"):
        count, polycentric = len(group), (group["k"] > 1).sum()
        interval, radius = wilson_interval(polycentric, count), group["radius_of_gyration_km"].median()
        rows.append((mobilicity, count, polycentric / count, *interval, radius))
    return pd.DataFrame(
        rows, columns=["mobilicity", "people", "polycentric", "low", "high", "median_radius_km"]
    )
