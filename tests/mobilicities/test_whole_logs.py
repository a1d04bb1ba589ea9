from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.trip_accuracy import accuracy, dataset_of, recovery, signalling
from mobilens.core.compute import parallel
from mobilens.core.data.columns import codes
from mobilens.core.data.dataset import Dataset
from mobilens.core.data.geo import distance_km
from mobilens.core.errors import MobilensError
from mobilens.core.mobilicities import activity, trips
from mobilens.core.mobilicities.exports import export_tables
from mobilens.core.mobilicities.factors import factorise
from mobilens.core.mobilicities.grid import as_events
from mobilens.core.mobilicities.matrix import waypoints_matrix
from mobilens.core.mobilicities.params import GridParams, MatrixParams, MobilicitySettings, TripParams
from mobilens.core.mobilicities.person_day import days_of, segment_person_day
from mobilens.core.mobilicities.travel import merge_travel
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.core.zones.flows import flows
from mobilens.sample_data import simulate_city, simulate_gps, simulate_log

TABLES = ("trips", "waypoints", "people", "days", "towers")


@pytest.mark.parametrize(
    ("seed", "towers", "corridors", "least_cosine"),
    [(1, 1000, None, 0.95), (2, 500, None, 0.95), (3, 1500, 4, 0.95), (4, 2500, 10, 0.95), (5, 400, 6, 0.9)],
)
def test_planted_trips_and_corridors_are_found(seed, towers, corridors, least_cosine):
    city = simulate_city(seed, towers=towers, corridors=corridors)
    log = simulate_log(city, 1500, 14, seed)
    travel = detect_trips(dataset_of(city, log))
    found = accuracy(travel, log.events, log.moving, log.trips)
    assert min(found.precision, found.recall) >= 0.95
    assert found.within_precision >= 0.9
    assert recovery(travel, log) >= least_cosine


@pytest.mark.parametrize("cycle", [0, 20])
def test_waypoints_of_a_real_phone_are_moments_when_its_gps_moved(shared, cycle):
    dataset, moving, true = signalling(shared / "towers" / "hangzhou_signalling_with_gps.csv", cycle)
    found = accuracy(detect_trips(dataset), dataset.rows, moving, true)
    assert found.within_precision > 0.95
    assert found.recall > 0.85
    assert found.within_recall > 0.6


@pytest.mark.parametrize("gps", [False, True])
def test_parts_merge_into_the_whole(city, dataset, travel, gps):
    if gps:
        dataset = Dataset(kind="fixes", rows=simulate_gps(city, 12, 14).fixes, timezone=dataset.timezone)
        travel = detect_trips(dataset)
    part_of = np.random.default_rng(0).integers(3, size=len(dataset.people))[codes(dataset.rows["person"])]
    parts = [dataset.rows[part_of == part].reset_index(drop=True) for part in range(3)]
    parts = [rows.assign(person=rows["person"].cat.remove_unused_categories()) for rows in parts]
    merged = merge_travel([detect_trips(replace(dataset, rows=rows)) for rows in parts])
    for table in TABLES:
        pd.testing.assert_frame_equal(getattr(merged, table), getattr(travel, table))


def test_threads_and_batches_change_nothing(dataset, travel, model, monkeypatch):
    monkeypatch.setattr(parallel, "THREADS", 1)
    monkeypatch.setattr(trips, "BATCH_EVENTS", 30_000)
    again = detect_trips(dataset)
    for table in TABLES:
        pd.testing.assert_frame_equal(getattr(again, table), getattr(travel, table))
    np.testing.assert_array_equal(factorise(waypoints_matrix(again)).weights, model.weights)


def test_one_day_agrees_with_the_whole_run(dataset, travel):
    person = dataset.people[7]
    days = [
        segment_person_day(dataset, person, date, MobilicitySettings())
        for date in days_of(dataset.person(person), MobilicitySettings())
    ]
    events = pd.concat(day.events for day in days)
    assert sum(day.trips for day in days) == (travel.trips["person"] == person).sum() > 0
    waypoints = travel.waypoints[travel.waypoints["person"] == person]
    assert events.loc[events["kind"] == "within-trip", "time"].tolist() == waypoints["time"].tolist()


