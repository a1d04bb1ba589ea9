"""A street plan for the invented city. It is scenery: simulated people do not keep to its streets."""

from collections import defaultdict
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from shapely import LineString, Polygon

from . import landscape, networks
from .city import City
from .plane import Floats, lon_lat, on_plane, polar, smooth

BLOCK_KM, PARK_CHANCE, LANE_CHANCE = 0.8, 0.12, 0.85
BRIDGE_KM = 0.6
HUBS = np.array([(0, 0), *(hub for hub, _ in networks.QUARTERS.values())])
SUBURBS = ["Casco Viejo", "Los Telares", "Miralumbre", "Las Norias", "El Tejar", "Los Hornos"]
NEIGHBOURHOODS = [
    f"{first} {second}"
    for first in ("Barrio", "Loma", "Huerta", "Portal")
    for second in ("Chincol", "Peumo", "Loica", "Arrayán", "Tenca", "Litre")
]

Shapes = dict[str, list[Any]]


def simulate_streets(city: City, homes: pd.DataFrame, seed: int = 0) -> gpd.GeoDataFrame:
    """geometry, kind and a place's name. The river avoids `homes`, which have lat and lon."""
    rng = np.random.default_rng([seed, 1])  # a stream of its own, which moves nothing else in the city
    districts, river = city.districts(), landscape.river(city, on_plane(homes), rng)
    town, lake = shapely.union_all(districts), landscape.blob(landscape.LAKE, 0.55, rng)
    banks = river.buffer(0.13).intersection(town)
    greens = [landscape.blob(landscape.HILL, 0.9, rng), landscape.blob(landscape.WOOD, 1.4, rng)]
    green = shapely.union_all([*greens, lake.buffer(0.7).buffer(-0.3), banks])
    motorways = [LineString(line) for line in city.highways.values()]
    borders = shapely.union_all(shapely.boundary(districts), grid_size=1e-6).intersection(town.buffer(-1.3))
    avenues = [LineString(line) for line in city.metro.values()]
    shapes: Shapes = defaultdict(list)
    for district, seat in zip(districts, city.district_seats, strict=True):
        _lay_out(district, seat, shapes, rng)
    closed = shapely.union_all([green, *shapely.buffer([*motorways, *avenues], 0.07)])
    outer = [
        road
        for line in (*city.highways.values(), *city.metro.values())
        for road in landscape.ways_out(line, rng)
    ]
    mains = [*shapely.get_parts(shapely.line_merge(borders)), *shapes["main road"]]
    # Only a road that meets the water squarely gets a bridge.
    wet = banks | lake.buffer(0.4)
    mains = [road if (road & wet).length < BRIDGE_KM else road - wet for road in mains]
    parks = shapely.union_all(shapely.buffer([green, *shapes["park"]], 0.005, join_style="mitre"))
    layers = {
        "park": [parks.buffer(-0.01, join_style="mitre") - river - lake],
        "water": [river, lake],
        "stream": [LineString(landscape.meander(landscape.BROOK, 0.25, rng))],
        "lane": shapely.difference(shapes["lane"], closed),
        "street": [
            *shapely.difference(shapes["street"], green),
            green.boundary.difference(river.buffer(0.1)),
        ],
        "main road": [*mains, *avenues, *outer],
        "motorway": motorways,
        "rail": [LineString(smooth(landscape.RAILWAY)), *landscape.surface_metro(city)],
    }
    rows = [(kind, "", part) for kind, each in layers.items() for part in _pieces(each)]
    dry = [point for point in shapely.points(city.district_seats) if point.distance(green) > 0.2]
    dry = [point for point in dry if point.distance(shapely.MultiPoint(HUBS)) > 1.5]
    rows += [("suburb", name, shapely.Point(hub)) for name, hub in zip(SUBURBS, HUBS, strict=True)]
    # Off the seat, where the district's own name goes.
    spots = shapely.transform(dry, lambda seats: seats + polar(0.9, rng.uniform(0, 2 * np.pi, len(seats))))
    rows += [("neighbourhood", *each) for each in zip(rng.permutation(NEIGHBOURHOODS), spots, strict=False)]
    kind, name, geometry = zip(*rows, strict=True)
    # Binary fractions of a degree, of under a metre, compress to half the size of decimal ones.
    on_globe = shapely.transform(geometry, lambda points: np.round(lon_lat(points) * 2**17) / 2**17)
    return gpd.GeoDataFrame({"kind": kind, "name": [*map(str, name)]}, geometry=on_globe, crs=4326)


