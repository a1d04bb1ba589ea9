"""Detected trips against planted and GPS truth: `python -m benchmarks.trip_accuracy [SIGNALLING.csv]`."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mobilens.core.data.columns import codes, microseconds
from mobilens.core.data.dataset import Dataset
from mobilens.core.data.geo import distance_km
from mobilens.core.mobilicities.factors import factorise
from mobilens.core.mobilicities.matching import cosines, pair_up
from mobilens.core.mobilicities.matrix import waypoints_matrix
from mobilens.core.mobilicities.params import FactorParams, MatrixParams
from mobilens.core.mobilicities.travel import Travel
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.sample_data import City, Log, simulate_city, simulate_log
from mobilens.sample_data.plane import TIMEZONE

LONG_KM = 3.0


@dataclass(frozen=True)
class Accuracy:
    precision: float
    recall: float
    within_precision: float
    within_recall: float


def dataset_of(city: City, log: Log) -> Dataset:
    return Dataset(kind="events", rows=log.events, towers=city.towers, timezone=TIMEZONE, simulated=True)


def _keys(table: pd.DataFrame, column: str) -> np.ndarray:
    """Person and time as one ordered number."""
    return codes(table["person"]).astype(np.int64) * 2**42 + microseconds(table[column]) // 1000


def paired(found: pd.DataFrame, true: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Which trips of each table are matched one to one, by overlapping most with each other in time."""

    def best(trips: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
        start, end = _keys(trips, "start")[:, None], _keys(trips, "end")[:, None]
        starts, ends = _keys(others, "start"), _keys(others, "end")
        near = np.minimum(np.searchsorted(ends, start) + np.arange(12), len(others) - 1)
        overlap = np.minimum(end, ends[near]) - np.maximum(start, starts[near])
        return np.where(overlap.max(axis=1) >= 0, near[np.arange(len(near)), overlap.argmax(axis=1)], -1)

    to_true, to_found = best(found, true), best(true, found)
    return (
        (to_true >= 0) & (to_found[to_true] == np.arange(len(found))),
        (to_found >= 0) & (to_true[to_found] == np.arange(len(true))),
    )


def accuracy(travel: Travel, events: pd.DataFrame, moving: np.ndarray, trips: pd.DataFrame) -> Accuracy:
    real, found = paired(travel.trips, trips)
    within = np.isin(_keys(events, "time"), _keys(travel.waypoints, "time"))
    return Accuracy(
        real[travel.trips["distance_km"] >= LONG_KM].mean(),
        found[trips["distance_km"] >= LONG_KM].mean(),
        moving[within].mean(),
        within[moving].mean(),
    )


def recovery(travel: Travel, log: Log, params: MatrixParams | None = None) -> float:
    """The mean cosine between mobilicities and where each pattern's people really were while moving."""
    factors = factorise(waypoints_matrix(travel, params), FactorParams(rank=len(log.profiles)))
    everywhere = np.zeros(log.profiles.shape)
    everywhere[:, log.events["tower"].cat.categories.get_indexer(travel.towers["tower"])] = factors.weights
    likeness = cosines(everywhere, log.profiles)
    return likeness[pair_up(likeness)].mean()


def signalling(
    path: Path, cycle_minutes: float = 0, phase: float = 0
) -> tuple[Dataset, np.ndarray, pd.DataFrame]:
    """The Hangzhou log, thinned to the first event of each cycle, with truth from the phone's own GPS.

    A stop is 15 minutes or more within 300 m of where it began; trips are what lies between stops.
    """
    table = pd.read_csv(path)
    clock = pd.to_datetime(table["DAYS"].astype(str) + table["TIMES"].astype(str).str.zfill(6))
    time = clock.dt.tz_localize("Asia/Shanghai").dt.tz_convert("UTC").dt.as_unit("us")
    minutes, (lat, lon) = microseconds(time) / 6e7, table[["LAT", "LNG"]].to_numpy().T
    moving, first = np.ones(len(table), bool), 0
    while first < len(table):
        away = distance_km(lat[first], lon[first], lat[first : first + 600], lon[first : first + 600]) > 0.3
        last = first + np.append(away, True).argmax() - 1
        stopped = minutes[last] - minutes[first] >= 15
        moving[first : last + 1] = not stopped
        first = last + 1 if stopped else first + 1
    outing = np.cumsum(~moving | (np.diff(minutes, prepend=0) > 90))
    steps = np.append(0, distance_km(lat[1:], lon[1:], lat[:-1], lon[:-1]))
    legs = pd.DataFrame({"time": time, "km": steps})[moving].groupby(outing[moving])
    trips = legs.agg(
        start=("time", "min"), end=("time", "max"), distance_km=("km", lambda km: km.iloc[1:].sum())
    )

    site, sites = pd.factorize(pd.MultiIndex.from_frame(table[["CELLLAT", "CELLLNG"]]))
    towers = sites.to_frame(index=False, name=["lat", "lon"]).assign(tower=[*map(str, range(len(sites)))])
    person = pd.Categorical(["phone"] * len(table))
    rows = pd.DataFrame(
        {"person": person, "time": time, "tower": pd.Categorical.from_codes(site, towers["tower"])}
    )
    billed = (
        np.diff((minutes / cycle_minutes + phase) // 1, prepend=0) > 0
        if cycle_minutes
        else np.ones(len(rows), bool)
    )
    dataset = Dataset(
        kind="events", rows=rows[billed].reset_index(drop=True), towers=towers, timezone="Asia/Shanghai"
    )
    return dataset, moving[billed], trips.assign(person=person[: len(trips)])


def _simulated_rows() -> None:
    print(
        "| layout | towers | trip precision | trip recall | waypoint precision | waypoint recall | cosine |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for corridors in (None, 4, 10):
        for towers in (400, 1000, 3000):
            scores = []
            for seed in (11, 12, 13):
                city = simulate_city(seed, towers=towers, corridors=corridors)
                log = simulate_log(city, 3000, 14, seed)
                travel = detect_trips(dataset_of(city, log))
                scores.append(
                    [
                        *vars(accuracy(travel, log.events, log.moving, log.trips)).values(),
                        recovery(travel, log),
                    ]
                )
            worst = " | ".join(f"{value:.3f}" for value in np.min(scores, axis=0))
            print(
                f"| {f'{corridors} corridors' if corridors else 'metropolis'} | {towers:,} | {worst} |",
                flush=True,
            )


def _signalling_rows(path: Path) -> None:
    print("\n| events | GPS trips | found | precision | recall | waypoint precision | waypoint recall |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for cycle in (0, 5, 15, 30):
        scores = []
        for phase in np.arange(5) / 5:
            dataset, moving, trips = signalling(path, cycle, phase)
            travel = detect_trips(dataset)
            counts = [(each["distance_km"] >= LONG_KM).sum() for each in (trips, travel.trips)]
            scores.append([*counts, *vars(accuracy(travel, dataset.rows, moving, trips)).values()])
        true, found, *means = np.mean(scores, axis=0)
        name, means = (
            f"one in {cycle} minutes" if cycle else "all",
            " | ".join(f"{each:.2f}" for each in means),
        )
        print(f"| {name} | {true:.0f} | {found:.0f} | {means} |")


if __name__ == "__main__":
    _signalling_rows(Path(sys.argv[1])) if sys.argv[1:] else _simulated_rows()
