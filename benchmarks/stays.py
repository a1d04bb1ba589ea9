"""Fixes to stays, in memory, at 30 m and 10 minutes. The peers come from the `benchmark` extra."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

from mobilens.core.ingest import read
from mobilens.core.stays import StayParams, find_stays
from mobilens.sample_data import simulate_city, simulate_gps

from .centres import SHARED
from .harness import Result, Size, timed

FIXES = {"small": 1_000_000, "medium": 3_000_000, "paper": 10_000_000}


def _tiled(fixes: pd.DataFrame, rows: int) -> pd.DataFrame:
    copies, people = round(rows / len(fixes)), len(fixes["person"].cat.categories)
    numbers = np.add.outer(np.arange(copies) * people, fixes["person"].cat.codes.to_numpy()).ravel()
    person = pd.Categorical.from_codes(numbers, [f"{number:06}" for number in range(copies * people)])
    return pd.concat([fixes] * copies, ignore_index=True).assign(person=person)


def _beside_fastmob(name: str, fixes: pd.DataFrame) -> Result:
    ours = timed(lambda: find_stays(fixes, StayParams()), 5)
    work, note = (
        f"Stays from {len(fixes):,} {name}",
        f"{len(fixes) / ours.seconds / 1e6:.0f} million fixes a second",
    )
    if not find_spec("fastmob"):
        return Result(work, ours, note=note)
    import polars as pl
    from fastmob.preprocessing import stay_locations

    columns = {
        "uid": fixes["person"].cat.codes.astype(int),
        "datetime": fixes["time"].dt.tz_convert(None),
        "lat": fixes["lat"],
        "lng": fixes["lon"],
    }
    frame = pl.DataFrame({name: column.to_numpy() for name, column in columns.items()})
    return Result(work, ours, "fastmob", timed(lambda: stay_locations(frame, 10, 0.03), 5), note)


def _beside_trackintel(fixes: pd.DataFrame) -> Result:
    import geopandas as gpd
    import trackintel

    table = fixes.assign(user_id=fixes["person"].cat.codes, tracked_at=fixes["time"])
    peer = trackintel.Positionfixes(
        gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(fixes["lon"], fixes["lat"]), crs=4326)
    )
    theirs = timed(
        partial(peer.generate_staypoints, dist_threshold=30, time_threshold=10, gap_threshold=1440)
    )
    return Result(
        f"Stays from {len(fixes):,} simulated fixes",
        timed(lambda: find_stays(fixes, StayParams()), 5),
        "trackintel",
        theirs,
    )


def run(size: Size) -> Iterator[Result]:
    simulated = read(simulate_gps(simulate_city(7), 20, 28, 7).fixes).rows
    yield _beside_fastmob("simulated fixes, mostly at rest", _tiled(simulated, FIXES[size]))
    if SHARED.is_dir():
        yield _beside_fastmob(
            "GeoLife fixes, repeated",
            _tiled(read(SHARED / "data/gps/geolife_11_people.zip").rows, FIXES[size]),
        )
    if find_spec("trackintel"):
        yield _beside_trackintel(simulated)
    for days in (1, 10):
        seconds = np.arange(days * 86_400)
        lat, lon = np.random.default_rng(0).normal(0, 3e-5, (2, len(seconds)))
        still = read(
            pd.DataFrame({"person": "a", "time": 1.7e9 + seconds, "lat": lat + 50, "lon": lon + 8})
        ).rows
        yield Result(
            f"One stay of {days * 24} hours at a fix a second",
            timed(partial(find_stays, still, StayParams()), 3),
        )
