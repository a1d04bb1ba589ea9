"""A table of trips: routes, filters, flows and mobilicities, and what is said of them."""

import json

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core import (
    FactorParams,
    GridParams,
    Project,
    TripParams,
    open_project,
    report_html,
    save_project,
)
from mobilens.core.cli import main
from mobilens.core.data import stored
from mobilens.core.data.area import Area, AreaParams, area_of, rows_outside
from mobilens.core.data.columns import codes
from mobilens.core.data.geo import from_plane, to_plane
from mobilens.core.data.layers import ContextLayer
from mobilens.core.mobilicities import routes
from mobilens.core.mobilicities.activity import event_counts
from mobilens.core.mobilicities.factors import factorise
from mobilens.core.mobilicities.matrix import waypoints_matrix
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.core.views.data import data_finding
from mobilens.core.views.mobilicities.findings import routes_note
from mobilens.core.views.overview import overview_of
from mobilens.core.workshop.storage import data
from mobilens.core.zones.flows import flows
from tests.tables import ORIGIN, dataset_of, line_through, riders, trips_of
from tests.workshop.example import assert_same

BOTH_LINES = "own line for 18 trips and the straight line between the ends for 54 trips"


def plane(table):
    return np.column_stack(to_plane(table["lat"], table["lon"], ORIGIN))


@pytest.mark.parametrize("grid", ["hexagons", "squares"])
def test_waypoints_are_the_cells_that_the_line_crosses_in_order(grid):
    paths = list(np.random.default_rng(0).uniform(-6, 6, (20, 4, 2)))
    paths[::2] = [path[[0, -1]] for path in paths[::2]]
    lines = [line_through(*path) if len(path) > 2 else None for path in paths]
    dataset = trips_of(*[(8, 9, *path[0], *path[-1]) for path in paths], line=lines)
    travel = detect_trips(dataset, grid=GridParams(grid=grid))
    assert travel.trips["own_line"].tolist() == [False, True] * 10
    # Dense fixes find every cell near the lines, and a cell is the ground nearest its middle.
    north, east = np.mgrid[-8:8:0.2, -8:8:0.2].reshape(2, -1)
    everywhere = detect_trips(
        dataset_of("fixes", time=8.0, east_km=east, north_km=north), grid=GridParams(grid=grid)
    ).towers
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.MultiPoint(plane(everywhere)), ordered=True))
    passed = np.split(travel.waypoints["tower"].to_numpy(), travel.trips["waypoints"].cumsum()[:-1])
    for path, found, trip in zip(paths, passed, travel.trips.itertuples(), strict=True):
        line = shapely.LineString(path)
        crossed = shapely.get_parts(shapely.intersection(cells, line), return_index=True)
        long = everywhere["tower"].iloc[crossed[1][shapely.length(crossed[0]) > 0.8 / 3]]
        assert set(long) <= set(found) <= set(everywhere["tower"][shapely.dwithin(cells, line, 0.002)])
        assert (found[0], found[-1]) == (trip.origin, trip.destination)
        assert trip.distance_km == pytest.approx(line.length, abs=0.001)


def test_waypoints_are_timed_at_an_even_speed():
    travel = detect_trips(trips_of((8, 10, 0, 0, 20, 0)))
    hours = (travel.waypoints["time"] - travel.trips["start"][0]).dt.total_seconds() / 3600
    np.testing.assert_allclose(
        10 * hours, plane(travel.towers)[codes(travel.waypoints["tower"]), 0], atol=0.5
    )


def test_a_flight_is_bounded_and_a_round_trip_has_one_cell():
    travel = detect_trips(trips_of((8, 20, 0, 0, 0, 10_000), (21, 21, 1, 1, 1, 1)))
    assert travel.trips[["distance_km", "waypoints"]].to_numpy().tolist() == [[10_000, 501], [0, 1]]


def test_the_filters_account_for_every_row():
    hours = {"a": [3, 8, 30, 60], "b": [8], "c": [9, 10]}
    trips = [(hour, hour + 4, 0, 0, 3, 0) for each in hours.values() for hour in each]
    trips[-1] = (10, 11, 500, 0, 503, 0)
    dataset = trips_of(*trips, person=list("aaaabcc"), timezone="Europe/Paris")
    travel = detect_trips(dataset, TripParams(last_date="2024-01-02", min_events=2))
    assert travel.days.to_numpy().tolist() == [["2024-01-01", 3, 2], ["2024-01-02", 1, 1]]
    assert list(
        event_counts(travel.within(Area(circle=(*ORIGIN, 50))), waypoints_matrix(travel)).values()
    ) == [2, 1, 1, 0, 3]
    assert "Left out: 2 trips starting outside 06:00 to 24:00 or the dates." in routes_note(travel)
    with pytest.raises(ValueError, match="No trip passes"):
        factorise(waypoints_matrix(detect_trips(dataset, TripParams(first_hour=23))))


