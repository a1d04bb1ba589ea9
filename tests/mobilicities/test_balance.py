import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy import planted as planted_corridors
from mobilens.core import FactorParams, MatrixParams, MobilicitiesStudy, read
from mobilens.core.mobilicities.exports import export_tables
from mobilens.core.mobilicities.matrix import waypoints_matrix
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.sample_data import simulate_log
from tests.mobilicities.test_trips import road
from tests.tables import dataset_of


def test_a_balanced_row_worked_by_hand():
    """The waypoint 1 km from the origin counts twice, and one person is the median person."""
    matrix = waypoints_matrix(detect_trips(road([0] * 8 + [1.4, 6, 10, 15, 15], spacing=0.2)))
    assert matrix.shares.data.tolist() == [0.5, 0.25, 0.25]
    assert matrix.fitted.data == pytest.approx(np.sqrt([0.25, 0.125, 0.125]))


def test_gps_counts_passes_so_a_slow_stretch_weighs_no_more():
    minutes = np.arange(0, 240, 1 / 6)
    km = np.interp(minutes, [0, 40, 140, 150, 240], [0, 0, 10, 20, 20])
    travel = detect_trips(dataset_of("fixes", time=8 + minutes / 60, east_km=km))
    slow = (travel.towers["lon"] < travel.towers["lon"].median()).to_numpy()
    balanced, paper = (
        waypoints_matrix(travel, MatrixParams(weighting=each)) for each in ("balanced", "paper")
    )
    assert balanced.tower_shares[slow].sum() == pytest.approx(0.5, abs=0.06)
    assert paper.tower_shares[slow].sum() > 0.85


def test_weights_and_memberships_still_read_as_shares(model):
    np.testing.assert_allclose(model.weights.sum(axis=1), 1, rtol=1e-6)
    assert np.median(model.factors.memberships.sum(axis=1)) == pytest.approx(1, abs=0.1)
    assert not model.weights[:, model.matrix.tower_people == 0].any() and not model.matrix.is_pooled


@pytest.mark.parametrize(("people", "days", "least"), [(3000, 14, 0.98), (300, 3, 0.9)])
def test_planted_corridors_are_found(people, days, least):
    assert planted_corridors(False, people, days, seeds=(31,))["the worst of them"] >= least


@pytest.mark.parametrize("parts", [1, 3])
def test_towers_that_no_event_uses_change_nothing(city, parts):
    events = simulate_log(city, 80, 5).events
    used = city.towers[city.towers["tower"].isin(events["tower"])]
    spare = pd.concat(
        city.towers.assign(tower="A" + city.towers["tower"] + f"{far}", lat=city.towers["lat"] + far)
        for far in (0, 0.002, 5)
    )
    study = MobilicitiesStudy(factor_params=FactorParams(rank=4))
    few, many = (
        export_tables(study.atlas(read(events, towers=table, parts=parts)))
        for table in (used, pd.concat([spare, used]))
    )
    for name, table in few.items():
        pd.testing.assert_frame_equal(table, many[name])
    assert set(few["mobilicities"]["tower"]) <= set(used["tower"])


def test_as_published_no_event_at_an_indoor_tower_is_seen(city, dataset):
    indoors = set(city.towers.loc[city.towers["name"].str.contains("Mall|Hospital"), "tower"])
    few = dataset.people_between(0, 300)
    for indoor_stops in (True, False):
        trips = MobilicitiesStudy(matrix_params=MatrixParams(indoor_stops=indoor_stops)).trips(few)
        assert trips.waypoints["tower"].isin(indoors).any() == indoor_stops
        assert trips.people["events"].sum() == few.row_count
