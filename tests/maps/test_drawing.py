"""What is sent to the browser and drawn in pictures, against what the figure says."""

import gzip
import json
import re
from base64 import b64decode
from io import BytesIO
from itertools import combinations

import geopandas as gpd
import numpy as np
import pytest
import shapely
from PIL import Image

from mobilens.core.data.geo import KM_PER_DEGREE, distance_km
from mobilens.core.data.layers import ContextLayer
from mobilens.core.ground.streets import Streets
from mobilens.core.views import marks
from mobilens.core.views.colours import FAINT, painted
from mobilens.core.views.figure import Key, Map, Scale, Seen
from mobilens.core.views.render import interactive
from mobilens.core.views.render.fields import surfaces
from mobilens.core.views.render.ground import Ground
from mobilens.core.views.render.lettering import boxes
from mobilens.core.views.render.picture import to_png, to_svg
from mobilens.core.views.render.shapes import map_svg
from mobilens.core.views.render.sheet import laid_out
from mobilens.core.views.render.viewport import Viewport

NEW_YORK = (-74.15, 40.55, -73.75, 40.9)


def bare(bounds, *layers, **more):
    return Map(title="", alt="", layers=layers, bounds=bounds, **more)


def unpacked(content):
    layer = json.loads(gzip.decompress(b64decode(content)), parse_constant=pytest.fail)
    return layer | {"vertices": np.reshape(layer["steps"], (-1, 2)).cumsum(axis=0) / layer["stepsADegree"]}


def sent(figure, ground=None):
    _, packs = interactive.description(laid_out(figure, ground or Ground()))
    return {layer["name"]: layer for layer in map(unpacked, packs.values())}


def test_a_layer_reaches_the_browser_as_values_on_a_scale():
    ring = shapely.box(0, 0, 4, 4).difference(shapely.box(1, 1, 2, 2))
    shapes = [ring, None, shapely.MultiPolygon([shapely.box(5, 5, 6, 6), shapely.box(7, 7, 8, 8)])]
    scale = Scale(("#000000", "#ff0000"), (10, 30))
    layer = marks.areas("zones", shapes, people=3, colour=scale, value=[20, 1, np.nan])
    got = sent(bare((0, 0, 8, 8), layer, located=False))["zones"]
    assert (got["value"], got["rings"], got["scale"]["domain"]) == ([20, None, None], [2, 1, 1], [10, 30])
    np.testing.assert_allclose(got["vertices"], shapely.get_coordinates(shapes))
    assert "people" not in got
    assert painted([20, 99, np.nan], scale) == ["#800000", "#ff0000", FAINT]


def test_every_one_of_100_000_streets_is_drawn():
    starts = np.random.default_rng(0).uniform(0, 0.3, (100_000, 1, 2)) + np.array([12, 23])
    streets = shapely.linestrings(starts + np.array([[0, 0], [0.002, 0.001]]))
    ground = Ground(layers=(ContextLayer("Streets", gpd.GeoDataFrame(geometry=streets)),))
    figure = bare((12, 23, 12.3, 23.3))
    assert sent(figure, ground)["context-Streets"]["count"] == 100_000
    assert map_svg(laid_out(figure, ground), 900, 600).count("M") >= 100_000


@pytest.mark.parametrize("lat", [0, -33, 70])
def test_the_scale_bar_is_as_long_as_it_says(lat):
    ends = marks.points("ends", [lat, lat], [10, 10.4], people=1)
    svg = map_svg(laid_out(bare((10, lat - 0.1, 10.4, lat + 0.1), ends, located=False), Ground()), 800, 500)
    left, right = map(float, re.findall(r'cx="([\d.]+)"', svg))
    pixels, km = re.search(r'class="scale" d="M\d+ \d+h([\d.]+)".*?>(\d+) km<', svg).groups()
    assert float(km) / float(pixels) == pytest.approx(
        distance_km(lat, 10, lat, 10.4) / (right - left), rel=3e-3
    )


@pytest.mark.parametrize(
    ("bounds", "sea", "land"),
    [
        (NEW_YORK, (40.57, -74.04), (40.68, -73.92)),
        ((179.7, -17.1, 180.3, -16.6), (-17.0, 180.2), (-16.85, 180.03)),
    ],
)
def test_a_picture_has_water_where_the_sea_is(bounds, sea, land):
    picture = Image.open(BytesIO(to_png(bare(bounds)))).convert("RGB")
    viewport = Viewport.fitting(marks.padded(bounds, 0.03), 1216, 604)
    at = (viewport.to_pixels(np.array([sea, land])[:, ::-1]) + np.array([32, 76])) * 1.5
    assert [picture.getpixel(tuple(each)) for each in at] == [(201, 221, 233), (246, 245, 241)]


def test_marks_across_the_180th_meridian_stay_together():
    line = marks.lines("way", marks.segments([-17], [179.9], [-17], [-179.9]), people=1)
    np.testing.assert_allclose(
        sent(bare((179.7, -17.1, 180.3, -16.6), line))["way"]["vertices"][:, 0], [179.9, 180.1]
    )


