import json

import numpy as np
import pandas as pd
import pytest

from mobilens.core.centres import CentreParams, activity_space
from mobilens.core.centres.gap import Gaps
from mobilens.core.centres.space import Fitter, space_of
from mobilens.core.centres.two_clouds import k_over_grid, two_clouds
from mobilens.core.centres.weighted_places import WeightedPlaces
from mobilens.core.data.geo import distance_km, from_plane
from mobilens.core.errors import MobilensError


def random_places(seed, count, km=10.0, origin=(40, -74)):
    random = np.random.default_rng(seed)
    east, north = (
        random.normal(0, km, (2, 4))[:, random.integers(0, 4, count)]
        + random.standard_t(3, (2, count)) * km / 8
    )
    return WeightedPlaces.of(*from_plane(east, north, origin), random.pareto(1.2, count) + 0.05)


def test_one_gaussian_scores_one_over_e():
    assert two_clouds(0, 4, places=30_000).fit(1, 0.9).score == pytest.approx(1 / np.e, abs=0.004)


def test_two_gaussians_score_the_closed_form():
    places = two_clouds(20, 4, places=20_000)
    assert places.fit(2, 0.9).score == pytest.approx(1 - (1 - np.exp(-6.75)) / 6.75, abs=0.003)
    assert places.radius_km == pytest.approx(np.sqrt(108), rel=0.005)


def slow_step(places, centres, trim):
    """One step of trimmed k-means by sorting, in float64."""
    squares = ((places.vectors[:, None] - centres) ** 2).sum(axis=2)
    moved = []
    for centre in range(len(centres)):
        members = [place for place in np.argsort(squares[:, centre]) if squares[place].argmin() == centre]
        budget, mean = trim * places.weight[members].sum(), np.zeros(3)
        for place in members:
            taken = min(budget, places.weight[place])
            mean, budget = mean + taken * places.vectors[place], budget - taken
        moved.append(mean / np.linalg.norm(mean))
    return np.array(moved)