def test_one_day_offers_only_the_days_in_force(dataset):
    every = list(days_of(log := dataset.person(dataset.people[7]), MobilicitySettings()))
    chosen = MobilicitySettings(trips=TripParams(first_date=every[7])).at(period="weekends")
    expected = [day for day in every[7:] if pd.Timestamp(day).day_of_week >= 5]
    assert list(days_of(log, chosen)) == expected != []


def test_the_period_applies_to_trips(study, dataset, travel):
    study.matrix_params = MatrixParams(period="weekends")
    weekend = travel.trips["start"].dt.tz_convert(travel.timezone).dt.day_of_week >= 5
    for found in (study.trips(dataset).trips, export_tables(study.atlas(dataset))["trips"]):
        pd.testing.assert_frame_equal(found, travel.trips[weekend].reset_index(drop=True))


def test_every_event_and_person_is_accounted_for(dataset):
    travel = detect_trips(dataset, TripParams(first_hour=8, min_events=500))
    matrix = waypoints_matrix(travel)
    counts = activity.event_counts(travel, matrix)
    assert sum(counts.values()) == len(dataset.rows)
    assert min(counts.values()) > 0
    chosen = dataset.rows[dataset.rows["time"].dt.tz_convert(dataset.timezone).dt.hour >= 8]
    enough = (chosen["person"].value_counts() >= 500).sum()
    assert activity.funnel(travel, matrix)["people"].tolist()[:2] == [1500, enough]


def test_departures_and_tower_counts_match_pandas(dataset, travel):
    clock = travel.trips["start"].dt.tz_convert(travel.timezone).dt
    expected = travel.trips.groupby([clock.date, clock.hour + clock.minute // 30 / 2])["person"].agg(
        ["size", "nunique"]
    )
    found = activity.departures(travel).query("trips > 0")
    np.testing.assert_array_equal(found[["trips", "people"]], expected)
    np.testing.assert_array_equal(
        travel.towers["people"], dataset.rows.groupby("tower", observed=False)["person"].nunique()
    )


def test_flows_match_pandas(travel, layers):
    expected = travel.trips.groupby(["origin", "destination"])["person"].agg(["size", "nunique"])
    found = flows(travel).astype({"origin": str, "destination": str}).sort_values(["origin", "destination"])
    np.testing.assert_array_equal(found[["trips", "people"]], expected)
    zones = flows(travel, layers["Districts"])
    assert zones["trips"].sum() == len(travel.trips)
    assert set(zones["origin"]) <= set(layers["Districts"].features["name"])


@pytest.mark.parametrize(("grid", "reach"), [("hexagons", 1 / np.sqrt(3)), ("squares", 1 / np.sqrt(2))])
def test_gps_fixes_fall_in_their_nearest_cell_and_give_trips(city, grid, reach):
    fixes = simulate_gps(city, 1, 7).fixes
    dataset, params = Dataset(kind="fixes", rows=fixes, timezone="America/Santiago"), GridParams(grid=grid)
    log = as_events(dataset, params)
    km = distance_km(fixes[["lat"]], fixes[["lon"]], log.towers["lat"], log.towers["lon"])
    own = km[np.arange(len(km)), codes(log.rows["tower"])]
    assert own.max() <= reach * params.cell_km * 1.001
    np.testing.assert_allclose(own, km.min(axis=1), atol=3e-3)
    # This person crosses town twice a day, except on Sunday.
    assert 10 <= (detect_trips(dataset, grid=params).trips["distance_km"] > 7).sum() <= 12


def test_places_are_refused(dataset):
    with pytest.raises(MobilensError, match="tower events, GPS fixes or trips"):
        detect_trips(replace(dataset, kind="places"))
