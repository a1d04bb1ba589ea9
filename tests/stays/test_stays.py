import numpy as np
import pytest

from mobilens.core import fit_cohort
from mobilens.core.data.geo import distance_km, to_plane
from mobilens.core.ingest import read
from mobilens.core.stays import StayParams, find_stays
from mobilens.core.stays.median import SORTED_UP_TO, add_value
from mobilens.core.stays.records import hours
from tests.tables import ORIGIN, dataset_of


def stays_of(minutes, east_m, **params):
    fixes = dataset_of("fixes", time=np.array(minutes) / 60, east_km=np.array(east_m) / 1000).rows
    stays = find_stays(fixes, StayParams(**params))
    return ((stays["end"] - stays["start"]).dt.total_seconds() / 60).tolist()


def test_counts_match_infostop_without_the_silence_rule(shared):
    fixes = read(shared / "gps/geolife_11_people.zip").rows
    counts = find_stays(fixes, StayParams(silence_m=0))["person"].value_counts(sort=False)
    assert counts.tolist() == [2, 19, 31, 18, 3, 22, 6, 4, 7, 12, 0]  # from Infostop 0.1.9


@pytest.mark.parametrize(
    ("minutes", "east_m", "params", "expected"),
    [
        ([0, 5, 10], [0, 5, 0], {}, [10]),  # the log ends during a stay
        ([0, 5, 9], [0, 5, 0], {}, []),
        ([0], [0], {}, []),
        ([0, 3 * 1440], [0, 9000], {}, []),
        ([0, 1441], [0, 0], {}, []),  # too long a silence, even in one spot
        ([0, 600], [0, 150], {}, [600]),
        ([0, 600], [0, 150], {"silence_m": 0}, []),
        ([0, 600], [0, 250], {}, []),
        ([0, 9, 18], [0, 150, 300], {}, []),  # a slow walk has no silence
        ([0, 6, 12, 600], [0, 0, 0, 900], {}, [12]),  # a silence that ends elsewhere adds no time
    ],
)
def test_worked_cases(minutes, east_m, params, expected):
    assert stays_of(minutes, east_m, phone_rules=False, **params) == expected


@pytest.mark.parametrize(
    ("minutes", "east_m", "expected"),
    [
        ([0, 600, 601], [0, 540, 640], [590]),  # 540 m at 0.9 m/s is ten minutes
        ([0, 600, 601], [0, 4000, 4500], [560]),  # too far to have walked
        ([0, 600, 601], [0, 6000, 6500], []),
        ([0, 1500, 1501], [0, 540, 640], []),
        ([0, 25, 26], [0, 1000, 1100], []),  # a tunnel
        ([0, 4, 8, 12, 16], [0, 0, 3000, 0, 0], [16]),  # one stray
        ([0, 8, 9, 10, 11, 19], [0, 0, 200, 250, 0, 0], [19]),  # out for two minutes
        ([0, 8, 9, 11, 13, 14, 22], [0, 0, 200, 400, 200, 0, 0], []),  # out for four
        ([0, 5, 10, 12, 300, 305], [0, 0, 0, 9000, 0, 0], [10]),  # silent somewhere else
        ([0, 15, 30, 45], [0, 70, -60, 50], [45]),  # a sparse, noisy logger
    ],
)
def test_worked_cases_for_phones(minutes, east_m, expected):
    assert stays_of(minutes, east_m) == pytest.approx(expected)


def test_a_fix_belongs_within_its_stated_accuracy():
    east, north = np.random.default_rng(0).normal(0, 0.05, (2, 480))
    fixes = dataset_of("fixes", time=np.arange(480) / 60, east_km=east, north_km=north, accuracy=70.0).rows
    stated, bare = (find_stays(rows, StayParams()) for rows in (fixes, fixes.drop(columns="accuracy")))
    assert hours(stated).sum() > 7.7 and hours(bare).sum() < 2


