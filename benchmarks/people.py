"""Simulated people shaped like real ones: a few centres, and heavy-tailed time over their places."""

import numpy as np
import pandas as pd

from mobilens.core.data.geo import from_plane


def simulated_places(people: int, fewest: int = 100, most: int = 200, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), random.integers(fewest, most + 1, people))
    anchors = random.normal(0, 7, (people, 4, 2))
    anchor = random.integers(0, random.integers(1, 5, people)[person])
    east, north = (anchors[person, anchor] + 1.5 * random.standard_t(3, (len(person), 2)).clip(-30, 30)).T
    lat, lon = from_plane(east, north, (40.7, -74))
    weight = np.ceil(random.pareto(1.1, len(person)).clip(0.1, 150))
    return pd.DataFrame({"person": person, "lat": lat.round(6), "lon": lon.round(6), "weight": weight})
