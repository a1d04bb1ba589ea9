"""How far to trust k*: whether it survives another trimming, or another sample of the same life."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..compute.parallel import Progress, map_threads, unwatched
from ..data.geo import Ints
from .params import CentreParams
from .person import Person
from .space import ActivitySpace, space_of
from .weighted_places import WeightedPlaces

TRIMS = np.arange(80, 101) / 100
RESAMPLES = 40
CLOSE_CALL = 0.02
TOO_LITTLE = "too little data"


def k_across_trims(
    places: WeightedPlaces, params: CentreParams, progress: Progress = unwatched
) -> pd.DataFrame:
    """trim, k: the paper's Figure S3 for one person."""
    ks = map_threads(lambda trim: space_of(places, replace(params, trim=trim)).k, TRIMS.tolist(), progress)
    return pd.DataFrame({"trim": TRIMS, "k": ks})


def k_across_resamples(person: Person, params: CentreParams, progress: Progress = unwatched) -> Ints:
    """k* for each bootstrap resample of the person's records."""
    count = len(person.weight)
    resamples = np.random.default_rng(params.seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.array(
        map_threads(
            lambda times: space_of(person.reweighed(person.weight * times), params).k,
            list(resamples),
            progress,
        )
    )


def confidence(person: Person, space: ActivitySpace) -> str:
    """A quick reading, with no refit, from the records that were fitted."""
    if person.shortfall:
        return TOO_LITTLE
    return "close call" if space.gaps.closeness < CLOSE_CALL else "clear"
