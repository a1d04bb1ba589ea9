from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.decomposition import NMF

from benchmarks.trip_accuracy import dataset_of
from mobilens.core.errors import MobilensError
from mobilens.core.mobilicities import factors
from mobilens.core.mobilicities.factors import factorise, singular_vectors
from mobilens.core.mobilicities.matrix import waypoints_matrix
from mobilens.core.mobilicities.params import FactorParams, MatrixParams, TripParams
from mobilens.core.mobilicities.survey import stability_of, survey_ranks
from mobilens.core.mobilicities.towers import left_out, voronoi_cells
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.core.workshop.studies import MobilicitiesStudy
from mobilens.sample_data import simulate_city, simulate_log


@pytest.mark.parametrize("period", ["all", "morning", "weekends"])
def test_the_matrix_is_the_papers_formula(travel, period):
    clock = travel.waypoints["time"].dt.tz_convert(travel.timezone).dt
    inside = {"all": True, "morning": clock.hour < 11, "weekends": clock.day_of_week >= 5}[period]
    buildings = travel.towers.loc[travel.towers["name"].str.contains("Mall|Hospital"), "tower"]
    kept = travel.waypoints[inside & ~travel.waypoints["tower"].isin(buildings)].astype(
        {"person": str, "tower": str}
    )
    counts = kept.groupby(["person", "tower"]).size().unstack(fill_value=0)
    expected = counts.div(counts.sum(axis=1), axis=0).reindex(columns=travel.towers["tower"], fill_value=0)
    matrix = waypoints_matrix(travel, MatrixParams(period=period, weighting="paper"))
    np.testing.assert_allclose(matrix.shares.toarray(), expected, atol=1e-6)
    assert travel.people["person"].iloc[matrix.people].tolist() == expected.index.tolist()


def test_people_with_few_waypoints_can_be_left_out(travel, model):
    matrix, enough = waypoints_matrix(travel, MatrixParams(min_waypoints=40)), model.matrix.counts >= 40
    assert 0 < len(matrix.people) == enough.sum() < len(enough)
    np.testing.assert_array_equal(matrix.shares.toarray(), model.matrix.shares.toarray()[enough])


def test_a_trace_of_weight_leads_nobody():
    assert factors.main_mobilicity(np.array([[0.2, 0.7], [0.001, 0], [0, 0]])).tolist() == [1, -1, -1]


def test_indoor_towers_go_by_column_or_whole_word_and_stations_stay():
    names = ["MALL_PLAZA", "Smallwood", "Metro Mall", "Metropolitan Hospital", None, "C++ (lab)"]
    towers = pd.DataFrame(
        {"tower": list("abcdef"), "name": names, "indoor": [False, False, True, True, True, False]}
    )
    assert left_out(towers, MatrixParams()).tolist() == [0, 0, 0, 1, 1, 0]
    assert left_out(towers, MatrixParams(indoor_words="mall, c++")).tolist() == [1, 0, 0, 1, 1, 1]
    assert not left_out(towers, MatrixParams(indoor_words="mall", drop_indoor=False)).any()


def test_cells_hold_their_towers_and_do_not_overlap(travel):
    import shapely

    cells = voronoi_cells(travel.towers)
    assert shapely.intersects_xy(cells, travel.towers["lon"], travel.towers["lat"]).all()
    assert shapely.area(cells).sum() == pytest.approx(shapely.union_all(cells).area, rel=1e-3)
    assert len(voronoi_cells(travel.towers.iloc[[0, 0]])) == 2


def test_the_factors_are_scaled_and_their_error_is_true(dataset):
    model = MobilicitiesStudy(matrix_params=MatrixParams(weighting="paper")).atlas(dataset)
    whole, found = model.matrix.shares.toarray(), model.factors
    np.testing.assert_allclose(found.weights.sum(axis=1), 1)
    error = np.linalg.norm(whole - found.memberships @ found.weights) / np.linalg.norm(whole)
    assert found.relative_error == pytest.approx(error, rel=1e-5)
    assert (np.diff(model.led) <= 0).all()


@pytest.mark.parametrize(("rank", "sampled"), [(8, False), (14, False), (8, True)])
def test_the_error_is_within_a_thousandth_of_scikit_learns(model, monkeypatch, rank, sampled):
    if sampled:
        monkeypatch.setattr(factors, "SAMPLE_A_RANK", 0)
        monkeypatch.setattr(factors, "LEAST_SAMPLE", 700)
    shares = model.matrix.fitted.astype(float)
    theirs = NMF(rank, random_state=0, max_iter=500).fit(shares).reconstruction_err_ / np.linalg.norm(
        shares.data
    )
    assert factorise(model.matrix, FactorParams(rank=rank)).relative_error <= theirs * 1.001


def test_svd_matches_the_dense_one(model):
    exact = np.linalg.svd(model.matrix.fitted.toarray(), full_matrices=False)[2][:8]
    assert np.abs((singular_vectors(model.matrix, FactorParams()) * exact).sum(axis=1)).min() > 0.99


@pytest.mark.parametrize("corridors", [4, 6, 10])
def test_the_survey_suggests_the_planted_rank(corridors):
    city = simulate_city(corridors, corridors=corridors, towers=700)
    matrix = waypoints_matrix(detect_trips(dataset_of(city, simulate_log(city, 700, 7))))
    survey = survey_ranks(matrix, 2, 12)
    assert survey.suggestion == corridors
    assert survey.ranks["relative_error"].is_monotonic_decreasing


def test_noise_is_not_stable(model):
    shares = model.matrix.fitted
    shuffled = np.random.default_rng(0).integers(shares.shape[1], size=shares.nnz, dtype=np.int32)
    noise = csr_array((shares.data.copy(), shuffled, shares.indptr.copy()), shares.shape)
    assert (
        stability_of(replace(model.matrix, fitted=noise), 8, 0) < 0.5 < 0.9 < stability_of(model.matrix, 8, 0)
    )


def test_thin_logs_are_warned_of_or_refused(city, dataset, model):
    few = dataset_of(city, simulate_log(city, 5, 7))
    assert MobilicitiesStudy().atlas(few, rank=2).is_thin and not model.is_thin
    with pytest.raises(MobilensError, match="The highest is 5"):
        MobilicitiesStudy().atlas(few)
    with pytest.raises(MobilensError, match="No within-trip event"):
        MobilicitiesStudy(trip_params=TripParams(first_date="2030-01-01")).atlas(dataset)
    with pytest.raises(MobilensError, match="No waypoint is left in the period “weekends”"):
        MobilicitiesStudy().atlas(dataset_of(city, simulate_log(city, 5, 2)), period="weekends")