def _pieces(shapes: Any) -> Any:
    parts = shapely.simplify(shapely.get_parts(shapes), 0.004)
    thick = (shapely.get_dimensions(parts) == 1) | (shapely.area(parts) > 0.01)
    return parts[thick & (shapely.length(parts) > 0.08)]


def _bustle(points: Floats) -> Floats:
    """1 in the centre, less at the quarters' hubs, and 0 at the city's edge."""
    km = np.linalg.norm(points[:, None] - HUBS, axis=-1)
    inland = networks.edge_km(np.arctan2(points[:, 1], points[:, 0])) - km[:, 0]
    return np.clip(inland / 5, 0, 1) * np.maximum(np.exp(-km[:, 0] / 9), 0.8 * np.exp(-km.min(axis=1) / 4))


def _lay_out(district: Polygon, seat: Floats, shapes: Shapes, rng: np.random.Generator) -> None:
    """A grid along the district's longest border, which bends more the farther out it lies."""
    sides = np.diff(shapely.get_coordinates(district), axis=0)
    east, north = sides[np.linalg.norm(sides, axis=1).argmax()]
    axes = polar(1, np.arctan2(north, east) + np.array([0, np.pi / 2]))
    bend, phase = 0.022 * max(np.hypot(*seat) - 4, 0), rng.uniform(0, 2 * np.pi, 2)

    def placed(on_grid: Any) -> Any:
        def bent(points: Floats) -> Floats:
            return seat + (points + bend * np.sin(1.1 * points[:, ::-1] + phase)) @ axes

        return shapely.transform(shapely.segmentize(on_grid, 0.2), bent)

    x, y = BLOCK_KM * (np.arange(-10, 11) + rng.uniform(-0.2, 0.2, (2, 21)))
    boxes = shapely.box(x[:-1, None], y[:-1], x[1:, None], y[1:]).ravel()
    boxes = boxes[shapely.intersects(placed(boxes), district)]
    bustle = _bustle(shapely.get_coordinates(placed(shapely.centroid(boxes))))
    built = bustle > rng.uniform(0.02, 0.12, len(boxes))
    lanes, parks = [], []
    for box, busy in zip(boxes[built], bustle[built], strict=True):
        west, south, east, north = box.bounds
        across, up = (
            np.linspace(low, high, round((high - low) * (1.2 + busy * rng.uniform(4.5, 9))) + 2)
            for low, high in ((west, east), (south, north))
        )
        park = shapely.box(west, south, rng.choice(across[1:]), rng.choice(up[1:]))
        parks.append(park if rng.random() < PARK_CHANCE else Polygon())
        inner = [[(at, south), (at, north)] for at in across[1:-1]] + [
            [(west, at), (east, at)] for at in up[1:-1]
        ]
        lanes += [LineString(ends).difference(parks[-1]) for ends in inner if rng.random() < LANE_CHANCE]
    grid = shapely.linestrings(
        [[(at, y[0]), (at, y[-1])] for at in x] + [[(x[0], at), (x[-1], at)] for at in y]
    )
    grid = shapely.intersection(grid, shapely.union_all(boxes[built]).buffer(1e-3))
    middle = np.tile(np.arange(len(x)) == len(x) // 2, 2)
    for kind, each in {
        "lane": lanes,
        "park": parks,
        "street": grid[~middle],
        "main road": grid[middle],
    }.items():
        shapes[kind] += [*shapely.intersection(placed(np.array(each, object)), district)]
