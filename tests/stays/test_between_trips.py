"""Stays, places and centres from a table of trips."""

import numpy as np
import pytest

from mobilens.core import find_places, fit_cohort
from mobilens.core.data.columns import codes, microseconds
from mobilens.core.data.geo import to_plane
from mobilens.core.stays.between_trips import stays_between
from tests.tables import MONDAY, ORIGIN, commuters, trips_of

HOME, WORK, GYM, NEXT_STOP = (0, 0), (10, 0), (20, 0), (10.4, 0)


def stays(*trips, **options):
    """Km east, start, end, and whether it is inferred."""
    dataset = trips_of(*[(start, end, *origin, *to) for start, end, origin, to in trips], **options)
    found = stays_between(dataset.rows, dataset.timezone, 60)
    start, end = ((found[name] - MONDAY).dt.total_seconds() / 3600 for name in ("start", "end"))
    east = to_plane(found["lat"], found["lon"], ORIGIN)[0].round(3)
    return list(zip(east, start, end, found["inferred"], strict=True))


CASES = {
    "a survey's day": (
        [(8, 9, HOME, WORK), (17, 18, NEXT_STOP, HOME)],
        [(0, 3, 8, 1), (10, 9, 17, 0), (0, 18, 27, 1)],
    ),
    "home by noon": (
        [(8, 9, HOME, GYM), (10, 11, GYM, HOME)],
        [(0, 3, 8, 1), (20, 9, 10, 0), (0, 11, 27, 1)],
    ),
    "out until after midnight": (
        [(20, 21, HOME, GYM), (25, 26, GYM, HOME)],
        [(0, 3, 20, 1), (20, 21, 25, 0), (0, 26, 27, 1)],
    ),
    "no trip back": (
        [(8, 9, HOME, WORK), (32, 33, HOME, WORK)],
        [(0, 3, 8, 1), (10, 9, 10, 1), (0, 27, 32, 1), (10, 33, 34, 1)],
    ),
    "no trip there, and no arrival time": ([(17, 17, WORK, HOME)], [(10, 16, 17, 1), (0, 17, 27, 1)]),
    "a missed trip in a short gap": (
        [(8, 9, HOME, WORK), (10, 11, GYM, HOME)],
        [(0, 3, 8, 1), (10, 9, 9.5, 1), (20, 9.5, 10, 1), (0, 11, 27, 1)],
    ),
    "a weekend": (
        [(17, 18, WORK, HOME), (80, 81, HOME, WORK)],
        [(10, 16, 17, 1), (0, 18, 80, 0), (10, 81, 82, 1)],
    ),
    "a week unseen": (
        [(8, 9, HOME, WORK), (185, 186, WORK, HOME)],
        [(0, 3, 8, 1), (10, 9, 10, 1), (10, 184, 185, 1), (0, 186, 195, 1)],
    ),
    "overlapping": (
        [(8, 12, HOME, WORK), (9, 10, WORK, GYM)],
        [(0, 3, 8, 1), (10, 9, 9, 0), (20, 10, 11, 1)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_stays_lie_between_trips(case):
    trips, expected = CASES[case]
    assert stays(*trips) == expected


def test_the_night_is_local_and_nobody_continues_anothers_trip():
    found = stays((0, 1, HOME, WORK), (8, 9, WORK, HOME), person=["a", "b"], timezone="Asia/Tokyo")
    assert found == [(0, -6, 0, 1), (10, 1, 2, 1), (10, 7, 8, 1), (0, 9, 18, 1)]


def test_nobody_is_in_two_places_at_once_whatever_the_trips():
    random = np.random.default_rng(0)
    start, ends = random.uniform(0, 200, 3000), random.choice([0, 5], (4, 3000))
    trips = np.transpose([start, start + random.exponential(3, 3000).round(), *ends])
    found = stays_between(
        trips_of(*trips, person=random.integers(200, size=3000).astype(str)).rows, "UTC", 60
    )
    instants = np.column_stack([microseconds(found["start"]), microseconds(found["end"])]).ravel()
    assert ((np.diff(instants) >= 0) | (np.diff(codes(found["person"]).repeat(2)) > 0)).all()


@pytest.mark.parametrize("missed", [0, 0.4])
def test_a_commuters_home_and_work_are_their_centres_though_trips_are_missed(missed):
    rows = commuters("a").rows
    hours = {name: (rows[name] - MONDAY).dt.total_seconds().to_numpy() / 3600 for name in ("start", "end")}
    plane = np.column_stack(to_plane(rows["lat"], rows["lon"], ORIGIN))
    trips = np.column_stack([hours["end"][:-1], hours["start"][1:], plane[:-1], plane[1:]])
    seen = (plane[:-1] != plane[1:]).any(axis=1) & (np.random.default_rng(0).random(len(trips)) >= missed)
    cohort = fit_cohort(trips_of(*trips[seen]))
    assert cohort.centres["role"].tolist() == ["home", "work"]
    found = to_plane(cohort.centres["lat"], cohort.centres["lon"], ORIGIN)
    np.testing.assert_allclose(found, [[0, 15], [0, 0]], atol=0.4)
    assert (cohort.stays["inferred_hours"].sum() > 50) == bool(missed)


def test_a_round_trip_gives_one_place():
    assert find_places(trips_of((10, 11, *HOME, *HOME))).table["weight"].tolist() == [23]
