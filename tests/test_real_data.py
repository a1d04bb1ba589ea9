"""The accuracy that the defaults must keep on public data; `benchmarks/accuracy.py` has the measures."""

import pytest

from benchmarks import accuracy
from mobilens.core import MobilicitiesStudy, Project, find_places, fit_cohort, read
from mobilens.core.data.geo import distance_km


def test_phones_stops_are_found(shared):
    found = accuracy.stops_found(Project(read(shared / "gps/openpath_fixes.csv")))
    assert found["stop hours found"] >= 0.95 and found["travel called a stay"] <= 0.12


def test_bus_routes_come_out_as_mobilicities_with_names_of_their_own(shared):
    found = accuracy.bus_routes(project := Project(read(shared / "gps/austin_buses.csv.gz")))
    assert found["mutual information with the route"] >= 0.85 and found["stability"] >= 0.8
    names = project.mobilicities.atlas(project.dataset, rank=24).whereabouts
    assert len({frozenset(name.split(" to ")) for name in names}) == 24


def test_a_thin_tower_log_gives_districts_and_routes(shared):
    found = accuracy.spread(Project(read(shared / "towers/hangzhou_movr.csv")), 6)
    assert found["narrowest mobilicity, 1/Σw²"] > 50 and found["people who fit none"] < 0.05


def test_as_published_gives_infostops_stays(shared):
    project = accuracy.project_of(read(shared / "gps/geolife_11_people.zip"), published=True)
    stays = find_places(project.dataset, project.centres.stays).records
    assert stays["person"].value_counts(sort=False).tolist() == [2, 19, 31, 18, 3, 22, 6, 4, 7, 12, 0]


@pytest.fixture
def case(shared):
    return lambda name: read(shared.parent / "cases/stays" / f"{name}.csv")


@pytest.mark.parametrize(
    ("name", "lat", "lon", "hours"),
    [
        ("late_wakeup", 52.53, 13.4, 55),
        ("noisy_office", 52.55, 13.45, 19),
        ("tracker_jumps", 52.48, 13.4, 8),
        ("marked_invalid", 52.57, 13.46, 0),
        ("marked_outlier", 52.5, 13.9, 0),
    ],
)
def test_hours_near_a_spot(case, name, lat, lon, hours):
    places = find_places(case(name)).table
    near = distance_km(places["lat"], places["lon"], lat, lon) < 4
    assert places["weight"][near].sum() == pytest.approx(hours, rel=0.03)


def test_a_long_holiday_and_a_bouncing_phone(case):
    (person,) = fit_cohort(case("long_holiday")).people.itertuples()
    assert (person.k, person.between_centres_km, person.far_share) == pytest.approx((2, 16, 0.2), rel=0.04)
    trips = MobilicitiesStudy().trips(case("bounce_trips")).trips
    assert trips["person"].value_counts().to_dict() == {"c0": 2, "c1": 2, "c2": 2, "rest": 0}
