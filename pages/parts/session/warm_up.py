"""Compile and load ahead of need, while the visitor is still reading a page."""

from collections.abc import Callable
from functools import cache
from threading import Thread

import numpy as np
import pandas as pd

from mobilens.core.centres import fit_cohort
from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.place_names import TOWN_THOUSANDS, gazetteer
from mobilens.core.ingest import read
from mobilens.core.mobilicities.params import FactorParams
from mobilens.core.views.overview import overview_of
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.studies import MobilicitiesStudy


def _made_up_day() -> pd.DataFrame:
    minutes = np.arange(0, 600, 2)
    lat = 1 + np.interp(
        minutes, [0, 100, 130, 200, 230, 300, 340, 600], [0, 0, 0.1, 0.1, 0.3, 0.3, 0.15, 0.15]
    )
    return pd.DataFrame({"person": "a", "time": 1_700_035_200 + 60 * minutes, "lat": lat, "lon": 1.0})


def first_map() -> None:
    day = read(_made_up_day(), timezone="UTC")
    Project(day).results.get(Recipe(overview_of, day))
    gazetteer()
    gazetteer(TOWN_THOUSANDS)


def centres() -> None:
    fit_cohort(read(_made_up_day(), timezone="UTC"))


def mobilicities() -> None:
    MobilicitiesStudy(factor_params=FactorParams(rank=1)).atlas(read(_made_up_day(), timezone="UTC"))


@cache
def start(step: Callable[[], None]) -> None:
    """Once for each step in the server's life."""
    Thread(target=step, daemon=True).start()
