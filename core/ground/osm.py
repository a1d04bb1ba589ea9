"""An OpenStreetMap extract as a city's streets, water, parks and names, and its networks."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..compute.parallel import Progress, unwatched
from ..data.geo import mean_position
from ..data.layers import ContextLayer
from ..data.place_names import city_names
from ..errors import MobilensError
from .osm_file import OsmFile, opened
from .osm_networks import MODES, network_layers
from .sea import has_all_water, sea_in
from .shapes import Bounds, Shapes, cut_areas, joined_lines, lines_of, mended, polygons_of
from .streets import Streets
from .water import OSM_CREDIT

Tags = Mapping[str, tuple[str, ...]]

AREA_TAGS: dict[str, Tags] = {
    "park": {
        "leisure": ("park", "common", "golf_course"),
        "landuse": ("forest", "recreation_ground", "village_green", "cemetery"),
        "natural": ("wood",),
    },
    "water": {"natural": ("water",), "waterway": ("riverbank", "dock"), "landuse": ("reservoir",)},
}
LINE_TAGS: dict[str, Tags] = {
    "stream": {"waterway": ("stream",)},
    "river": {"waterway": ("river", "canal")},
    "lane": {"highway": ("residential", "unclassified", "living_street", "pedestrian")},
    "street": {"highway": ("tertiary", "tertiary_link", "secondary", "secondary_link")},
    "main road": {"highway": ("primary", "primary_link", "trunk", "trunk_link")},
    "motorway": {"highway": ("motorway", "motorway_link")},
    "rail": {"railway": ("rail", "narrow_gauge", "funicular", *MODES)},
}
PLACE_TAGS: dict[str, Tags] = {
    "city": {"place": ("city",)},
    "town": {"place": ("town",)},
    "suburb": {"place": ("borough", "suburb", "village")},
    "neighbourhood": {"place": ("quarter", "neighbourhood")},
}
COAST: Tags = {"natural": ("coastline",)}
ROADS = ("lane", "street", "main road", "motorway")
SAMPLED_STREETS = 5_000


@dataclass(frozen=True)
class Extract:
    streets: Streets
    layers: tuple[ContextLayer, ...]


def read_extract(path: Path, frame: Bounds, progress: Progress = unwatched) -> Extract:
    """What an .osm.pbf or .osm file has inside `frame`."""

    def stage(start: float, end: float) -> Progress:
        return lambda done: progress(start + (end - start) * done)

    with opened(path, frame, stage(0, 0.05)) as file:
        stated = file.stated_bounds()
        ways = file.read("lines", _any_of(*LINE_TAGS.values(), COAST), stage(0.05, 0.35))
        if ways.empty:
            raise _elsewhere(file)
        areas = file.read("multipolygons", _any_of(*AREA_TAGS.values(), COAST), stage(0.35, 0.6))
        routes = file.read("multilinestrings", {"route": tuple(MODES)}, stage(0.6, 0.7))
        places = file.read("points", _any_of(*PLACE_TAGS.values()), stage(0.7, 0.75))

    drawn = {kind: cut_areas(_shapes(_in_sight(areas), tags), frame) for kind, tags in AREA_TAGS.items()}
    # `service` marks a railway's yards and sidings.
    through = _in_sight(ways[(ways["service"] == "") | (ways["railway"] == "")])
    for number, (kind, tags) in enumerate(LINE_TAGS.items()):
        stage(0.75, 0.95)(number / len(LINE_TAGS))
        drawn[kind] = joined_lines(_shapes(through, tags), frame)
    extent = shapely.box(*stated or shapely.total_bounds(ways["geometry"].to_numpy())) & shapely.box(*frame)
    roads = np.concatenate([drawn[kind] for kind in ROADS])
    drawn["water"], covers = _with_sea(drawn["water"], _coast(ways, areas), roads, extent)
    streets = Streets(path.name, OSM_CREDIT, _features(drawn, places[places["name"] != ""]), covers)
    extract = Extract(streets, network_layers(ways, routes, frame))
    progress(1)
    return extract


def _any_of(*groups: Tags) -> Tags:
    keys = {key for tags in groups for key in tags}
    return {key: tuple(value for tags in groups for value in tags.get(key, ())) for key in keys}


def _having(rows: pd.DataFrame, tags: Tags) -> pd.DataFrame:
    return rows[np.any([rows[key].isin(values) for key, values in tags.items()], axis=0)]


def _shapes(rows: pd.DataFrame, tags: Tags) -> Shapes:
    return _having(rows, tags)["geometry"].to_numpy()


def _in_sight(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["tunnel"].isin(("", "no", "building_passage")) & (rows["location"] != "underground")]


def _coast(ways: pd.DataFrame, areas: pd.DataFrame) -> Shapes:
    """An island that is also a park comes as an area."""
    islands = shapely.orient_polygons(mended(polygons_of(_shapes(areas, COAST))))
    return np.concatenate([_shapes(ways, COAST), lines_of(shapely.boundary(islands))])


def _with_sea(
    water: Shapes, coast: Shapes, roads: Shapes, extent: shapely.Polygon
) -> tuple[Shapes, Bounds | None]:
    """All the water, and the box in which it is complete."""
    sample = shapely.get_coordinates(shapely.get_point(roads[:: len(roads) // SAMPLED_STREETS + 1], 0))
    if not extent.area or not (found := sea_in(coast, extent.bounds, sample)):
        return water, None
    sea, bounds = found
    water = np.concatenate([cut_areas(sea, bounds), water])
    return water, bounds if has_all_water(water, roads, bounds) else None


def _features(drawn: dict[str, Shapes], places: pd.DataFrame) -> gpd.GeoDataFrame:
    tables = [pd.DataFrame({"kind": kind, "name": "", "geometry": shapes}) for kind, shapes in drawn.items()]
    tables += [_having(places, tags).assign(kind=kind) for kind, tags in PLACE_TAGS.items()]
    table = pd.concat(tables, ignore_index=True)[["kind", "name", "geometry"]]
    return gpd.GeoDataFrame(table.astype({"kind": "str", "name": "str"}), crs=4326)


def _elsewhere(file: OsmFile) -> MobilensError:
    if not file.seen:
        return MobilensError(
            f"{file.name} has no streets that can be read. "
            "An extract needs its ways and their nodes, in order of id."
        )
    lon, lat = shapely.get_coordinates(file.seen).T
    (place,) = city_names(*mean_position(lat, lon))
    return MobilensError(
        f"{file.name} lies near {place}, and has no street round the data in the study area."
    )
