"""Where each mobilicity is drawn: at its towers or, for sharing thin data, over cells of enough people.

Either way a table of lat, lon, group (the mobilicity), traffic and people, with the heaviest first.
"""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.ndimage import gaussian_filter

from ...data.geo import KM_PER_DEGREE, Floats, Ints, unwrap
from ...mobilicities.model import MobilicityModel
from ...zones.cells import adaptive_cells
from .. import marks
from .common import frame, heaviest

MOST_SPOTS = 4000
KEPT_TRAFFIC = 0.8
WIDEST_DEGREES = 8
"""In a wider frame, the lattice keeps to where the traffic is."""
SPOTS_ACROSS, BLUR, FAINTEST = 110, 0.25, 0.006
"""The lattice; the blur, as a share of a cell's width; and the least traffic kept, as one of the peak."""


def at_towers(model: MobilicityModel, groups: Ints) -> pd.DataFrame:
    """Each tower with the strongest there of these mobilicities. The index is the tower's row."""
    traffic = model.traffic[groups]
    rows = heaviest(traffic.max(axis=0) * model.matrix.kept_towers, MOST_SPOTS)
    group = groups[traffic[:, rows].argmax(axis=0)]
    return (
        model.towers.iloc[rows][["lat", "lon"]]
        .set_axis(rows)
        .assign(group=group, traffic=model.traffic[group, rows], people=model.tower_members[group, rows])
    )


def for_sharing(
    model: MobilicityModel, towers: pd.DataFrame, min_people: int
) -> tuple[pd.DataFrame, float] | None:
    """Where privacy would leave too little of these: a lattice of spots in their place, and its km apart.

    Each mobilicity's traffic is spread over cells that enough of its own people pass, and then blurred,
    so nothing finer than such a cell shows.
    """
    if towers["traffic"][towers["people"] >= min_people].sum() >= KEPT_TRAFFIC * towers["traffic"].sum():
        return None
    box = frame(model.travel)
    if max(np.subtract(box[2:], box[:2])) > WIDEST_DEGREES:
        box = marks.bounds_of(
            towers["lat"], towers["lon"], outliers=0.1, least_km=40, weights=towers["traffic"]
        )
    west, south, east, north = marks.padded(box, 0.3)
    squash = np.cos(np.radians(round((south + north) / 2)))
    km = max(north - south, (east - west) * squash) * KM_PER_DEGREE / SPOTS_ACROSS
    km = float(2 ** (np.ceil(2 * np.log2(km)) / 2))
    step = km / KM_PER_DEGREE
    lon, lat = np.meshgrid(_round_steps(west, east, step / squash), _round_steps(south, north, step))
    lattice, found = shapely.STRtree(shapely.points(unwrap(lon, 0), lat).ravel()), []
    for group in (each for each in np.unique(towers["group"]) if model.led[each] >= min_people):
        cells = _cells(model, group, min_people, km)
        cell, spot = lattice.query(cells.geometry.to_numpy(), "contains")
        widths = 2 ** np.rint(np.log2(cells["km2"].to_numpy() / km**2) / 2)[cell]
        density, traffic = (cells["traffic"] / cells["km2"]).to_numpy()[cell], np.zeros(lon.shape)
        for width in np.unique(widths):
            even = np.bincount(spot, density * (widths == width), lon.size).reshape(lon.shape)
            traffic += gaussian_filter(even, BLUR * width, mode="constant")
        columns = {"lat": lat.ravel(), "lon": lon.ravel(), "traffic": traffic.ravel()}
        spots = pd.DataFrame(columns).assign(group=group, people=min(cells["people"], default=0))
        found.append(spots[spots["traffic"] > FAINTEST * traffic.max()])
    if not sum(map(len, found)):
        return None
    spots = pd.concat(found).sort_values("traffic", ascending=False, kind="stable")
    return spots.drop_duplicates(["lat", "lon"]), km


def _round_steps(low: float, high: float, step: float) -> Floats:
    return np.arange(low // step, high // step + 1) * step


def _cells(model: MobilicityModel, group: int, min_people: int, smallest_km: float) -> gpd.GeoDataFrame:
    person, tower = model.matrix.shares[np.flatnonzero(model.members[:, group])].nonzero()
    passes = model.towers.iloc[tower][["lat", "lon"]].assign(person=person)
    cells, cell_of_pass = adaptive_cells(passes, min_people, smallest_km)
    towers, first = np.unique(tower, return_index=True)
    return cells.assign(
        traffic=np.bincount(cell_of_pass[first] + 1, model.traffic[group, towers], len(cells) + 1)[1:]
    )