@pytest.mark.parametrize("seed", range(24))
def test_fitted_centres_rest_under_a_slow_exact_step(seed):
    count, k, trim = [9, 40, 333][seed % 3], 1 + seed % 7, [0.5, 0.8, 0.9, 1][seed % 4]
    places = random_places(seed, count, km=[0.05, 10, 30][seed // 8])
    fit = places.fit(k, trim, seed)
    assert (
        np.linalg.norm(slow_step(places, fit.vectors, trim) - fit.vectors, axis=1).max() * 6371
        < 1e-4 * places.radius_km
    )


def test_no_trimming_is_weighted_k_means():
    from sklearn.cluster import KMeans

    places = random_places(3, 200)
    peer = KMeans(3, n_init=50, random_state=0, tol=0).fit(
        places.vectors * 6371.0088, sample_weight=places.weight
    )
    assert places.weight @ places.fit(3, 1).distance_km ** 2 == pytest.approx(peer.inertia_, rel=1e-4)


@pytest.mark.parametrize("km", [5, 3000])
def test_the_score_is_the_area_under_the_curve(km):
    fit = random_places(5, 150, km).fit(3, 0.9)
    assert fit.covered((np.arange(50_000) + 0.5) / 50_000).mean() == pytest.approx(fit.score, abs=1e-4)


def test_trimmed_places_are_the_farthest_of_their_own_centre():
    places = WeightedPlaces.of(
        *from_plane([0, 0.1, 3, 50, 50.1, 51], 0 * np.ones(6), (0, 0)), [60, 20, 5, 10, 4, 1]
    )
    fit = places.fit(2, 0.9)
    assert sorted(np.round(places.weight[fit.trimmed] * 100)) == [1, 5]
    np.testing.assert_allclose(fit.shares, [0.85, 0.15])


def test_the_authors_demo(shared):
    records = pd.read_csv(shared / "centres/demo_records.csv")
    for person, published in json.loads((shared / "centres/demo_published.json").read_text()).items():
        own = records[records["user"] == int(person)]
        space = activity_space(own["lat"], own["lon"], own["time_spent"])
        assert space.k == published["k"]
        assert space.cloud.radius_km == pytest.approx(published["radius_of_gyration_km"], rel=2e-4)
        for centre in published["centres"]:
            assert distance_km(*space.best.positions, *centre).min() < 0.03
        assert 0 <= published["trapezoid_cover_score"]["k_star"] - space.best.score <= 0.005


def test_agrees_with_the_full_method_on_real_people(shared):
    expected = pd.read_csv(shared / "centres/foursquare_expected.csv", index_col="person")
    people = pd.read_csv(shared / "centres/foursquare_places.csv").groupby("person")
    spaces = [
        activity_space(own["lat"], own["lon"], own["weight"], CentreParams(keep_far_trips=True))
        for _, own in people
    ]
    agrees = expected["k"] == [space.k for space in spaces]
    assert agrees[expected["clear"]].mean() >= 0.98
    assert agrees.mean() >= 0.92
    np.testing.assert_allclose(
        [space.cloud.radius_km for space in spaces], expected["radius_of_gyration_km"], rtol=1e-4
    )
    for column, name in (
        ("cover_score", "scores"),
        ("reference_mean", "means"),
        ("reference_sd", "deviations"),
    ):
        bias = np.mean(
            [getattr(space.gaps, name) for space in spaces] - expected.filter(like=column).to_numpy(), axis=0
        )
        assert np.abs(bias).max() < 0.006


@pytest.mark.parametrize(
    ("gaps", "k"),
    [([0.1, 0.14, 0.12], 2), ([0.1, 0.16, 0.12], 3), ([0.1, 0.3, 0.2, 0.34], 3), ([0.1, 0.3, 0.2, 0.36], 5)],
)
def test_k_must_beat_every_smaller_k_by_its_own_deviation(gaps, k):
    count = len(gaps)
    assert (
        Gaps(
            range(2, 2 + count),
            np.array(gaps) + 0.5,
            np.full(count, 0.5),
            np.array([9] + [0.05] * (count - 1)),
            100,
        ).k
        == k
    )


def test_few_places():
    one = activity_space([10, 10], [20, 20])
    assert (one.k, one.cloud.radius_km, one.best.score) == (1, 0, 1)
    assert activity_space([10, 10.1, 10.3], [20, 20, 20], params=CentreParams(k_min=5)).k == 3
    assert {
        activity_space([10, 10.2], [20, 20], [share, 1 - share]).k for share in np.arange(1, 20) / 20
    } == {1}


def test_the_180th_meridian_changes_nothing():
    assert activity_space([-17, -17], [179.99, -179.99]).cloud.radius_km == pytest.approx(1.063, abs=0.001)
    here, there = (space_of(random_places(2, 80, origin=(-17, lon)), CentreParams()) for lon in (0, 180))
    np.testing.assert_allclose(here.gaps.gaps, there.gaps.gaps, atol=2e-3)


def test_weights_equal_repeated_rows_in_any_order():
    places, random = random_places(7, 60), np.random.default_rng(0)
    times = random.integers(1, 6, 60)
    rows = random.permutation(np.repeat(np.arange(60), times))
    weighted, repeated = (
        activity_space(places.lat, places.lon, times),
        activity_space(places.lat[rows], places.lon[rows]),
    )
    np.testing.assert_array_equal(weighted.gaps.gaps, repeated.gaps.gaps)


@pytest.mark.parametrize(
    ("share", "keep", "set_aside"), [(0.05, False, True), (0.05, True, False), (0.45, False, True)]
)
def test_other_regions_are_set_aside_whatever_their_share(share, keep, set_aside):
    home = two_clouds(20, 4)
    weights = [*home.weight * (1 - share), *[share / 40] * 40]
    space = activity_space(
        [*home.lat, *np.linspace(20, 20.1, 40)],
        [*home.lon, *[0] * 40],
        weights,
        CentreParams(keep_far_trips=keep),
    )
    assert space.everywhere.radius_km > 400
    assert space.far_share == pytest.approx(share * set_aside)
    assert (space.cloud.radius_km == pytest.approx(home.radius_km)) is set_aside


def test_new_bounds_refit_nothing_and_change_no_number():
    places = random_places(1, 90)
    fitter = Fitter(places, CentreParams())
    wide, narrow = fitter.space(1, 6), fitter.space(2, 4)
    assert all(narrow.fits[k] is wide.fits[k] for k in (2, 3, 4))
    np.testing.assert_array_equal(
        narrow.gaps.gaps, space_of(places, CentreParams(k_min=2, k_max=4)).gaps.gaps
    )


def test_the_trends_of_figure_s4():
    grid = k_over_grid([3, 6, 10], [1, 4, 10], [0.5, 0.8], runs=8)
    assert np.all(np.diff(grid.groupby("distance")["share_two"].mean()) > 0.1)
    assert np.all(np.diff(grid.groupby("variance")["share_two"].mean()) < -0.1)
    assert np.all(np.diff(grid.groupby("first_share")["share_two"].mean()) < -0.03)


@pytest.mark.parametrize(
    "settings", [{"trim": 0}, {"trim": float("nan")}, {"k_min": 4, "k_max": 2}, {"k_max": 2.5}, {"seed": -1}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(MobilensError):
        CentreParams(**settings)


@pytest.mark.parametrize(
    "places",
    [([], [], []), ([91], [0], [1]), ([np.nan], [0], [1]), ([1, 2], [0, 0], [1, -1]), ([1], [0], [0])],
)
def test_bad_places_are_refused(places):
    with pytest.raises(MobilensError):
        activity_space(*places)
