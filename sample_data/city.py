"""An invented city at Santiago's coordinates: its towers, its context layers and its travel patterns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import networks
from .plane import Floats, Ints, length_km, lon_lat, polar, position_columns, resample, smooth

if TYPE_CHECKING:
    import geopandas as gpd

CELL_KM, REACH_KM = 0.06, 21.0
INDOOR_REACH_KM = 0.1
DISTRICTS = 30
FIRST_WORDS = ["Alto", "Villa", "Llano", "Valle", "Campo", "Puente"]
SECOND_WORDS = ["Quillay", "Zorzal", "Boldo", "Queltehue", "Maitén"]


@dataclass(frozen=True, eq=False, kw_only=True)
class City:
    """`towers` has tower, lat, lon, name and indoor; `sites` are the same towers on the plane."""

    towers: pd.DataFrame
    sites: Floats
    metro: dict[str, Floats]
    highways: dict[str, Floats]
    district_seats: Floats
    patterns: list[networks.Pattern]

    def tower_at(self, points: Floats, underground: Any) -> Ints:
        """The row of the tower that serves each point."""
        cells = np.clip((points + REACH_KM) / CELL_KM, 0, self._coverage.shape[1] - 1).astype(np.intp)
        return self._coverage[underground.astype(np.intp), cells[:, 0], cells[:, 1]]

    @cached_property
    def _coverage(self) -> Ints:
        """The serving tower of each small square, above and below ground."""
        axis = np.arange(-REACH_KM, REACH_KM, CELL_KM) + CELL_KM / 2
        squares = np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1)
        indoor, station = self.towers["indoor"].to_numpy(), self.towers["name"].str.startswith("Metro")
        above = _nearest(self.sites, ~indoor, squares)
        for building in np.flatnonzero(indoor & ~station):
            inside = np.abs(axis[:, None] - self.sites[building]) < INDOOR_REACH_KM
            above[np.ix_(*inside.T)] = building
        return np.stack([above, _nearest(self.sites, station, squares) if station.any() else above])

    def districts(self) -> Any:
        """The polygon round each seat, on the plane."""
        import shapely

        angles = np.linspace(0, 2 * np.pi, 240, endpoint=False)
        outline = shapely.Polygon(polar(networks.edge_km(angles) + 0.4, angles))
        cells = shapely.voronoi_polygons(
            shapely.MultiPoint(self.district_seats), extend_to=outline, ordered=True
        )
        return shapely.intersection(shapely.get_parts(cells), outline)

    def layers(self) -> dict[str, "gpd.GeoDataFrame"]:
        """Districts with incomes, highways, metro lines and stations, in longitude and latitude."""
        import geopandas as gpd
        import shapely

        def layer(shapes: Any, **columns: Any) -> gpd.GeoDataFrame:
            geometry = shapely.transform(np.array(shapes, dtype=object), lon_lat)
            return gpd.GeoDataFrame({**columns, "source": "simulated"}, geometry=geometry, crs=4326)

        wealth = np.exp(-(np.linalg.norm(self.district_seats - (10, 7), axis=1) ** 2) / 110)
        income = (
            520 + 2100 * wealth + 14 * self.district_seats[:, 0] + 60 * np.sin(np.arange(DISTRICTS) * 2.4)
        )
        stops = self.towers["name"].str.startswith("Metro").to_numpy()
        return {
            "Districts": layer(
                self.districts(),
                name=[f"{first} {second}" for second in SECOND_WORDS for first in FIRST_WORDS],
                income=income.round(-1).astype(int),
            ),
            "Highways": layer([*map(shapely.LineString, self.highways.values())], name=[*self.highways]),
            "Metro lines": layer([*map(shapely.LineString, self.metro.values())], name=[*self.metro]),
            "Metro stations": layer(shapely.points(self.sites[stops]), name=[*self.towers["name"][stops]]),
        }


def _nearest(sites: Floats, among: Any, points: Floats) -> Ints:
    from scipy.spatial import KDTree

    rows = np.flatnonzero(among)
    return rows[KDTree(sites[rows]).query(points)[1]]


def _spread(count: int, rng: np.random.Generator, crowding: float, fixed: Floats) -> Floats:
    """Points that keep apart, as masts do, and thin out from the centre (Lloyd's method)."""
    angles = rng.uniform(0, 2 * np.pi, 25 * count + 2000)
    demand = polar(networks.edge_km(angles) * rng.random(len(angles)) ** crowding, angles)
    points = np.vstack([demand[:count], fixed])
    for _ in range(4):
        owner = _nearest(points, np.ones(len(points)), demand)
        served = np.bincount(owner, minlength=len(points)) + 1.0
        sums = np.column_stack([np.bincount(owner, axis, len(points)) for axis in demand.T]) + points
        points[:count] = (sums / served[:, None])[:count]
    return points


def simulate_city(seed: int = 0, *, towers: int = 1000, corridors: int | None = None) -> City:
    """A city with about `towers` outdoor towers.

    By default it has districts, highways and a metro. With `corridors`, it has that many separate
    roads instead, and each person keeps to one.
    """
    rng = np.random.default_rng(seed)
    if corridors:
        metro, highways = {}, networks.corridor_roads(corridors, rng)
        patterns = networks.corridor_patterns(highways, rng)
    else:
        metro = {name: networks.stations(corners) for name, corners in networks.METRO.items()}
        highways = {name: smooth(corners) for name, corners in networks.HIGHWAYS.items()}
        patterns = networks.metropolis_patterns(rng)
    stops = np.unique(np.vstack([np.empty((0, 2)), *metro.values()]).round(6), axis=0)
    spacing_km = 0.9 * np.sqrt(1000 / towers)
    roadside = np.vstack([resample(road, round(length_km(road) / spacing_km)) for road in highways.values()])
    outdoor = _spread(max(towers - len(roadside), 1), rng, 0.8, rng.normal(roadside, 0.07))
    buildings = rng.normal(outdoor[rng.choice(len(outdoor), towers // 25)], 0.3)
    names = [
        *(f"Mast {number + 1}" for number in range(len(outdoor))),
        *(f"{('Mall', 'Hospital')[number % 2]} {number // 2 + 1}" for number in range(len(buildings))),
        *(f"Metro station {number + 1}" for number in range(len(stops))),
    ]
    sites = np.vstack([outdoor, buildings, stops])
    table = pd.DataFrame(
        {
            "tower": [f"T{number:05d}" for number in range(len(sites))],
            **position_columns(sites),
            "name": names,
            "indoor": np.arange(len(sites)) >= len(outdoor),
        }
    )
    seats = _spread(DISTRICTS, rng, 0.62, np.empty((0, 2)))
    return City(
        towers=table, sites=sites, metro=metro, highways=highways, district_seats=seats, patterns=patterns
    )
