"""Streets drawn by the data itself, from the small cells that enough different people pass."""

from collections.abc import Callable
from functools import partial

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..compute.parallel import Progress, batches, unwatched
from ..data.area import Area
from ..data.columns import person_offsets
from ..data.dataset import Dataset
from ..data.geo import Ints, distance_km
from .centre_lines import centre_lines
from .steps import ROW, Steps, cell_at, lat_lon_at, steps_along_lines, steps_between_fixes

MOST_CELLS, MOST_VERTICES = 300_000, 150_000
BLOCK, MOST_BLOCKS, FEW_ROWS = 64, 4096, 500_000
"""Data of more than a few rows is traced only in its busiest blocks, of 64 cells a side."""
BLOCK_REACH_KM, BLOCK_REACH_DEGREES = 4, 0.06
"""How far from a block's middle the steps that start in it can end."""
BATCH_ROWS = 50_000
_PERSON_BITS = 23

Tally = tuple[Ints, Ints]
"""Cells or blocks in order, and the different people in each."""


def traced_streets(
    dataset: Dataset, area: Area, min_people: int, progress: Progress = unwatched
) -> gpd.GeoDataFrame:
    """Lines along the cells in `area` that at least `min_people` different people pass while moving.

    The other cells are forgotten before any line is drawn, so no vertex depends on them. Only fixes, and
    trips with lines of their own, draw any. The busiest `MOST_CELLS` cells are traced, and the busiest
    lines kept, up to `MOST_VERTICES`.

    Returns:
        geometry, and people: the mean over a line's cells, rounded down. Busiest first.
    """
    cells, people = _summed([])
    if dataset.kind in ("fixes", "trips") and len(dataset.people) >= min_people:
        cells, people = _people_by_cell(dataset, area, progress)
        cells, people = cells[people >= min_people], people[people >= min_people]
    inside = np.flatnonzero(area.contains(*lat_lon_at(cells % ROW + 0.5, cells // ROW + 0.5)))
    busiest = np.sort(inside[np.argsort(-people[inside], kind="stable")[:MOST_CELLS]])
    lines, people = centre_lines(cells[busiest], people[busiest])
    order = np.argsort(-people, kind="stable")
    order = order[shapely.get_num_coordinates(lines[order]).cumsum() <= MOST_VERTICES]
    on_globe = shapely.transform(lines[order], lambda xy: np.column_stack(lat_lon_at(*xy.T)[::-1]))
    return gpd.GeoDataFrame({"people": people[order]}, geometry=on_globe, crs=4326)


def _people_by_cell(dataset: Dataset, area: Area, progress: Progress) -> Tally:
    """Data that could span a continent is read twice, since all its cells might not fit in memory."""
    wanted, spent = partial(_near, area), 0.0
    if not area.circle and dataset.row_count > FEW_ROWS:
        spent = 0.4
        blocks, people = _summed(dataset.map(partial(_tally, _blocks), lambda done: progress(spent * done)))
        blocks = blocks[np.argsort(-people, kind="stable")]
        wanted = partial(np.isin, test_elements=blocks[wanted(blocks)][:MOST_BLOCKS])
    work = partial(_tally, partial(_cells, wanted))
    return _summed(dataset.map(work, lambda done: progress(spent + (1 - spent) * done)))


def _blocks(steps: Steps) -> tuple[Ints, Ints]:
    return steps.person, cell_at(steps.x / BLOCK, steps.y / BLOCK)


def _cells(wanted: Callable[[Ints], NDArray[np.bool_]], steps: Steps) -> tuple[Ints, Ints]:
    block, blocks = pd.factorize(_blocks(steps)[1])
    return steps.where(wanted(blocks)[block]).cells()


def _near(area: Area, blocks: Ints) -> NDArray[np.bool_]:
    lat, lon = lat_lon_at((blocks % ROW + 0.5) * BLOCK, (blocks // ROW + 0.5) * BLOCK)
    if area.wkt:
        shapely.prepare(shape := shapely.from_wkt(area.wkt))
        return shapely.dwithin(shape, shapely.points(lon, lat), BLOCK_REACH_DEGREES)
    if area.circle:
        return distance_km(lat, lon, *area.circle[:2]) <= area.circle[2] + BLOCK_REACH_KM
    return np.ones(len(blocks), bool)


def _tally(visits: Callable[[Steps], tuple[Ints, Ints]], part: Dataset, progress: Progress) -> Tally:
    """`visits` gives a person and a cell or block, as often as it likes."""
    rows, tallies = part.rows, []
    if part.kind == "trips" and "line" not in rows:
        return _summed([])
    steps_of = steps_between_fixes if part.kind == "fixes" else steps_along_lines
    for run in batches(person_offsets(rows), BATCH_ROWS):
        person, cell = visits(steps_of(rows.iloc[run[0] : run[-1]]))
        pairs = np.sort(cell << _PERSON_BITS | person - person[:1])
        cell = pairs[np.diff(pairs, prepend=-1) > 0] >> _PERSON_BITS
        first = np.flatnonzero(np.diff(cell, prepend=-1))
        tallies.append((cell[first], np.diff(first, append=len(cell))))
        progress(run[-1] / len(rows))
    return _summed(tallies)


def _summed(tallies: list[Tally]) -> Tally:
    """Tallies of different people add up."""
    cells, people = map(np.concatenate, zip((np.empty(0, np.int64),) * 2, *tallies, strict=True))
    order = np.argsort(cells, kind="stable")
    first = np.flatnonzero(np.diff(cells[order], prepend=-1))
    return cells[order[first]], np.add.reduceat(people[order], first)