def test_observed_and_inferred_hours_are_told_apart():
    fixes = dataset_of("fixes", time=[0, 0.5, 1, 4, 10, 10.02], east_km=[0, 0, 0, 0, 0.54, 0.6])
    (stay,) = fit_cohort(fixes).stays.itertuples()
    assert (stay.observed_hours, stay.inferred_hours) == pytest.approx((1, 3 + 6 - 1 / 6), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_stays_never_overlap_or_outlast_the_log(seed):
    fixes = wandering(seed).assign(accuracy=np.random.default_rng(seed).choice([0.0, 10, 80], 1500))
    stays = find_stays(fixes, StayParams())
    edges = stays[["start", "end"]].to_numpy().ravel()
    assert len(stays) > 10 and (edges[1:] >= edges[:-1]).all() and edges[-1] <= fixes["time"].max()
    assert stays["inferred"].between(0, 1).all()


def slow_stays(fixes):
    minutes = (fixes["time"] - fixes["time"][0]).dt.total_seconds().to_numpy() / 60
    lat, lon, groups = fixes["lat"].to_numpy(), fixes["lon"].to_numpy(), [[0]]
    for fix in range(1, len(fixes)):
        group, wait = groups[-1], minutes[fix] - minutes[fix - 1]
        near = distance_km(np.median(lat[group]), np.median(lon[group]), lat[fix], lon[fix]) <= 0.03
        woke_near = wait >= 10 and distance_km(lat[fix - 1], lon[fix - 1], lat[fix], lon[fix]) < 0.2
        if wait <= 1440 and (near or woke_near):
            group.append(fix)
        else:
            groups.append([fix])
    return [
        (g[0], np.median(lat[g]), np.median(lon[g])) for g in groups if minutes[g[-1]] - minutes[g[0]] >= 10
    ]


def wandering(seed):
    random = np.random.default_rng(seed)
    path = np.cumsum(random.normal(0, 0.15, (2, 1500)) * (random.random(1500) < 0.03), axis=1)
    east, north = path + random.normal(0, 0.009, path.shape)
    times = np.cumsum(random.choice([1, 2, 17, 2000], 1500, p=[0.6, 0.36, 0.035, 0.005])) / 60
    return dataset_of("fixes", time=times, east_km=east, north_km=north).rows


@pytest.mark.parametrize("seed", range(4))
def test_equals_a_slow_exact_version(seed):
    fixes = wandering(seed)
    first, lat, lon = map(list, zip(*slow_stays(fixes), strict=True))
    stays = find_stays(fixes, StayParams(phone_rules=False))
    assert stays["start"].tolist() == fixes["time"][first].tolist()
    np.testing.assert_allclose(stays[["lat", "lon"]].T, [lat, lon], atol=1e-8, rtol=0)


@pytest.mark.parametrize("drift", [0, 1, -1])
def test_the_running_median_is_exact_past_the_switch_to_heaps(drift):
    count = 2 * SORTED_UP_TO + 101
    values = (np.random.default_rng(0).integers(0, 300, count) + drift * np.arange(count)).astype(np.float32)
    halves = np.empty((2, count + 2), np.float32)
    medians = [add_value(halves, at, value) for at, value in enumerate(values)]
    assert medians == [np.median(values[: at + 1]) for at in range(count)]


def test_a_stay_on_the_180th_meridian_is_one_stay():
    fixes = dataset_of(
        "fixes", time=np.arange(5) / 6, east_km=[-0.01, 0.01, -0.005, 0.008, 0.002], origin=(-17, 180)
    )
    stays = find_stays(fixes.rows, StayParams(silence_m=0))
    assert len(stays) == 1
    assert distance_km(stays["lat"][0], stays["lon"][0], -17, 180) == pytest.approx(0.002, abs=1e-5)


def test_people_do_not_run_into_each_other():
    fixes = dataset_of(
        "fixes", person=["a", "a", "b", "b"], time=[0, 1, 2, 3], east_km=[0, 0, 0.01, 0.01]
    ).rows
    stays = find_stays(fixes, StayParams())
    assert stays["person"].tolist() == ["a", "b"]
    np.testing.assert_allclose(to_plane(stays["lat"], stays["lon"], ORIGIN)[0], [0, 0.01], atol=1e-6)