def test_flows_go_by_each_ends_own_zone_though_one_cell_holds_both():
    edge = from_plane(0, 0, ORIGIN)[1]
    halves = [shapely.box(edge - 1, 50, edge, 60), shapely.box(edge, 50, edge + 1, 60)]
    zones = ContextLayer("Sides", gpd.GeoDataFrame({"name": ["West", "East"]}, geometry=halves, crs=4326))
    travel = detect_trips(trips_of(*[(8, 9, -0.001, 0, 0.001, 0)] * 2, person=["a", "b"]))
    assert len(travel.towers) == 1 and "Each trip counts as a person" in routes_note(travel)
    assert flows(travel, zones).iloc[:, :4].to_numpy().tolist() == [["West", "East", 2, 2]]


def test_both_ends_count_on_the_map_and_in_the_study_area():
    dataset = trips_of(
        (8, 9, 0, 0, 900, 0), (8, 9, 0, 900, 0, 0), (8, 9, 0, -900, -900, 0), person=list("abc")
    )
    overview = overview_of(dataset)
    assert overview.counts["spots"]["rows"].tolist() == [1, 1, 1, 1, 2]
    assert data_finding(dataset, overview).startswith("3 trips, each counted as a person")
    area = area_of(dataset, AreaParams())
    assert area.circle[:2] == pytest.approx(ORIGIN) and rows_outside(dataset, area) == 1


def test_lines_are_saved_and_parts_change_nothing(tmp_path, monkeypatch):
    dataset, whole = riders(), detect_trips(riders())
    for module, name in ((stored, "PART_ROWS"), (data, "IN_MEMORY_ROWS"), (routes, "BATCH_TRIPS")):
        monkeypatch.setattr(module, name, 5)
    save_project(Project(dataset), tmp_path / "trips.mobilens")
    opened = open_project(tmp_path / "trips.mobilens").dataset
    assert len(opened.parts) == 12  # half of them with no line at all
    assert_same(detect_trips(opened), whole)
    pd.testing.assert_frame_equal(opened.rows, dataset.rows, check_like=True)
    assert opened.in_memory().fingerprint == dataset.fingerprint
    bends = [trips_of((8, 9, 0, 0, 2, 0), line=[line_through((0, 0), (1, km), (2, 0))]) for km in (1, 2)]
    assert bends[0].fingerprint != bends[1].fingerprint


def test_planted_routes_are_the_mobilicities_and_the_report_says_which_lines():
    project = Project(dataset := riders())
    project.mobilicities.factor_params = FactorParams(rank=2)
    model = project.mobilicities.atlas(dataset)
    assert model.main.tolist() == model.main[:2].tolist() * 6 and model.main[0] != model.main[1]
    bend = np.hypot(*(plane(model.towers) - (6, -6)).T) < 1
    assert model.weights[model.main[0], bend].sum() > 0.02 > model.weights[model.main[1], bend].sum()
    report = report_html(project)
    assert BOTH_LINES in report and "Hop distance" not in report and "are detected" not in report


def test_the_commands_say_which_lines_and_list_the_stays(tmp_path, monkeypatch, capsys):
    for command, options in (("mobilicities", ["--rank", "2"]), ("centres", [])):
        monkeypatch.setattr(f"mobilens.core.cli.{command}.read_inputs", lambda _: riders())
        assert main([command, "trips.csv", "--out", str(tmp_path), *options]) == 0
    assert BOTH_LINES in capsys.readouterr().out
    assert json.loads((tmp_path / "mobilicities.json").read_text())["trips"]["on their own line"] == 18
    assert len(pd.read_csv(tmp_path / "stays.csv")) == 12 * 7


def test_a_fit_does_not_write_to_the_pooled_matrix_that_its_threads_share():
    matrix = waypoints_matrix(detect_trips(riders()))
    before = matrix.fitted.indices.copy()
    factorise(matrix, FactorParams(rank=2))
    np.testing.assert_array_equal(matrix.fitted.indices, before)
