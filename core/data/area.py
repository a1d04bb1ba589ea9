"""The study area that both methods share: by default the main city, found from the data."""

from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike, NDArray

from ..compute.parallel import Progress, unwatched
from ..params import Params, setting
from .clock import HOUR
from .columns import codes, microseconds, person_offsets
from .dataset import Dataset
from .geo import Floats, Ints, arc_km, distance_km, mean_position, unit_vectors
from .place_names import city_names
from .ways import trip_ends

MAIN_CITY, EVERYTHING = "main-city", "everything"
OUTSIDE = "outside the study area"
CELLS_A_DEGREE, CELL_KM = 20, 4
"""The second is the farthest that a position lies from the middle of its cell."""
CORE_KM, LEAST_KM, MOST_KM = 25, 50, 100
CANDIDATES = 200
LEAST_SHARE = 0.25
"""Data of which no city holds this share has no main city."""


@dataclass(frozen=True, kw_only=True)
class AreaParams(Params):
    """The study area. `area_wkt`, polygons as WKT in degrees, takes the place of either choice.

    Example:
        >>> AreaParams(study_area="everything").changes()
        ['study area: everything']
    """

    study_area: str = setting(
        MAIN_CITY,
        "Study area",
        "The main city is found from the data, and what lies outside it is counted.",
        choices=(MAIN_CITY, EVERYTHING),
        published=EVERYTHING,
    )
    area_wkt: str = ""
    area_name: str = ""
    """What to call the polygons."""

    @property
    def area(self) -> "AreaParams":
        """These fields alone, of a group that has more."""
        return AreaParams(**{each.name: getattr(self, each.name) for each in fields(AreaParams)})

    def changes(self, but: tuple[str, ...] = ()) -> list[str]:
        """Not the area's name, which would place a disguised person."""
        if self.area_wkt:
            return [*super().changes((*but, "study_area")), "a study area"]
        return super().changes(but)


@dataclass(frozen=True)
class Area:
    """Polygons, a circle of lat, lon and km, or everywhere."""

    name: str = ""
    wkt: str = ""
    circle: tuple[float, float, float] | None = None

    def __bool__(self) -> bool:
        return bool(self.wkt or self.circle)

    def contains(self, lat: ArrayLike, lon: ArrayLike) -> NDArray[np.bool_]:
        if self.wkt:
            shapely.prepare(shape := shapely.from_wkt(self.wkt))
            return shapely.intersects_xy(shape, np.asarray(lon), np.asarray(lat))
        if self.circle:
            return distance_km(lat, lon, *self.circle[:2]) <= self.circle[2]
        return np.ones(np.shape(lat), bool)

    @property
    def words(self) -> str:
        return f"the {self.circle[2]:.0f} km round {self.name}" if self.circle else self.name


EVERYWHERE = Area()


def area_of(dataset: Dataset, params: AreaParams, progress: Progress = unwatched) -> Area:
    """A main city that holds all the data is everywhere."""
    if params.area_wkt:
        return Area(params.area_name or "the study area", params.area_wkt)
    if params.study_area == EVERYTHING or _is_one_city(dataset.towers):
        return EVERYWHERE
    cells = pd.concat(dataset.map(_people_by_cell, progress)).groupby(level=0).sum().round(6)
    north, east = np.divmod(cells.index.to_numpy(), 361 * CELLS_A_DEGREE)
    return _main_city(north / CELLS_A_DEGREE - 90, east / CELLS_A_DEGREE - 180, cells.to_numpy())


def _is_one_city(towers: pd.DataFrame | None) -> bool:
    """Whether the towers lie so close that the log need not be read."""
    if towers is None:
        return False
    km = distance_km(towers["lat"], towers["lon"], *mean_position(towers["lat"], towers["lon"]))
    return bool(2 * km.max() <= LEAST_KM)


def _positions(part: Dataset) -> tuple[Floats, Floats, Any]:
    """Latitudes, longitudes, and which of them each row has. A trip has two."""
    if part.kind == "trips":
        return *trip_ends(part.rows), slice(None)
    table, rows = (
        (part.rows, slice(None)) if part.towers is None else (part.towers, codes(part.rows["tower"]))
    )
    return table["lat"].to_numpy(), table["lon"].to_numpy(), rows


def _weights(part: Dataset, offsets: Ints) -> Floats:
    """Time where there is any, so that a fast logger on a train outweighs no home."""
    rows = part.rows
    if part.kind == "places":
        return rows["weight"].to_numpy()
    if part.kind == "trips":
        return np.ones(2 * len(rows))
    if part.kind == "stays":
        return (microseconds(rows["end"]) - microseconds(rows["start"])) / HOUR
    waits = np.diff(microseconds(rows["time"]), append=0)
    waits[offsets[1:] - 1] = 0
    return waits.clip(1, HOUR) / HOUR


def _people_by_cell(part: Dataset, _: Progress) -> pd.Series:
    """Each person counts once, however much they log."""
    (lat, lon, rows), offsets = _positions(part), person_offsets(part.rows)
    keys = np.rint((lat + 90) * CELLS_A_DEGREE) * (361 * CELLS_A_DEGREE) + np.rint(
        (lon + 180) * CELLS_A_DEGREE
    )
    cell, cells = pd.factorize(keys.astype(np.int64))
    weights = _weights(part, offsets)
    offsets = offsets * (len(weights) // part.row_count)
    shares = weights / np.add.reduceat(weights, offsets[:-1]).repeat(np.diff(offsets))
    return pd.Series(np.bincount(cell[rows], shares, len(cells)), cells)


def _main_city(lat: Floats, lon: Floats, people: Floats) -> Area:
    """A circle about the densest cell, three times as wide as holds nine tenths of the people near it."""
    vectors, candidates = unit_vectors(lat, lon), np.argsort(-people, kind="stable")[:CANDIDATES]
    # Nearer cells count for more, so that the middle of the city wins and not a spot that just reaches it.
    middle = max(candidates, key=lambda cell: people @ (1 - arc_km(vectors, vectors[cell]) / CORE_KM).clip(0))
    km = arc_km(vectors, vectors[middle])
    near = km <= MOST_KM
    spread = np.quantile(km[near], 0.9, weights=people[near], method="inverted_cdf")
    radius = float(np.clip(np.ceil(3 * spread / 5) * 5, LEAST_KM, MOST_KM))
    if km[people > 0].max() + CELL_KM <= radius or people[km <= radius].sum() < LEAST_SHARE * people.sum():
        return EVERYWHERE
    return Area(city_names(lat[middle], lon[middle])[0], "", (float(lat[middle]), float(lon[middle]), radius))


def rows_outside(dataset: Dataset, area: Area, progress: Progress = unwatched) -> int:
    """A trip is outside if both its ends are."""
    return sum(dataset.map(partial(_outside, area), progress)) if area else 0


def _outside(area: Area, part: Dataset, _: Progress) -> int:
    lat, lon, rows = _positions(part)
    chunks = zip(*(np.array_split(each, len(lat) // 500_000 + 1) for each in (lat, lon)), strict=True)
    inside = np.concatenate([area.contains(*chunk) for chunk in chunks])[rows]
    return part.row_count - int(inside.reshape(part.row_count, -1).any(axis=1).sum())
