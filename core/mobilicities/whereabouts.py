"""Where each mobilicity lies, in words: a route from one place to another, or a district."""

import numpy as np
import pandas as pd

from ..data.geo import Floats, Ints, mean_position, to_plane
from ..data.layers import ContextLayer
from ..data.place_names import place_names, told_apart

NAMED_TOWERS = 500
END_SHARE, NOTABLE = 0.12, 0.02
ROUTE_KM, ROUTE_SHAPE = 1.5, 1.7
"""A route's deviation along its way is at least the first, and the second times that across it."""


def _route(plane: Floats, weights: Floats, place: Ints) -> list[int]:
    """The places at the two ends, or nothing if the towers form no route."""
    offsets = plane - weights @ plane
    variances, axes = np.linalg.eigh(offsets.T @ (offsets * weights[:, None]))
    order = np.argsort(offsets @ axes[:, 1], kind="stable")
    tips = (each[weights[each].cumsum() - weights[each] < END_SHARE] for each in (order, order[::-1]))
    ends = {int(np.bincount(place[tip], weights[tip]).argmax()) for tip in tips}
    narrow = variances[1] >= max(ROUTE_KM**2, ROUTE_SHAPE**2 * variances[0])
    return sorted(ends) if narrow and len(ends) == 2 else []


def _district(shares: Floats) -> list[int]:
    heaviest = np.argsort(-shares, kind="stable")[: 1 if shares.max() >= 0.5 else 2]
    return sorted(heaviest.tolist())


def whereabouts(towers: pd.DataFrame, weights: Floats, zones: ContextLayer | None) -> list[str]:
    """For weights of mobilicities × towers. No two are alike."""
    rows = np.unique(np.argsort(-weights, axis=1, kind="stable")[:, :NAMED_TOWERS])
    lat, lon, weights = (
        towers["lat"].to_numpy()[rows],
        towers["lon"].to_numpy()[rows],
        weights[:, rows] + 1e-15,
    )
    weights /= weights.sum(axis=1, keepdims=True)
    plane = np.column_stack(to_plane(lat, lon, mean_position(lat, lon, weights.sum(axis=0))))
    # Places are numbered from the middle outwards, so that any two are always said in the same order.
    outwards = np.argsort(np.hypot(*plane.T), kind="stable")
    place = np.empty(len(rows), np.int64)
    place[outwards], names = pd.factorize(np.array(place_names(lat, lon, zones), object)[outwards])
    shares = np.array([np.bincount(place, each, len(names)) for each in weights])
    routes = [_route(plane, each, place) for each in weights]
    said = [route or _district(each) for route, each in zip(routes, shares, strict=True)]
    short = [(" to " if route else " and ").join(names[own]) for route, own in zip(routes, said, strict=True)]

    def longer(each: int) -> str:
        """With the place that it has most of beside its namesakes, and whose name it does not hold yet."""
        others = [other for other, name in enumerate(short) if name == short[each] and other != each]
        new = [not any(names[own] in name or name in names[own] for own in said[each]) for name in names]
        lead = (shares[each] - shares[others].max(axis=0)) * new if others else np.zeros(1)
        if lead.max() < NOTABLE:
            return short[each]
        return f"{short[each]} {'via' if routes[each] else 'with'} {names[lead.argmax()]}"

    middles = np.array([mean_position(lat, lon, each) for each in weights])
    return told_apart([longer(each) for each in range(len(weights))], *middles.T)