def test_words_never_overlap_and_fill_in_with_the_zoom():
    random = np.random.default_rng(1)
    at = random.uniform(40.62, 40.82, 8), random.uniform(-74.05, -73.85, 8)
    style = {"people": 20, "group": np.arange(8)}
    names = marks.names("names", *at, text=[f"Somewhere to elsewhere {each}" for each in range(8)], **style)
    sheet = laid_out(bare(NEW_YORK, *marks.badges("badges", *at, **style), names), Ground())
    counts = []
    for zoom in (9.2, 10, 11.5):
        shown = []
        for layer, zooms in (
            (sheet.names, sheet.name_zooms),
            *((each, each.rows["zoom"]) for each in sheet.words),
        ):
            own = boxes(layer)
            middle = own[:, :2] * 2**zoom + layer.rows[["right", "down"]].to_numpy()
            drawn = shapely.box(*(middle - own[:, 2:4] + 0.2).T, *(middle + own[:, 2:4] - 0.2).T)
            shown.append(drawn[np.asarray(zooms) <= zoom])
        counts.append([len(each) for each in shown])
        for one, other in [(shown[0], shown[0]), (shown[2], shown[2]), *combinations(shown, 2)]:
            assert shapely.STRtree(one).query(other, "intersects").shape[1] == len(one) * (one is other)
    assert counts[0][0] < counts[1][0] < counts[2][0] and counts[0][2] >= 5 and counts[2][2] == 8


def test_zones_are_labelled_and_each_source_is_credited_where_it_shows():
    zones = gpd.GeoDataFrame(
        {"name": ["<Upper>", "Lower"]}, geometry=shapely.box(12, [23.1, 23], 12.2, [23.2, 23.1])
    )
    road = gpd.GeoDataFrame(
        {"kind": ["motorway"], "name": ""}, geometry=[shapely.LineString([(12, 23), (13, 24)])]
    )
    ground = Ground(Streets("plan", "© OpenStreetMap contributors", road), (ContextLayer("Wards", zones),))
    svg = to_svg(figure := bare((12, 23, 12.2, 23.2)), ground)
    assert all(words in svg for words in (">&lt;Upper&gt;<", ">Lower<", "OpenStreetMap", "GeoNames"))
    assert "OpenStreetMap" in interactive.markup(laid_out(figure, ground))
    relative = bare(figure.bounds, located=False)
    assert sent(relative, ground) == {} and not re.search(
        "Lower|OpenStreetMap|Wards", to_svg(relative, ground)
    )


def test_a_field_of_two_crossing_routes_is_drawn_as_two_routes():
    steps, cell = np.arange(-20, 21), 0.5 / KM_PER_DEGREE
    lat, lon = np.append(0 * steps, steps[steps != 0]) * cell, np.append(steps, np.zeros(40)) * cell
    group = np.repeat([0, 1], [41, 40])
    far = np.append(lat, 40), np.append(lon, 90)
    bands, _ = surfaces(marks.field("routes", *far, people=9, group=[*group, 2], value=0, size=1, metres=500))
    across, down, elsewhere = (bands.rows[bands.rows["group"] == each].union_all() for each in range(3))
    assert across.contains(shapely.LineString([(cell, 0), (20 * cell, 0)]))
    assert down.contains(shapely.LineString([(0, cell), (0, 20 * cell)]))
    assert across.bounds[3] < 1.3 * cell and across.intersection(down).area < 0.2 * cell**2
    assert elsewhere.contains(shapely.Point(90, 40)) and elsewhere.area < 9 * cell**2


def test_a_map_is_pinned_as_it_was_seen():
    dots = marks.points("dots", [1, 2, 3], [1, 2, 3], people=20, group=[0, 1, -1])
    legend = Key("A", FAINT, group=0), Key("B", FAINT, group=1), Key("Way", FAINT, layers=("way",))
    figure = bare((0, 0, 4, 4), dots, marks.lines("way", [], people=1), legend=legend)
    seen = figure.as_seen(Seen((1, 1, 2, 2), ("way", "context-Wards"), 1))
    assert ([layer.rows["group"].tolist() for layer in seen.layers], seen.legend) == ([[1, -1]], legend[1:2])
    assert interactive.description(laid_out(seen, Ground()))[0]["view"] == (1, 1, 2, 2)
    wards = Ground(
        layers=(ContextLayer("Wards", gpd.GeoDataFrame(geometry=[shapely.box(1.2, 1.2, 1.8, 1.8)])),)
    )
    assert "Wards" in to_svg(figure, wards) and to_svg(seen, wards) == to_svg(seen)


def test_a_city_has_its_river_only_where_the_line_is_true_enough():
    paris, austin, texas = (2.2, 48.8, 2.5, 48.95), (-97.9, 30.1, -97.6, 30.4), (-99, 29, -96, 32)
    assert ["ground-great river" in sent(bare(each)) for each in (paris, austin, texas)] == [
        True,
        False,
        True,
    ]
