import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod

from mobilens.core.data.geo import from_plane
from mobilens.core.zones.cells import MOST_CELLS, adaptive_cells


def centres_at(east, north, person=None, origin=(40.7, -74)):
    lat, lon = from_plane(east, north, origin)
    return pd.DataFrame({"person": np.arange(len(lat)) if person is None else person, "lat": lat, "lon": lon})


def city(seed, rows=600, origin=(40.7, -74)):
    """Dense in the middle, and with several centres a person."""
    random = np.random.default_rng(seed)
    east, north = random.normal(0, 1, (2, rows)) * random.choice([0.5, 3, 12], rows)
    return centres_at(east, north, random.integers(0, rows // 3, rows).astype(str), origin)


@pytest.mark.parametrize(
    ("seed", "origin", "least"),
    [(0, (40.7, -74), 10), (1, (-17, 180), 10), (2, (0, 0), 5), (3, (70, 20), 25), (4, (-33, 151), 1)],
)
def test_cells_are_disjoint_and_hold_the_people_that_they_say(seed, origin, least):
    centres = city(seed, origin=origin)
    cells, cell_of_row = adaptive_cells(centres, least, 0.25)
    shapes = cells.geometry.to_numpy()
    inside = shapely.contains_xy(shapes[:, None], centres["lon"].to_numpy(), centres["lat"].to_numpy())
    assert np.array_equal(inside, cell_of_row == np.arange(len(cells))[:, None])
    assert cells["people"].tolist() == [centres["person"][each].nunique() for each in inside]
    assert cells["people"].min() >= least
    assert (cell_of_row >= 0).mean() > 0.75
    assert len(cells) > len(centres) / least / 3
    assert shapely.is_valid(shapes).all()
    assert shapely.union_all(shapes).area == pytest.approx(shapely.area(shapes).sum(), rel=1e-9)
    assert shapely.contains_xy(shapes, cells["lon"], cells["lat"]).all()
    on_ellipsoid = [Geod(ellps="WGS84").geometry_area_perimeter(each)[0] for each in shapes]
    np.testing.assert_allclose(cells["km2"], np.abs(on_ellipsoid) / 1e6, rtol=0.01)
    assert cells["km2"].min() >= 0.25**2


def test_row_order_changes_nothing():
    centres = city(5)
    shuffled = centres.sample(frac=1, random_state=0)
    (cells, cell_of_row), (again, moved) = (adaptive_cells(each, 10, 0.25) for each in (centres, shuffled))
    assert cells.equals(again)
    assert np.array_equal(cell_of_row[shuffled.index], moved)


def test_a_crowd_gets_a_smallest_cell_whose_edges_do_not_follow_it():
    here, nearby = (adaptive_cells(centres_at([km] * 10, [km] * 10), 10, 1)[0] for km in (0, 0.01))
    assert here.equals(nearby)
    assert here["people"].tolist() == [10]
    assert 1 <= here["km2"][0] < 4


@pytest.mark.parametrize("people", [0, 9])
def test_too_few_people_get_no_cell_however_many_centres_they_have(people):
    person = np.arange(people).repeat(5)
    cells, cell_of_row = adaptive_cells(centres_at(person * 0.0, person * 0.0, person), 10, 1)
    assert cells.empty and {"geometry", "people", "km2", "lat", "lon"} == set(cells)
    assert cell_of_row.tolist() == [-1] * len(person)


def test_a_far_flung_fringe_is_dropped():
    east, north = np.random.default_rng(0).normal(0, [1] * 200 + [60] * 30, (2, 230))
    cells, cell_of_row = adaptive_cells(centres_at(east, north), 10, 0.25)
    assert (cell_of_row[:200] >= 0).mean() > 0.8
    assert cells["km2"].max() < 1000


def test_very_many_centres_make_no_more_cells_than_a_map_can_draw():
    cells, cell_of_row = adaptive_cells(city(6, 20_000), 1, 0.01)
    assert MOST_CELLS / 2 < len(cells) <= MOST_CELLS
    assert (cell_of_row >= 0).mean() > 0.9
