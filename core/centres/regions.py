"""The regions that one person's places fall into, such as a home city and a holiday."""

import numpy as np

from ..data.geo import EARTH_KM, Ints, arc_km
from .params import CentreParams
from .weighted_places import WeightedPlaces

MOST_REGIONS = 20
"""The last takes all that is left."""


def regions_of(places: WeightedPlaces, params: CentreParams) -> Ints:
    """Each place's region, numbered from 0 by weight.

    A region is what lies within `far_km` of the heaviest place in the heaviest square, among the places
    not yet taken. A square, because a month's hotel can outweigh any one place in a home city.
    """
    vectors, weight, region = places.vectors, places.weight, np.zeros(len(places), np.int64)
    if params.keep_far_trips or arc_km(vectors, vectors[0]).max() <= params.far_km / 2:
        return region
    square = np.unique(np.floor(vectors * EARTH_KM / (params.far_km / 4)), axis=0, return_inverse=True)[1]
    left = np.arange(len(places))
    for number in range(1, MOST_REGIONS):
        seed = left[np.bincount(square[left], weight[left])[square[left]].round(9).argmax()]
        left = left[arc_km(vectors[left], vectors[seed]) > params.far_km]
        region[left] = number
        if not len(left):
            break
    shares = np.bincount(region, weight).round(9)
    shares[MOST_REGIONS - 1 :] = 0
    region = np.argsort(np.argsort(-shares, kind="stable"))[region]
    return region * (weight[region > 0].sum() < params.far_share)
