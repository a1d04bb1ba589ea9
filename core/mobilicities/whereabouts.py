"""Where each mobilicity lies, in words: a route from one place to another, or a district."""

from collections import Counter

import numpy as np
import pandas as pd

from ..data.geo import Floats, mean_position, to_plane
from ..data.layers import ContextLayer
from ..data.place_names import place_names, told_apart

NAMED_TOWERS = 500
END_SHARE = 0.12
ROUTE_KM, ROUTE_SHAPE = 1.5, 1.7
"""A route's deviation along its way is at least the first, and the second times that across it."""


def _by_weight(names: np.ndarray, weights: Floats) -> list[str]:
    distinct, which = np.unique(names, return_inverse=True)
    return distinct[np.argsort(-np.bincount(which, weights), kind="stable")].tolist()


def _descriptions(plane: Floats, weights: Floats, names: np.ndarray) -> tuple[str, str]:
    """A short one, and a longer one for when that is taken. A route starts at its end nearer the origin."""
    places, offsets = _by_weight(names, weights), plane - weights @ plane
    variances, axes = np.linalg.eigh(offsets.T @ (offsets * weights[:, None]))
    order = np.argsort(offsets @ axes[:, 1], kind="stable")
    ends = [each[weights[each].cumsum() - weights[each] < END_SHARE] for each in (order, order[::-1])]
    ends.sort(key=lambda end: np.linalg.norm(plane[end].mean(axis=0)))
    start, finish = (_by_weight(names[end], weights[end])[0] for end in ends)
    if start != finish and variances[1] >= max(ROUTE_KM**2, ROUTE_SHAPE**2 * variances[0]):
        route, others = f"{start} to {finish}", [each for each in places if each not in (start, finish)]
        return route, f"{route} via {others[0]}" if others else route
    two = " and ".join(places[:2])
    if weights[names == places[0]].sum() >= 0.5:
        return places[0], two
    return two, f"{places[0]}, {' and '.join(places[1:3])}" if len(places) > 2 else two


def whereabouts(towers: pd.DataFrame, weights: Floats, zones: ContextLayer | None) -> list[str]:
    """For weights of mobilicities × towers. No two are alike."""
    heaviest = np.argsort(-weights, axis=1, kind="stable")[:, :NAMED_TOWERS]
    rows, at = np.unique(heaviest, return_inverse=True)
    lat, lon = towers["lat"].to_numpy()[rows], towers["lon"].to_numpy()[rows]
    plane = np.column_stack(to_plane(lat, lon, mean_position(lat, lon, weights[:, rows].sum(axis=0) + 1e-12)))
    names, found, middles = np.array(place_names(lat, lon, zones)), [], []
    for own, weight in zip(at, np.take_along_axis(weights, heaviest, axis=1), strict=True):
        held = weight > 0
        own, weight = (own[held], weight[held] / weight.sum()) if held.any() else (own[:1], np.ones(1))
        found.append(_descriptions(plane[own], weight, names[own]) if held.any() else ("Empty", "Empty"))
        middles.append(mean_position(lat[own], lon[own], weight))
    uses = Counter(short for short, _ in found)
    return told_apart([long if uses[short] > 1 else short for short, long in found], *np.array(middles).T)
