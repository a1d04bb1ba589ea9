import numpy as np
import pytest
import shapely
from scipy import stats

from mobilens.core.centres import CentreParams, rhythm, stability, validation
from mobilens.core.centres.home import home_of
from mobilens.core.centres.occupation import (
    convex_hull,
    deviational_ellipse,
    log_occupation,
    occupation_regions,
)
from mobilens.core.centres.person import find_person
from mobilens.core.centres.space import space_of
from mobilens.core.centres.two_clouds import two_clouds
from mobilens.core.centres.weighted_places import WeightedPlaces
from mobilens.core.data.geo import KM_PER_DEGREE, from_plane, unit_vectors
from mobilens.core.stays import Filters, PlaceParams, StayParams
from tests.tables import commuters, dataset_of


def fitted(dataset):
    person = find_person(dataset, "a", StayParams(), PlaceParams(), Filters())
    return person, space_of(person.places, CentreParams())


def test_a_commuter_has_a_home_and_a_workplace():
    person, space = fitted(commuters("a"))
    assert space.k == 2
    assert rhythm.roles(person, space.best, home_of(person, space.params)) == ["home", "work"]
    assert space.best.apart_km[0, 1] == pytest.approx(15, abs=0.1)
    assert space.best.shares[1] == pytest.approx(5 * 8 / (7 * 22))
    assert stability.confidence(person, space) == "clear"
    assert (stability.k_across_resamples(person, space.params) == 2).mean() > 0.9
    assert (stability.k_across_trims(person.places, space.params)["k"] == 2).mean() > 0.9


def test_the_weekly_profile_equals_counting_minutes():
    edges = np.sort(np.random.default_rng(0).choice(60 * 24 * 30, 40, replace=False)).reshape(-1, 2)
    person, space = fitted(
        dataset_of("stays", start=edges[:, 0] / 60, end=edges[:, 1] / 60, timezone="Asia/Kolkata")
    )
    minutes = np.concatenate([np.arange(*pair) for pair in edges]) + 330
    np.testing.assert_allclose(
        rhythm.weekly_profile(person, space.best)[0],
        np.bincount(minutes // 60 % 168, minlength=168) / len(minutes),
        atol=1e-6,
    )


def test_weekends_lose_the_workplace():
    person, space = fitted(commuters("a", days=35))
    weekdays, weekends = rhythm.over_time(person, space.best, space.params, "weekdays and weekends")
    assert (weekdays.space.k, weekends.space.k) == (2, 1)
    np.testing.assert_allclose([weekdays.shares[1], weekends.shares[1]], [8 / 22, 0], atol=1e-6)
    assert [each.name for each in rhythm.over_time(person, space.best, space.params, "months")] == [
        "2024-01",
        "2024-02",
    ]
    assert len(rhythm.over_time(person, space.best, space.params, "weeks")) == 5


def test_the_occupation_density_is_equation_5():
    east, north = np.array([[0, 3, 9.0], [0, 1, -2]])
    centres = unit_vectors(*from_plane([0, 8], [0, 0], (0, 0)))
    density = np.exp(
        log_occupation(unit_vectors(*from_plane(east, north, (0, 0))), centres, np.array([0.7, 0.3]), 4)
    )
    clouds = [
        share * stats.multivariate_normal([x, 0], 16 / 2).pdf(np.column_stack([east, north]))
        for share, x in ((0.7, 0), (0.3, 8))
    ]
    np.testing.assert_allclose(density, sum(clouds), rtol=1e-5)


def test_shapes_have_their_closed_form_areas():
    cross = WeightedPlaces.of(*from_plane([-4, 4, 0, 0], [0, 0, -1, 1], (0, 0)))
    assert deviational_ellipse(cross).area * KM_PER_DEGREE**2 == pytest.approx(np.pi * 4, rel=0.01)
    assert convex_hull(cross).area * KM_PER_DEGREE**2 == pytest.approx(8, rel=0.001)
    fit = two_clouds(0, 4).fit(1, 0.9)
    half = shapely.area(occupation_regions(fit, (0.5,))[0]) * KM_PER_DEGREE**2
    assert half == pytest.approx(2 * np.pi * np.log(2) * fit.places.radius_km**2, rel=0.02)


def test_two_centres_predict_a_commuter_better():
    person, space = fitted(commuters("a"))
    row, splits = validation.validate(person, space), validation.held_out(person, space)
    assert row["p_value"] == pytest.approx(
        stats.ttest_ind(splits[:, 2], splits[:, 3], equal_var=False).pvalue
    )
    assert row["p_value"] < 0.01
    assert row["test_loglik_flexicentric"] > row["test_loglik_monocentric"]
    # On its own records one Gaussian of variance r_g² has log-likelihood −½ − log(2π r_g²).
    assert row["train_loglik_monocentric"] == pytest.approx(
        -0.5 - np.log(2 * np.pi * space.cloud.radius_km**2), abs=0.03
    )
    assert row["entropy_ratio"] == pytest.approx(1, abs=0.1)


def test_too_few_records_are_named_not_split():
    short, totals = (
        fitted(commuters("a", days=2)),
        fitted(dataset_of("places", east_km=np.arange(40), weight=2.0)),
    )
    assert validation.validate(*short)["not_split"] == "fewer than 20 records"
    assert "one total for each place" in validation.validate(*totals)["not_split"]
    assert short[0].shortfall == "10 records, 2 days"
    assert stability.confidence(*short) == "too little data"
