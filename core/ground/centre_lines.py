"""Tidy lines along bands of busy cells, in units of cells."""

import numpy as np
import shapely
from numpy.typing import NDArray

from ..data.geo import Floats, Ints
from .ridges import AROUND, crests, find, neighbours
from .steps import ROW

Lines = NDArray[np.object_]

GAP, SPUR, SCRAP, LOOP = 7, 7, 12, 24
"""In cells: the widest gap that is bridged; the shortest dead end and lone line;
and the least area of a block, beyond a margin one cell wide."""


def centre_lines(cells: Ints, people: Ints) -> tuple[Lines, Ints]:
    """Lines through the sorted `cells`, and the mean of the people in the cells of each."""
    around = neighbours(cells)
    on = crests(cells, people, around)
    # A busier neighbour draws a vertex towards it, which places a street more finely than the grid.
    pull = np.append(people, 0.0)[around[:, on]] ** 2
    shift = pull.T @ AROUND / (pull.sum(axis=0) + people[on] ** 2)[:, None]
    cells, people = cells[on], people[on]
    links = _links(cells)
    lines = shapely.linestrings(_xy(cells)[np.vstack([links, _bridges(cells, links)])])
    lines = _merged(lines)
    for _ in range(3):  # each round bares more
        lines = _merged(_without_small_loops(lines, _mean(people, *_vertices(lines, cells))))
        lines = _merged(_without_spurs(lines))
    at, line = _vertices(lines, cells)
    points = _smoothed(_xy(cells[at]) + 0.5 + shift[at], line)
    lines = shapely.linestrings(points, indices=line) if len(at) else lines
    return shapely.simplify(lines, 0.2, preserve_topology=False), _mean(people, at, line)


def _xy(cells: Ints) -> Ints:
    return np.column_stack([cells % ROW, cells // ROW])


def _links(cells: Ints) -> Ints:
    """Pairs of neighbours, but not across a corner that can be walked round."""
    around = neighbours(cells)
    linked = around[:4] >= 0
    linked[1::2] &= (around[0:4:2] < 0) & (around[2:6:2] < 0)
    return np.column_stack([np.nonzero(linked)[1], around[:4][linked]])


def _bridges(cells: Ints, links: Ints) -> Ints:
    """From each loose end to the nearest cell ahead of it: a street near the threshold comes and goes."""
    both, xy = np.vstack([links, links[:, ::-1]]), _xy(cells)
    degree = np.bincount(both[:, 0], minlength=len(cells))
    ends = np.flatnonzero(degree <= 1)
    behind = np.arange(len(cells))
    behind[both[:, 0]] = both[:, 1]
    leaps: Ints = np.argwhere(np.ones((2 * GAP + 1,) * 2)) - GAP
    leaps = leaps[np.argsort(np.hypot(*leaps.T), kind="stable")][9:]
    heading = xy[ends] - xy[behind[ends]]
    ahead = leaps @ heading.T >= 0.7 * np.outer(np.hypot(*leaps.T), np.hypot(*heading.T))
    reached = np.where(ahead, find(cells, cells[ends] + leaps[:, :1] + ROW * leaps[:, 1:]), -1)
    nearest = reached[(reached >= 0).argmax(axis=0), np.arange(len(ends))]
    return np.unique(np.sort(np.column_stack([ends, nearest])[nearest >= 0]), axis=0)


def _merged(lines: Lines) -> Lines:
    """From junction to junction."""
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines))) if len(lines) else lines


def _vertices(lines: Lines, cells: Ints) -> tuple[Ints, Ints]:
    """The cell and the line of each."""
    xy, line = shapely.get_coordinates(lines, return_index=True)
    return np.searchsorted(cells, xy.astype(np.int64) @ [1, ROW]), line


def _mean(people: Ints, at: Ints, line: Ints) -> Ints:
    return np.bincount(line, people[at]).astype(np.int64) // np.bincount(line)


def _without_spurs(lines: Lines) -> Lines:
    ends = np.concatenate([shapely.get_coordinates(shapely.get_point(lines, end)) for end in (0, -1)])
    _, node, degree = np.unique(ends @ [1, ROW], return_inverse=True, return_counts=True)
    loose = (degree[node] == 1).reshape(2, -1).sum(axis=0)
    return lines[shapely.length(lines) >= np.array([0, SPUR, SCRAP])[loose]]


def _without_small_loops(lines: Lines, people: Ints) -> Lines:
    """A loop too small or thin for a block is noise in a yard or a wide road. Its quietest side goes."""
    faces = shapely.get_parts(shapely.polygonize(lines))
    small = faces[shapely.area(faces) < LOOP + shapely.length(faces)]
    xy, line = shapely.get_coordinates(lines, return_index=True)
    first = np.flatnonzero(np.diff(line, prepend=-1))
    # A point on a line, off the junction, tells which loops it bounds far sooner than all of it.
    face, side = shapely.STRtree(shapely.points((xy[first] + xy[first + 1]) / 2)).query(small, "intersects")
    order = np.lexsort((side, people[side], face))
    return np.delete(lines, side[order][np.diff(face[order], prepend=-1) > 0])


def _smoothed(points: Floats, line: Ints) -> Floats:
    """Without the grid's stairs. Ends stay, so that lines still meet."""
    inner = (line[2:] == line[:-2])[:, None]
    for _ in range(4):
        points[1:-1] += inner * (points[2:] + points[:-2] - 2 * points[1:-1]) / 4
    return points
