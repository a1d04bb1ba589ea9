from concurrent.futures import CancelledError
from pathlib import Path

import pyogrio
import pytest
import shapely

from mobilens.core.errors import MobilensError
from mobilens.core.ground import osm_check, osm_file
from mobilens.core.ground.osm import read_extract
from tests.ground.extracts import Osm, town

FRAME, WORLD = (-71, -34, -70.5, -33), (-180, -90, 180, 90)


def wet(streets, lon, lat):
    return streets.features.query("kind == 'water'").intersects(shapely.Point(lon, lat)).any()


@pytest.fixture(scope="module")
def extract(tmp_path_factory):
    return read_extract(town().write(tmp_path_factory.mktemp("osm") / "town.osm"), FRAME)


def test_what_is_in_sight_is_kept_joined_and_cut_to_the_frame(extract):
    features = extract.streets.features
    shapes = features.geometry.to_numpy()
    sizes = (shapely.area(shapes) * 1e4 + shapely.length(shapes) * 100 * (shapely.area(shapes) == 0)).round(1)
    assert sorted(zip(features["kind"], sizes, features["name"], strict=True)) == [
        ("lane", 3, ""),
        ("main road", 20, ""),
        ("motorway", 4, ""),
        ("park", 4, ""),
        ("rail", 1, ""),
        ("rail", 2, ""),
        ("river", 7, ""),
        ("street", 2, ""),
        ("suburb", 0, "Ñuñoa"),
        ("water", 8, ""),
    ]
    assert features.query("kind == 'lane'").count_coordinates().tolist() == [2]


def test_networks_have_their_tunnels_and_the_names_of_their_lines(extract):
    found = {
        (layer.name, layer.drawn): dict(
            zip(
                layer.labels, (shapely.length(layer.features.geometry.to_numpy()) * 100).round(1), strict=True
            )
        )
        for layer in extract.layers
    }
    assert found == {
        ("Motorways", False): {"A1": 6},
        ("Metro and tram lines", True): {"Metro 1": 6, "Circle": 1, "High Street": 2},
    }


def seaside(*coast, origin=(-70.7, -33.5), bounds=(0, 0, 2, 2)):
    osm = Osm(origin, bounds)
    for north in (0.1, 0.2, 0.3):
        osm.way((0.5, north), (1.5, north), highway="residential")
    for positions in coast:
        osm.way(*positions, natural="coastline")
    return osm


def test_the_sea_is_right_of_the_coastline_and_has_its_islands(tmp_path):
    osm = seaside([(3, 0.5), (1, 0.5)], [(1, 0.5), (-1, 0.5)])
    osm.square(0.2, 1, 0.4, natural="coastline")
    osm.square(1.2, 1, 0.4, natural="coastline", leisure="park")
    streets = read_extract(osm.write(tmp_path / "bay.osm"), WORLD).streets
    probes = (1, 1.8), (1, 0.4), (0.4, 1.2), (1.4, 1.2)
    assert [wet(streets, *osm.at(*each)) for each in probes] == [True, False, False, False]
    assert streets.covers == pytest.approx((*osm.at(0, 0), *osm.at(2, 2)))


def test_the_sea_ends_where_the_coastline_is_cut_off(tmp_path):
    osm = seaside([(1.7, 0.5), (0.2, 0.5)])
    streets = read_extract(osm.write(tmp_path / "bay.osm"), WORLD).streets
    assert streets.covers == pytest.approx((*osm.at(0.2, 0), *osm.at(1.7, 2)))
    assert wet(streets, *osm.at(1, 1)) and not wet(streets, *osm.at(1, 0.4))


def test_a_coastline_that_would_flood_the_streets_is_not_believed(tmp_path):
    streets = read_extract(seaside([(-1, 0.5), (3, 0.5)]).write(tmp_path / "bay.osm"), WORLD).streets
    assert streets.covers is None and set(streets.features["kind"]) == {"lane"}


