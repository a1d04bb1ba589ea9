"""Each step from a log to its mobilicities, with just the settings that it depends on."""

from ..compute.recipe import Recipe
from ..data.area import Area, area_of
from ..data.dataset import Dataset
from ..data.layers import ContextLayer
from .factors import Factors, factorise
from .grid import grid_for
from .matching import Name, match_names
from .matrix import Matrix, waypoints_matrix
from .model import MobilicityModel
from .params import MobilicitySettings
from .survey import Survey, stability_of, survey_ranks
from .travel import Travel
from .trips import detect_trips, discarding_for


def trips(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Travel]:
    """Everywhere and in every period, so that neither choice repeats the slowest step."""
    grid, discarding = grid_for(dataset, settings.grid), discarding_for(dataset, settings.matrix)
    return Recipe(detect_trips, dataset, settings.trips, grid, discarding)


def area(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Area]:
    return Recipe(area_of, dataset, settings.area)


def trips_in_area(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Travel]:
    return Recipe(Travel.within, trips(dataset, settings), area(dataset, settings))


def chosen_trips(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Travel]:
    return Recipe(Travel.during, trips_in_area(dataset, settings), settings.matrix.period)


def matrix(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Matrix]:
    return Recipe(waypoints_matrix, trips(dataset, settings), settings.matrix, area(dataset, settings))


def factors(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Factors]:
    return Recipe(factorise, matrix(dataset, settings), settings.factors)


def survey(dataset: Dataset, settings: MobilicitySettings, low: int, high: int) -> Recipe[Survey]:
    return Recipe(survey_ranks, matrix(dataset, settings), low, high, settings.factors.seed)


def stability(dataset: Dataset, settings: MobilicitySettings) -> Recipe[float]:
    return Recipe(stability_of, matrix(dataset, settings), settings.factors.rank, settings.factors.seed)


def model(
    dataset: Dataset,
    settings: MobilicitySettings,
    colours: tuple[int, ...] = (),
    names: tuple[Name, ...] = (),
    zones: ContextLayer | None = None,
) -> Recipe[MobilicityModel]:
    """Leave out the last three for work on the numbers alone, so that naming does not repeat it."""
    steps = (step(dataset, settings) for step in (trips_in_area, matrix, factors))
    return Recipe(_assemble, settings, *steps, colours, names, zones)


def _assemble(
    settings: MobilicitySettings,
    travel: Travel,
    matrix: Matrix,
    factors: Factors,
    colours: tuple[int, ...],
    names: tuple[Name, ...],
    zones: ContextLayer | None,
) -> MobilicityModel:
    return MobilicityModel(
        settings=settings,
        travel=travel,
        matrix=matrix,
        factors=factors,
        colours=list(colours or range(factors.params.rank)),
        names=match_names(matrix, factors.weights, names),
        zones=zones,
    )
