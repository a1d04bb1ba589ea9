"""The invented city's water, large parks and through routes, as shapes on the plane."""

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import LineString, Polygon

from . import networks
from .city import City
from .plane import Floats, polar, resample, smooth

VALLEY = [(24, 9.5), (15, 8.4), (9, 6.2), (5, 4.6), (1, 2.4), (-3, 2.4), (-7, 0.4), (-13, 2), (-24, -1)]
BROOK = [(21, -9), (14, -7.6), (9.6, -9.2), (3, -11), (-3, -13.4), (-9, -13.6), (-15, -18)]
RAILWAY = [(-11, 20), (-7.4, 11), (-2.2, 3.6), (-2.2, -1), (1.8, -5.4), (3.2, -12), (2, -22)]
LAKE, HILL, WOOD = (-8.4, -4.4), (5.4, 9.4), (10.6, -3.4)
RIVER_KM, TRIES = 0.17, 200


def meander(corners: ArrayLike, km: float, rng: np.random.Generator) -> Floats:
    bends = resample(smooth(corners), 34)
    return smooth(bends + rng.normal(0, km, bends.shape))


def river(city: City, homes: Floats, rng: np.random.Generator) -> Polygon:
    """Of many courses, the one that passes fewest homes, and then fewest masts."""
    trees = [shapely.STRtree(shapely.points(each)) for each in (homes, city.sites)]
    course = min(
        (meander(VALLEY, 0.38, rng) for _ in range(TRIES)),
        key=lambda each: [len(tree.query(LineString(each), "dwithin", 2 * RIVER_KM)) for tree in trees],
    )
    along = np.linspace(0, 1, len(course))
    widths = RIVER_KM * (0.7 + 0.6 * along + 0.2 * np.sin(41 * along))
    heading = np.gradient(course, axis=0)
    bank = polar(widths / 2, np.arctan2(heading[:, 1], heading[:, 0]) + np.pi / 2)
    return Polygon(np.vstack([course + bank, (course - bank)[::-1]])).buffer(0)


def blob(middle: tuple[float, float], km: float, rng: np.random.Generator) -> Polygon:
    angles, waves = np.linspace(0, 2 * np.pi, 72, endpoint=False), np.arange(2, 7)[:, None]
    ripples = 0.6 / waves**1.4 * np.cos(waves * angles + rng.uniform(0, 2 * np.pi, waves.shape))
    return Polygon(middle + polar(km * (1 + ripples.sum(axis=0)), angles))


def ways_out(line: Floats, rng: np.random.Generator) -> list[LineString]:
    """Roads that carry on into the country from those ends of a line that are far from the centre."""
    roads = []
    for end, before in (line[[0, 4]], line[[-1, -5]]):
        if (km := np.hypot(*end)) > 9:
            ahead = end + 2.5 * (end - before) / np.hypot(*end - before)
            beyond = rng.normal(np.outer(km + np.arange(5, 12, 2), ahead / np.hypot(*ahead)), 0.4)
            roads.append(LineString(smooth([end, ahead, *beyond])))
    return roads


def surface_metro(city: City) -> list[LineString]:
    tunnels = shapely.Point(0, 0).buffer(networks.UNDERGROUND_KM)
    return [LineString(line).difference(tunnels) for line in city.metro.values()]
