"""The balanced weighting: what counts as a waypoint, how towers are pooled, and how rows are scaled."""

from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..data.columns import codes
from ..data.geo import EARTH_KM, Floats, mean_position, to_plane, unit_vectors
from .travel import Travel

Rows = TypeVar("Rows", csr_array, Floats)

END_HOPS = 1.5
POOLS_KM = (0.0, 1.0, 2.0, 3.0)
COMPANY, COMPANY_SHARE = 20, 0.25
"""Enough people at a typical waypoint's tower; or this share of everyone, if that is fewer."""


def passes(travel: Travel) -> NDArray[np.bool_]:
    """The waypoints that enter a cell. At a fix a second, a slow walk would outweigh a commute."""
    entering, sizes = np.diff(codes(travel.waypoints["tower"]), prepend=-1) != 0, travel.trips["waypoints"]
    entering[(sizes.cumsum() - sizes)[sizes > 0]] = True
    return entering


def waypoint_weights(travel: Travel) -> NDArray[np.float32]:
    """Near a trip's ends most events on the way look like rest, so the others count twice."""
    sites = (EARTH_KM * unit_vectors(travel.towers["lat"], travel.towers["lon"])).astype(np.float32).T
    tower, sizes = codes(travel.waypoints["tower"]), travel.trips["waypoints"].to_numpy()
    near = np.zeros(len(tower), bool)
    for end in (codes(travel.trips[column]).repeat(sizes) for column in ("origin", "destination")):
        near |= sum((axis[tower] - axis[end]) ** 2 for axis in sites) < (END_HOPS * travel.params.hop_km) ** 2
    return near.astype(np.float32) + 1


def _pooling(east: Floats, north: Floats, km: float) -> csr_array:
    """Towers × nodes of a square grid. Each is shared among four, so that no edge parts neighbours."""
    (column, right), (row, up) = np.divmod(east / km, 1), np.divmod(north / km, 1)
    nodes = (column + 1j * row)[:, None] + [0, 1, 1j, 1 + 1j]
    parts = np.column_stack([(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up])
    starts = np.arange(0, nodes.size + 1, 4, dtype=np.int32)
    return csr_array(
        (parts.astype(np.float32).ravel(), pd.factorize(nodes.ravel())[0].astype(np.int32), starts)
    )


def _company(shares: csr_array) -> float:
    people = np.bincount(shares.indices)
    return float(people @ np.bincount(shares.indices, shares.data) / shares.shape[0])


def pool_towers(travel: Travel, shares: csr_array) -> tuple[float, csr_array | None]:
    """The finest grid on which people meet, and its matrix. A road on a cell's edge makes GPS need one."""
    if not shares.nnz:
        return 0.0, None
    lat, lon, least = travel.towers["lat"], travel.towers["lon"], travel.grid.cell_km if travel.grid else 0.0
    plane = to_plane(lat, lon, mean_position(lat, lon, np.bincount(shares.indices, shares.data, len(lat))))
    for km in (least, *(km for km in POOLS_KM if km > least)):
        pool = _pooling(*plane, km) if km else None
        if _company(pooled(shares, pool)) >= min(COMPANY, COMPANY_SHARE * shares.shape[0]):
            break
    return km, pool


def pooled(rows: Rows, pool: csr_array | None) -> Rows:
    return rows if pool is None else rows @ pool


def balanced_rows(shares: csr_array, counts: NDArray[np.int64]) -> csr_array:
    """Square roots give every row unit length, where a share over n towers would pull with 1/n.

    Those seen less than the typical person then count for less, as less is known of them.
    """
    trust = (counts / (counts + np.median(counts))).astype(np.float32) if len(counts) else counts
    data = np.sqrt(shares.data * trust.repeat(np.diff(shares.indptr)), dtype=np.float32)
    rows = csr_array((data, shares.indices, shares.indptr), shares.shape)
    rows.sum_duplicates()  # or the fits, on their threads, would all sort these rows in place at once
    return rows
