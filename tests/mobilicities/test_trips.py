"""Days worked out on paper, on a straight road with a tower every 500 m."""

import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core.data.dataset import Dataset
from mobilens.core.data.geo import KM_PER_DEGREE
from mobilens.core.errors import MobilensError
from mobilens.core.mobilicities.params import MobilicitySettings, TripParams
from mobilens.core.mobilicities.person_day import segment_person_day
from mobilens.core.mobilicities.segments import simplify
from mobilens.core.mobilicities.trips import detect_trips


def road(kms, minutes=20, start="2024-05-06 08:00", timezone="UTC", spacing=0.5, west=0.0):
    """One person seen at these kilometre posts, at these minutes or at this interval."""
    minutes = np.arange(len(kms)) * minutes if np.isscalar(minutes) else np.array(minutes)
    posts = np.arange(0, 200, spacing)
    lon = (west + posts / KM_PER_DEGREE + 180) % 360 - 180
    towers = pd.DataFrame({"tower": [f"{post:g}" for post in posts], "lat": 0.0, "lon": lon})
    time = (
        (pd.Timestamp(start, tz=timezone) + pd.to_timedelta(minutes, "min")).tz_convert("UTC").as_unit("us")
    )
    tower = pd.Categorical.from_codes(np.rint(np.array(kms) / spacing).astype(int), towers["tower"])
    rows = pd.DataFrame({"person": pd.Categorical(["a"] * len(kms)), "time": time, "tower": tower})
    return Dataset(kind="events", rows=rows, towers=towers, timezone=timezone)


def trips(dataset, **settings):
    found = detect_trips(dataset, TripParams(**settings)).trips
    return [
        (a, b, round(km, 1), n)
        for a, b, km, n in found[["origin", "destination", "distance_km", "waypoints"]].to_numpy()
    ]


COMMUTE = [0, 0, 0, 4, 8, 12, 12, 12, 6, 0, 0]


@pytest.mark.parametrize("west", [0, 179.95])
def test_a_commute_and_its_four_classes(west):
    dataset = road(COMMUTE, west=west)
    assert trips(dataset) == [("0", "12", 12, 2), ("12", "0", 12, 1)]
    day = segment_person_day(dataset, "a", "2024-05-06", MobilicitySettings())
    rest, start, within, end = "stationary", "trip start", "within-trip", "trip end"
    assert day.events["kind"].tolist() == [
        rest,
        rest,
        start,
        within,
        within,
        end,
        rest,
        start,
        within,
        end,
        rest,
    ]
    np.testing.assert_allclose(day.events["km"], [0, 0, 0, 4, 8, 12, 12, 12, 18, 24, 24], atol=1e-3)
    assert detect_trips(dataset).waypoints["tower"].tolist() == ["4", "8", "6"]


@pytest.mark.parametrize(
    "dataset",
    [
        road([5, 5.5, 5, 4.5, 5.5, 5, 4.5, 5] * 4),
        road([5, 5, 5, 11, 5, 5]),
        road([5] * 400 + [9] * 20 + [5] * 400, minutes=1 / 12),
        road([10, 10, 12.5, 12.5, 10, 10, 12.5, 12.5], spacing=2.5),
        road([0, 0, 150, 150], minutes=[0, 30, 31, 60]),
        road([3]),
    ],
    ids=["near hops", "one far hop", "a brief far spell", "far-apart towers", "too fast", "one event"],
)
def test_a_resting_phone_makes_no_trip(dataset):
    assert trips(dataset) == []


@pytest.mark.parametrize("away", [3, 6, 20])
def test_a_bounce_to_a_far_tower_is_no_trip(away):
    dataset = road([5] * 30 + [8] * away + [5] * 30, minutes=2)
    assert (len(trips(dataset)), len(trips(dataset, ignore="hops"))) == (0, 2)


def test_a_short_errand_with_a_way_there_or_the_time_for_it_is_two_trips():
    assert len(trips(road([5] * 9 + [6.5, 8, 9.5, 9.5, 8, 6.5] + [5] * 9, minutes=2))) == 2
    assert len(trips(road([5, 5, 5, 9, 9, 5, 5, 5]))) == 2


def test_as_published_every_hop_adds_distance():
    dataset, published = road([5, 5, 5, 11, 5, 5]), TripParams().as_published()
    assert detect_trips(dataset, published).trips["distance_km"].tolist() == pytest.approx([6, 6], abs=0.01)


def test_a_move_in_silence_is_counted_but_is_no_trip():
    dataset = road([0, 0, 20, 20], minutes=[0, 20, 320, 340])
    assert trips(dataset) == []
    assert detect_trips(dataset).people["unseen_moves"].tolist() == [1]
    assert trips(dataset, max_silence_minutes=400) == [("0", "20", 20, 0)]


def test_only_a_long_enough_pause_ends_a_trip():
    dataset = road([0, 0, 0, 5, 10, 10, 15, 20, 20], minutes=[0, 20, 40, 50, 60, 80, 90, 100, 130])
    assert trips(dataset) == [("0", "10", 10, 1), ("10", "20", 10, 1)]
    assert trips(dataset, min_stop_minutes=30) == [("0", "20", 20, 4)]


def test_an_outing_with_no_stop_is_cut_at_its_far_point():
    assert trips(road([0, 0, 4, 10, 6, 0, 0])) == [("0", "10", 10, 1), ("10", "0", 10, 1)]


@pytest.mark.parametrize("kmh", [5, 15, 60])
def test_a_dense_log_gives_one_trip_at_any_speed(kmh):
    minutes = np.arange(0, 120 + 12 / kmh * 60, 1 / 12)
    ((origin, destination, km, _),) = trips(road(np.clip((minutes - 60) / 60 * kmh, 0, 12), minutes))
    assert (origin, destination) == ("0", "12")
    assert km == pytest.approx(12, abs=0.3)


def test_filters():
    dataset = road(COMMUTE)
    assert len(trips(dataset, first_hour=10)) == len(trips(dataset, last_hour=10)) == 1
    assert len(trips(dataset, first_date="2024-05-06", last_date="2024-05-06", min_events=11)) == 2
    assert trips(dataset, first_date="2024-05-07") == trips(dataset, min_events=12) == []
    with pytest.raises(MobilensError, match="YYYY-MM-DD"):
        TripParams(last_date="6/5/2024")


@pytest.mark.parametrize("day", ["2024-09-07", "2024-09-08", "2024-04-06", "2024-04-07"])
def test_days_follow_the_local_clock_when_it_changes(day):
    early = road([0, 0, 0, 0], start=f"{day} 05:30", timezone="America/Santiago")
    late = road([0, 0], start=f"{day} 22:30", timezone="America/Santiago")
    for dataset in (early, late):
        assert detect_trips(dataset).days.to_numpy().tolist() == [[day, 2, 1]]


def test_the_simplified_line_keeps_within_its_tolerance():
    rng = np.random.default_rng(0)
    for _ in range(50):
        minutes, km = rng.exponential(20, (2, 40)).cumsum(axis=1) * [[1], [0.05]]
        corner = np.isin(np.arange(40), [0, 39])
        simplify(minutes, km, 1.0, corner)
        assert np.abs(np.interp(minutes, minutes[corner], km[corner]) - km).max() <= 1.0
        # With time stretched this far, GEOS's perpendicular distance is the vertical one.
        line = shapely.simplify(
            shapely.LineString(np.column_stack([minutes * 1e4, km])), 1.0, preserve_topology=False
        )
        np.testing.assert_allclose(shapely.get_coordinates(line)[:, 1], km[corner])
