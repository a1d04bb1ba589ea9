"""The shipped shoreline against facts from an atlas."""

import numpy as np
import pytest
import shapely
from pyproj import Geod

from mobilens.core.ground.water import LEVELS, rivers_in, water_in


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
        pytest.param((40.8517, -73.9527), (40.851, -73.97), id="George Washington Bridge, Fort Lee"),
        pytest.param((40.8517, -73.9527), (40.849, -73.938), id="the same, Washington Heights"),
        pytest.param((40.82, -73.968), (40.811, -73.946), id="the Hudson, Harlem"),
        pytest.param((30.245, 120.222), (30.26, 120.17), id="the Qiantang, Hangzhou"),
        pytest.param((30.4, 121.2), (30.3, 121.2), id="Hangzhou Bay, land made at Cixi"),
        pytest.param((1.28, 104.0), (1.335, 104.01), id="Singapore Strait, land made at Changi"),
        pytest.param((45.4, 12.3), (45.49, 12.24), id="Venice's lagoon, Mestre"),
        pytest.param((40.34, 49.88), (40.38, 49.84), id="the Caspian, Baku"),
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


@pytest.mark.parametrize("tolerance", [0.0001, 0.001, 0.003])
def test_an_estuary_is_one_piece_with_the_sea(tolerance):
    water = water_in((120, 30, 121.5, 31), tolerance)
    (bay,) = water[shapely.contains_xy(water, 121.2, 30.45)]
    assert shapely.contains_xy(bay, 120.55, 30.39) and shapely.MultiPolygon(list(water)).is_valid


def test_the_sahara_is_dry():
    assert len(water_in((5, 22, 9, 26), 0.0002)) == len(rivers_in((5, 22, 9, 26))) == 0


@pytest.mark.parametrize("span", [0.2, 10])
@pytest.mark.parametrize(
    ("lat", "lon"),
    [
        pytest.param(51.5008, -0.122, id="Westminster Bridge"),
        pytest.param(48.857, 2.3413, id="Pont Neuf"),
        pytest.param(48.857, 362.3413, id="the same, past 180°"),
        pytest.param(30.0437, 31.2295, id="Qasr El Nil Bridge"),
    ],
)
def test_rivers_pass_their_bridges(lat, lon, span):
    box = shapely.box(lon - span, lat - span, lon + span, lat + span)
    rivers = rivers_in(box.bounds)
    assert shapely.distance(rivers, shapely.Point(lon, lat)).min() < 0.006
    assert {each.geom_type for each in rivers} == {"LineString"} and shapely.covers(box, rivers).all()


def test_the_whole_world_is_light_and_seven_tenths_water():
    water = water_in((-180, -85, 180, 85), 0.1)
    assert shapely.is_valid(water).all() and shapely.get_num_coordinates(water).sum() < 25_000
    equal_area = shapely.transform(water, lambda at: np.c_[at[:, 0] / 360, np.sin(np.radians(at[:, 1])) / 2])
    assert shapely.area(equal_area).sum() == pytest.approx(0.71, abs=0.01)
    assert is_wet(water, 42, 51) and not is_wet(water, -80, 90) and not is_wet(water, 67, -178)


@pytest.mark.parametrize("middle", [-74, 120, 180])
def test_the_world_has_no_seam_or_overlap_wherever_its_middle_is(middle):
    water = water_in((middle - 179.9, -85, middle + 179.9, 85), 0.1)
    seam = shapely.Point(np.copysign(180, middle), 30)
    assert shapely.contains(water, seam).any() and shapely.MultiPolygon(list(water)).is_valid
    assert is_wet(water, 47.6, -87.5 + 360 * (middle > 0))  # Lake Superior
