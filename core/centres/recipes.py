"""Each step from a dataset to centres, with just the settings that it depends on."""

from dataclasses import replace

from ..compute.recipe import Recipe
from ..data.area import area_of
from ..data.dataset import Dataset
from .cohort import Cohort, fit_cohort
from .params import CentreParams, Settings
from .person import Person, find_person, first_to_show
from .space import ActivitySpace, Fitter


def cohort(dataset: Dataset, settings: Settings, validate: bool = False) -> Recipe[Cohort]:
    return Recipe(fit_cohort, dataset, settings, validate=validate)


def person(dataset: Dataset, name: str, settings: Settings) -> Recipe[Person]:
    return Recipe(find_person, dataset, name, settings.stays, settings.places, settings.filters)


def fitter(dataset: Dataset, name: str, settings: Settings, region: int = 0) -> Recipe[Fitter]:
    """One serves any bounds on k."""
    params = replace(settings.centres, k_min=1, k_max=1)
    return Recipe(_fitter, person(dataset, name, settings), params, region)


def space(dataset: Dataset, name: str, settings: Settings, region: int = 0) -> Recipe[ActivitySpace]:
    bounds = settings.centres.k_min, settings.centres.k_max
    return Recipe(Fitter.space, fitter(dataset, name, settings, region), *bounds)


def _fitter(person: Person, params: CentreParams, region: int) -> Fitter:
    return Fitter(person.places, params, region)


def someone(dataset: Dataset, settings: Settings) -> Recipe[str]:
    area = Recipe(area_of, dataset, settings.filters.area)
    return Recipe(first_to_show, dataset, settings.stays, settings.places, settings.filters, area)
