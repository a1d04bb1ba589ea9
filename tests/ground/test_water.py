"""The shipped shoreline against facts from an atlas."""

import numpy as np
import pytest
import shapely
from pyproj import Geod

from mobilens.core.ground.water import LEVELS, water_in


def km2(polygons):
    areas = (
        Geod(ellps="WGS84").geometry_area_perimeter(each)[0] for each in shapely.orient_polygons(polygons)
    )
    return sum(areas) / 1e6


def is_wet(water, lat, lon):
    return shapely.contains_xy(water, lon, lat).any()


@pytest.mark.parametrize(
    ("wet", "dry"),
    [
        pytest.param((40.67, -74.045), (40.758, -73.985), id="Upper Bay, Times Square"),
        pytest.param((37.82, -122.478), (37.824, -122.371), id="Golden Gate, Treasure Island"),
        pytest.param((55.68, 12.68), (55.64, 12.76), id="Øresund, Saltholm"),
        pytest.param((41.88, -87.55), (41.88, -87.64), id="Lake Michigan, the Loop"),
        pytest.param((45.95, -82.2), (45.75, -82.0), id="North Channel, Manitoulin Island"),
        pytest.param((-33.85, 151.25), (-33.88, 151.2), id="Sydney Harbour, Haymarket"),
        pytest.param((50.7, 0.01), (50.87, -0.01), id="either side of Greenwich"),
        pytest.param((-17.1, 179.8), (-16.82, 180.05), id="Koro Sea, Taveuni"),
        pytest.param((-17.1, -180.2), (-16.82, -179.95), id="the same from the east"),
    ],
)
def test_known_places_are_wet_or_dry(wet, dry):
    bounds = (dry[1] - 0.5, dry[0] - 0.5, dry[1] + 0.5, dry[0] + 0.5)
    water = water_in(bounds, 0.0002)
    assert is_wet(water, *wet) and not is_wet(water, *dry)
    assert shapely.is_valid(water).all() and shapely.covers(shapely.box(*bounds), water).all()


@pytest.mark.parametrize("tolerance", [level.tolerance for level in LEVELS])
def test_lake_victoria_is_one_piece_of_its_known_size(tolerance):
    water = water_in((31, -3.5, 35.5, 1), tolerance)
    (lake,) = water[shapely.contains_xy(water, 33, -1)]
    assert km2([lake]) == pytest.approx(68_800, rel=0.05)


@pytest.mark.parametrize("bounds", [(-33, 27, -29, 31), (178.5, 35, 183, 38), (-1, -30, 1, -29)])
def test_the_open_sea_is_one_box_with_no_seam(bounds):
    (sea,) = water_in(bounds, 0.0002)
    assert sea.equals(shapely.box(*bounds))


def test_the_sahara_is_dry():
    assert len(water_in((5, 22, 9, 26), 0.0002)) == 0


def test_the_whole_world_is_light_and_seven_tenths_water():
    water = water_in((-180, -85, 180, 85), 0.1)
    assert shapely.is_valid(water).all() and shapely.get_num_coordinates(water).sum() < 25_000
    equal_area = shapely.transform(water, lambda at: np.c_[at[:, 0] / 360, np.sin(np.radians(at[:, 1])) / 2])
    assert shapely.area(equal_area).sum() == pytest.approx(0.71, abs=0.01)
    assert is_wet(water, 42, 51) and not is_wet(water, -80, 90) and not is_wet(water, 67, -178)
