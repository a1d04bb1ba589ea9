"""The Data page's figures count rows and people as a plain groupby does."""

import numpy as np
import pandas as pd

from mobilens.core.ingest import read
from mobilens.core.ingest.summary import coverage
from mobilens.core.views.data import date_chart, hour_chart, preview_map
from mobilens.core.views.overview import overview_of


def test_counts_by_local_hour_day_and_tower():
    random = np.random.default_rng(0)
    times = pd.Timestamp("2024-10-25", tz="UTC") + pd.to_timedelta(random.permutation(6000)[:200], "min")
    log = pd.DataFrame(
        {"user": random.integers(0, 30, 200), "time": times, "tower": random.integers(0, 9, 200)}
    )
    dataset = read(
        log, towers=pd.DataFrame({"tower": range(10), "lat": 48 + np.arange(10) / 50, "lon": 2.35})
    )
    overview = overview_of(dataset)
    local = log["time"].dt.tz_convert("Europe/Paris").dt
    for table, groups in (
        (hour_chart(dataset, overview).tables["hours"], local.hour),
        (date_chart(overview).tables["dates"], local.date),
    ):
        expected = log.groupby(groups)["user"].agg(["size", "nunique"])
        assert table[["rows", "people"]].to_numpy().tolist() == expected.to_numpy().tolist()
    assert sorted(preview_map(dataset, overview).layers[0].rows["people"]) == sorted(
        log.groupby("tower")["user"].nunique()
    )
    assert (
        coverage(dataset)["days"].tolist() == local.date.groupby(log["user"].astype(str)).nunique().tolist()
    )
