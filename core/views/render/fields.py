"""A field's cells as continuous areas and routes: blurred, then outlined at a few strengths."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from ...compute.weak import once_for_each
from ...data.geo import KM_PER_DEGREE, Floats, unwrap
from .. import marks
from ..figure import Layer

BANDS = {0.1: 0.13, 0.22: 0.17, 0.38: 0.27, 0.58: 0.45}
"""The opacity from each strength. Bands lie on one another, so the strongest ground is the deepest."""
STEPS_A_CELL, BLUR_CELLS = 3, 0.52
PATCH_CELLS = 24
"""Cells this far from all others are blurred apart, so that two cities need no raster of all between."""
MOST_STEPS = 600


@once_for_each
def surfaces(field: Layer) -> tuple[Layer, Layer]:
    """The bands, and over them the cells themselves, unseen but for their tooltips."""
    rows = field.rows
    lon, lat = shapely.get_coordinates(rows.geometry.to_numpy()).T
    lon = unwrap(lon, lon[0]) if len(lon) else lon
    cell = field.metres / 1000 / KM_PER_DEGREE
    group, strength = rows["group"].to_numpy(), rows["size"].to_numpy()
    found = [
        band
        for patch in _patches(lon, lat, PATCH_CELLS * cell)
        for band in _bands(lon[patch], lat[patch], group[patch], strength[patch], cell)
    ]
    groups = [each for each, _, _ in found]
    bands = marks.areas(
        f"{field.name}-bands",
        [shape for _, _, shape in found],
        people=0,
        colour=field.scale,
        value=rows.groupby("group")["value"].first()[groups],
        group=groups,
        opacity=[opacity for _, opacity, _ in found],
    )
    return bands, replace(field, mark="points", rows=rows.assign(opacity=0.0, size=2.0))


def _patches(lon: Floats, lat: Floats, apart: float) -> list[Any]:
    """The rows of each set of squares that touch."""
    squares, square = np.unique(lon // apart + 1j * (lat // apart), return_inverse=True)
    middles = shapely.points(squares.real, squares.imag)
    joined = shapely.get_parts(shapely.union_all(shapely.buffer(middles, 0.6, cap_style="square")))
    patch = shapely.STRtree(joined).query(middles, "intersects")[1][square]
    return [np.flatnonzero(patch == each) for each in range(len(joined))]


def _bands(
    lon: Floats, lat: Floats, group: Any, strength: Floats, cell: float
) -> list[tuple[int, float, Any]]:
    from contourpy import contour_generator
    from scipy.ndimage import gaussian_filter

    squash = np.cos(np.radians(lat.mean()))
    step = max(cell / STEPS_A_CELL, np.ptp(lon) * squash / MOST_STEPS, np.ptp(lat) / MOST_STEPS)
    cell_steps = max(cell / step, 2)
    rim = int(2 * cell_steps) + 2
    steps, corner = np.array([step / squash, step]), np.array([lon.min(), lat.min()])
    at = (np.column_stack([lon, lat]) - corner) / steps + rim
    (x, y), (right, up) = at.astype(int).T, (at % 1).T
    groups, which = np.unique(group, return_inverse=True)
    heights = np.zeros((len(groups), y.max() + rim + 2, x.max() + rim + 2), np.float32)
    # Each cell is shared among the four steps round it, or a straight route would ripple.
    for across, down, share in (
        (0, 0, (1 - right) * (1 - up)),
        (1, 0, right * (1 - up)),
        (0, 1, (1 - right) * up),
        (1, 1, right * up),
    ):
        np.add.at(heights, (which, y + down, x + across), strength * share * (cell / step) ** 2)
    heights = gaussian_filter(heights, BLUR_CELLS * cell_steps, axes=(1, 2), truncate=3)
    total, strongest, second = heights.sum(axis=0), *np.zeros((2, *heights.shape[1:]), np.float32)
    for height in heights:
        second, strongest = np.maximum(second, np.minimum(strongest, height)), np.maximum(strongest, height)
    found = []
    for each, height in zip(groups.tolist(), heights, strict=True):
        # Neighbours overlap by a hair, or the ground would show where three meet.
        lead = height - 0.97 * np.where(height < strongest, strongest, second)
        (rows,), (columns,) = (np.nonzero(height.any(axis=axis)) for axis in (1, 0))
        own = np.s_[
            rows.min(initial=len(total)) : rows.max(initial=0) + 1,
            columns.min(initial=0) : columns.max(initial=0) + 1,
        ]
        for level, opacity in BANDS.items():
            if not ((inside := np.minimum(total[own] - level, lead[own])) > 0).any():
                break
            outlines = contour_generator(z=inside, fill_type="OuterOffset").filled(0, np.inf)
            for vertices, starts in zip(*outlines, strict=True):
                placed = (vertices + np.array([own[1].start, own[0].start]) - rim) * steps + corner
                shell, *holes = np.split(placed, starts[1:-1])
                found.append(
                    (
                        each,
                        opacity,
                        shapely.Polygon(shell, holes).simplify(step / 12, preserve_topology=False),
                    )
                )
    return found