def test_a_danish_extract_does_not_drown_sweden(tmp_path):
    osm = seaside([(8, -1), (8, 16)], origin=(12.6, 55.55), bounds=(0, 0, 50, 15))
    streets = read_extract(osm.write(tmp_path / "denmark.osm"), WORLD).streets
    assert streets.covers and wet(streets, 12.88, 55.65) and not wet(streets, 13.02, 55.59)


@pytest.mark.parametrize("has_lake", [True, False])
def test_chicago_without_its_lake_does_not_replace_the_shoreline(tmp_path, has_lake):
    osm = seaside(origin=(-87.7, 41.8), bounds=(0, 0, 20, 10))
    if has_lake:
        osm.square(9, -1, 30, natural="water")
    assert bool(read_extract(osm.write(tmp_path / "chicago.osm"), WORLD).streets.covers) == has_lake


def test_a_road_crosses_the_180th_meridian_whatever_the_file_is_called(tmp_path):
    (osm := Osm((179.99, -16.8))).way((0, 0), (2, 0), highway="primary")
    extract = read_extract(osm.write(tmp_path / "Taveuni!.zip"), (179.75, -17, 180.25, -16.5))
    assert extract.streets.features.total_bounds == pytest.approx((179.99, -16.8, 180.01, -16.8), abs=1e-5)
    assert extract.layers == ()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: text.decode().replace("UTF-8", "UTF-16").encode("utf-16"), "cannot be read"),
        (lambda text: b"", "not an OpenStreetMap extract"),
        (lambda text: b"lat,lon\n1,2\n", "not an OpenStreetMap extract"),
        (lambda text: b"<html><body>Not found</body></html>", "not an OpenStreetMap extract"),
        (lambda text: b'<osm version="0.6"></osm>', "has no streets"),
        (lambda text: text.replace(b'lat="-33', b'lat="-23'), "lies near .*, and has no street round"),
    ],
)
def test_a_file_that_cannot_serve_is_refused_with_the_cause(tmp_path, spoil, cause):
    path = town().write(tmp_path / "town.osm")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(MobilensError, match=cause):
        read_extract(path, FRAME)


@pytest.mark.parametrize(("module", "limit"), [(osm_check, "MOST_BYTES"), (osm_file, "MOST_FEATURES")])
def test_limits_are_stated(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(MobilensError, match="the limit"):
        read_extract(town().write(tmp_path / "town.osm"), FRAME)


def test_cancelling_leaves_gdal_as_it_was(tmp_path):
    folders = []

    def cancel(done):
        if done > 0.4:
            folders.append(Path(pyogrio.get_gdal_config_option("CPL_TMPDIR")))
            raise CancelledError

    with pytest.raises(CancelledError):
        read_extract(town().write(tmp_path / "town.osm"), FRAME, cancel)
    assert not folders[0].exists() and pyogrio.get_gdal_config_option("CPL_TMPDIR") is None


def test_porto_alegre(shared, tmp_path):
    path = shared / "streets/porto_alegre.osm.pbf"
    streets = read_extract(path, (-51.5, -30.25, -51, -29.75)).streets
    roads = streets.features[streets.features["kind"].isin(["lane", "street", "main road", "motorway"])]
    ways = pyogrio.read_dataframe(path, layer="lines").dropna(subset="highway")
    ways = ways[ways["highway"].str.match("resid|unclass|living|pedes|tert|second|prim|trunk|motor")]
    assert roads.to_crs(32722).length.sum() == pytest.approx(ways.to_crs(32722).length.sum(), rel=0.01)
    assert len(roads) < 0.7 * len(ways)
    assert streets.covers is None  # it lacks the Guaíba
    with pytest.raises(MobilensError, match="lies near Porto Alegre"):
        read_extract(path, FRAME)
    whole = path.read_bytes()
    for spoilt in (whole[:-1000], whole[:500_000] + bytes(50) + whole[500_050:]):
        (tmp_path / "part.osm.pbf").write_bytes(spoilt)
        with pytest.raises(MobilensError, match="cut short or damaged"):
            read_extract(tmp_path / "part.osm.pbf", WORLD)
