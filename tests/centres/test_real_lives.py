"""Regions, homes and who is counted, on lives with a planted answer."""

import numpy as np
import pandas as pd
import pytest

from mobilens.core import (
    CentreParams,
    Filters,
    PlaceParams,
    Project,
    Settings,
    StayParams,
    activity_space,
    fit_cohort,
    read,
)
from mobilens.core.centres import recipes
from mobilens.core.centres.person import find_person
from mobilens.core.data.geo import distance_km, from_plane, to_plane
from mobilens.core.views.centres.findings import cohort_finding, person_finding
from mobilens.core.views.in_force import in_force
from mobilens.core.views.marks import circle
from mobilens.core.workshop.slides import slides
from mobilens.sample_data import SAMPLES, simulate_city, simulate_gps
from tests.tables import ORIGIN, commuters, dataset_of


def test_the_heaviest_region_is_fitted_even_with_a_minority_and_others_can_be_opened():
    cities = {"Berlin": (52.52, 13.4, 0.4), "Paris": (48.86, 2.35, 0.35), "Madrid": (40.42, -3.7, 0.25)}
    rows = [
        ("a", lat + 0.001 * step, lon, share / count)
        for (lat, lon, share), count in zip(cities.values(), (30, 1, 5), strict=True)
        for step in range(count)
    ]
    project = Project(read(pd.DataFrame(rows, columns=["person", "lat", "lon", "weight"])))
    cohort = project.centres.cohort(project.dataset)
    assert cohort.regions["name"].tolist() == list(cities)
    assert cohort.regions["share"].tolist() == pytest.approx([0.4, 0.35, 0.25])
    (person,) = cohort.people.itertuples()
    assert (person.places, person.far_share, person.home_lon) == pytest.approx((30, 0.6, 13.4))
    assert len(project.results.get(recipes.space(project.dataset, "a", Settings(), 2)).cloud) == 5


@pytest.mark.parametrize("seed", range(10))
def test_no_radius_exceeds_a_regions_reach(seed):
    random = np.random.default_rng(seed)
    lat, lon = from_plane(*random.standard_cauchy((2, 80)).clip(-80, 80) * 60, (random.uniform(-60, 60), 179))
    space = activity_space(lat, lon, random.pareto(1, 80), CentreParams(k_max=1))
    shares = np.bincount(space.regions, space.everywhere.weight)[:19]
    assert space.cloud.radius_km <= 100 and (np.diff(shares) <= 1e-9).all()


def test_home_is_where_the_nights_are_though_work_is_heavier():
    day, noise = np.arange(10).repeat(3) * 24, np.random.default_rng(0).normal(0, 0.1, 30)
    stays = dataset_of(
        "stays",
        start=day + np.tile([5, 7, 22], 10),
        end=day + np.tile([6, 21, 24], 10),
        east_km=np.tile([0, 15, 0], 10) + noise * np.tile([1, 0, 1], 10),
    )
    cohort, published = (
        fit_cohort(stays),
        fit_cohort(stays, Settings(centres=CentreParams(home_from="weight"))),
    )
    for found, km, known_by in ((cohort, 0, "nights"), (published, 15, "heaviest place")):
        (person,), (centre,) = found.people.itertuples(), found.centres.query("role == 'home'").itertuples()
        assert to_plane(person.home_lat, person.home_lon, ORIGIN)[0] == pytest.approx(km, abs=0.3)
        assert distance_km(centre.lat, centre.lon, person.home_lat, person.home_lon) < 0.5
        assert person.home_from == known_by


def test_a_study_area_round_the_office_does_not_make_it_home():
    office = Filters(area_wkt=circle(*map(float, from_plane(15, 0, ORIGIN)), 4).wkt)
    cohort = fit_cohort(commuters("a"), Settings(filters=office))
    (person,) = cohort.people.itertuples()
    assert (person.home_lat, person.home_lon, person.in_study_area) == pytest.approx((*ORIGIN, False))
    assert "home" not in set(cohort.centres["role"]) and cohort.centres["role"][0] == "work"


def test_no_home_in_the_tower_sample_is_at_work():
    log = read(*SAMPLES["towers"].files, towers=SAMPLES["towers"].towers).people_between(0, 150)
    cohort = fit_cohort(log)
    centres = cohort.centres.merge(cohort.people, on="person")
    km = pd.Series(distance_km(centres["lat"], centres["lon"], centres["home_lat"], centres["home_lon"]))
    assert set(centres["role"][km.groupby(centres["person"]).idxmin()]) == {"home"}
    assert (centres["role"] == "work").sum() > 30


def test_planted_centres_survive_the_faults_of_real_phones():
    traces = simulate_gps(simulate_city(4), 30, 28, 4, faults=True)
    dataset = read(traces.fixes)
    cohort, before = fit_cohort(dataset), fit_cohort(dataset, Settings(stays=StayParams(phone_rules=False)))
    people = cohort.counted.merge(traces.people, on="person")
    assert 20 <= len(people) < 30 and (people["k_x"] == people["k_y"]).mean() >= 0.9
    assert people["far_share"].max() > 0.15 and people["radius_of_gyration_km"].max() < 25
    assert before.people["coverage"].min() < 0.3 and people["coverage"].min() > 0.8


def test_the_share_leaves_out_thin_people_and_says_so_on_slides():
    thin = commuters([f"t{n}" for n in range(5)], days=3).rows
    rare = commuters("r").rows.assign(end=lambda rows: rows["start"] + pd.Timedelta(minutes=5))
    project = Project(read(commuters("abcdefghijkl").rows, thin, rare))
    cohort = project.centres.cohort(project.dataset)
    assert cohort.people.set_index("person").loc["r", "confidence"] == "too little data"
    assert cohort_finding(cohort).startswith("12 of 12 people with enough data have more than one centre")
    first = slides(project, project.document)[0]
    assert "enough data" in first.figure.title and "too little data are not counted" in first.caption
    project.centres.centres = CentreParams(count_thin=True)
    assert cohort_finding(project.centres.cohort(project.dataset)).startswith("18 of 18 people have")


@pytest.mark.parametrize(
    ("bounds", "words"),
    [((2, 6), "more than the 2 centres of the lower bound"), ((2, 2), "no finding"), ((1, 1), "no finding")],
)
def test_what_the_bounds_impose_is_no_finding(bounds, words):
    params = CentreParams(k_min=bounds[0], k_max=bounds[1])
    assert words in cohort_finding(fit_cohort(commuters("ab"), Settings(centres=params)))


def test_the_finding_says_how_tight_the_centres_are():
    turn = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    east, north = (
        np.concatenate([0.45 * np.cos(turn), 20 + 0.45 * np.cos(turn)]),
        np.tile(0.45 * np.sin(turn), 2),
    )
    space = activity_space(*from_plane(east, north, ORIGIN), params=CentreParams(trim=1))
    person = find_person(commuters("a"), "a", StayParams(), PlaceParams(), Filters())
    finding = person_finding(space, space.best, person)
    assert finding == "Two centres, 20 km apart, hold 100% of this person's time within 500 m"


def test_filters_in_force_are_named():
    settings = Settings(filters=Filters(first_date="2024-01-02", min_days=3))
    cohort = fit_cohort(commuters("a"), settings)
    assert in_force(settings, cohort.area) == "Only from 2024-01-02; people tracked on 3 days or more."
    assert in_force(Settings(), cohort.area) == ""


def test_the_first_person_shown_has_something_to_show():
    project = Project(read(commuters("a", days=1).rows, commuters("b").rows))
    assert project.results.get(recipes.someone(project.dataset, Settings())) == "b"
