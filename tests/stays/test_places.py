import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components

from mobilens.core.data.geo import distance_km
from mobilens.core.errors import MobilensError
from mobilens.core.stays import Filters, PlaceParams, find_places
from mobilens.core.stays.filters import tracking
from mobilens.core.views.marks import circle
from tests.tables import ORIGIN, dataset_of


@pytest.mark.parametrize("origin", [ORIGIN, (0, 0), (-17, 180), (89.999, 0)])
def test_places_are_the_connected_groups(origin):
    east, north = np.random.default_rng(1).uniform(-0.35, 0.35, (2, 600))
    stays = dataset_of(
        "stays", start=np.arange(600), end=np.arange(600) + 1, east_km=east, north_km=north, origin=origin
    )
    lat, lon = stays.rows["lat"].to_numpy(), stays.rows["lon"].to_numpy()
    _, expected = connected_components(distance_km(lat[:, None], lon[:, None], lat, lon) <= 0.03)
    places = find_places(stays)
    assert pd.factorize(places.records["place"])[0].tolist() == pd.factorize(expected)[0].tolist()
    assert places.table["weight"].tolist() == sorted(np.bincount(expected), reverse=True)


def test_people_never_share_a_place():
    places = find_places(dataset_of("stays", person=["a", "b", "b"], start=[0, 0, 5], end=[1, 2, 8]))
    assert places.table[["person", "place", "weight"]].to_numpy().tolist() == [["a", 0, 1], ["b", 0, 5]]


def test_infomap_splits_two_clusters_joined_by_a_thread():
    blob = np.random.default_rng(0).normal(0, 0.002, (2, 40))
    east = [*(blob[0] + np.repeat([0, 0.11], 20)), 0.028, 0.055, 0.082]
    stays = dataset_of(
        "stays", start=np.arange(43), end=np.arange(43) + 1, east_km=east, north_km=[*blob[1], 0, 0, 0]
    )
    assert len(find_places(stays).table) == 1
    place = find_places(stays, places=PlaceParams(grouping="infomap")).records["place"]
    assert place[:20].nunique() == place[20:40].nunique() == 1
    assert place[0] != place[20]


def test_check_ins_weigh_by_visits_or_by_capped_time():
    visits = dataset_of("check-ins", time=[0, 0.25, 0.5, 9], east_km=[0, 0, 5, 5.001])
    by_visits, by_time = find_places(visits), find_places(visits, places=PlaceParams(weigh_by="time"))
    assert (by_visits.weighed_by, by_visits.table["weight"].tolist()) == ("visits", [2, 2])
    assert (by_time.weighed_by, by_time.table["weight"].tolist()) == ("time", [2, 0.5])


STAYS = {
    "person": ["a", "a", "a", "a", "b", "c"],
    "start": [0, 20, 50, 100, 0, 0],
    "end": [10, 30, 60, 300, 12, 168],
    "east_km": [0, 1, 50, 0, 0, 0],
}


@pytest.mark.parametrize(
    ("filters", "name", "records", "people", "hours_left"),
    [
        ({}, "stays of 7 days or more", 2, 1, 42),
        ({"area_wkt": circle(*ORIGIN, 5).wkt}, "outside the study area", 1, 0, 32),
        ({"first_date": "2024-01-02", "last_date": "2024-01-02"}, "outside the dates", 3, 1, 6),
        ({"first_days": 1}, "after the first 1 days", 1, 0, 26),
        ({"min_days": 3}, "tracked on fewer than 3 days", 1, 1, 30),
        ({"min_coverage": 0.5}, "coverage under 50%", 3, 1, 12),
    ],
)
def test_each_filter_counts_what_it_removed(filters, name, records, people, hours_left):
    places = find_places(dataset_of("stays", **STAYS), filters=Filters(**filters))
    assert places.removed.set_index("filter").loc[name].tolist() == [records, people]
    assert (places.left_out["reason"] == name).sum() == people
    assert places.table["weight"].sum() == hours_left
    assert places.removed["records"].sum() + len(places.records) == 6


def test_days_and_dates_are_local():
    stays = dataset_of(
        "stays", person=["a", "a", "b"], start=[10, 70, 0], end=[20, 72, 24], timezone="Asia/Shanghai"
    )
    days, coverage = tracking(stays.rows, stays.timezone)
    assert days.tolist() == [3, 2]
    np.testing.assert_allclose(coverage, [12 / 96, 24 / 48])
    second_day = find_places(stays, filters=Filters(first_date="2024-01-02", last_date="2024-01-02"))
    assert second_day.table["weight"].tolist() == [4, 8]


def test_a_table_without_times_refuses_time_filters():
    with pytest.raises(MobilensError, match="no times"):
        find_places(dataset_of("places", weight=[1.0]), filters=Filters(min_days=2))
