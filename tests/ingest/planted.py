"""Simulated lives with a known truth, and ways to compare a reading with it."""

import numpy as np
import pandas as pd

from mobilens.core.ingest import NeedsSetting, ReadParams, read

SANTIAGO, ROME = (-33.44, -70.65), (41.89, 12.49)
START = pd.Timestamp("2024-05-13 04:00", tz="UTC")


def lives(people=3, city=SANTIAGO, seed=0, minutes=20, days=1):
    """People who are at work from the 9th to the 17th hour of each day, and else at home."""
    random, tables = np.random.default_rng(seed), []
    for person in range(people):
        since = np.arange(0, days * 1440, minutes)
        home, work = city + random.uniform(-0.1, 0.1, (2, 2))
        spots = np.where((since // 60 % 24 // 9 == 1)[:, None], work, home) + random.normal(
            0, 2e-5, (len(since), 2)
        )
        table = {"person": str(101 + 7 * person), "time": START + pd.to_timedelta(since, "min")}
        tables.append(pd.DataFrame(table).assign(lat=spots[:, 0].round(6), lon=spots[:, 1].round(6)))
    return pd.concat(tables, ignore_index=True)


def same(dataset, truth, *, ids=True):
    rows, truth = dataset.rows, truth.sort_values(["person", "time"])
    if dataset.towers is not None:
        rows = rows.assign(**dataset.towers[["lat", "lon"]].iloc[rows["tower"].cat.codes].to_dict("list"))
    return (
        len(rows) == len(truth)
        and (rows["person"].tolist() == truth["person"].tolist() or not ids)
        and rows["person"].cat.codes.tolist() == pd.factorize(truth["person"])[0].tolist()
        and rows["time"].tolist() == truth["time"].tolist()
        and np.allclose(rows[["lat", "lon"]], truth[["lat", "lon"]], rtol=0, atol=1e-6)
    )


def readings(*inputs, params=None, **options):
    """The dataset; or, where reading asks, those that its answers lead to."""
    params = params or ReadParams()
    try:
        return [read(*inputs, **options, **vars(params))]
    except NeedsSetting as asked:
        assert asked.answers and "--" not in asked.question, asked
        answered = [params.answered(each) for each in asked.answers.values()]
    assert params not in answered, "an answer changed nothing"
    return [dataset for each in answered for dataset in readings(*inputs, params=each, **options)]


def wall(table, zone):
    return table["time"].dt.tz_convert(zone).dt.tz_localize(None)
