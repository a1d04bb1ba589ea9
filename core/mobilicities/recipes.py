"""Each step from a log to its mobilicities, with just the settings that it depends on."""

from ..compute.recipe import Recipe
from ..data.dataset import Dataset
from .factors import Factors, factorise
from .grid import grid_for
from .matching import Name, match_names
from .matrix import Matrix, waypoints_matrix
from .model import MobilicityModel
from .params import MobilicitySettings
from .survey import Survey, survey_ranks
from .travel import Travel
from .trips import detect_trips


def trips(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Travel]:
    return Recipe(detect_trips, dataset, settings.trips, grid_for(dataset, settings.grid))


def matrix(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Matrix]:
    return Recipe(waypoints_matrix, trips(dataset, settings), settings.matrix)


def factors(dataset: Dataset, settings: MobilicitySettings) -> Recipe[Factors]:
    return Recipe(factorise, matrix(dataset, settings), settings.factors)


def survey(dataset: Dataset, settings: MobilicitySettings, low: int, high: int) -> Recipe[Survey]:
    return Recipe(survey_ranks, matrix(dataset, settings), low, high, settings.factors.seed)


def model(
    dataset: Dataset,
    settings: MobilicitySettings,
    colours: tuple[int, ...] = (),
    names: tuple[Name, ...] = (),
) -> Recipe[MobilicityModel]:
    """Leave out `colours` and `names` for work on the numbers alone, so that naming does not repeat it."""
    steps = (step(dataset, settings) for step in (trips, matrix, factors))
    return Recipe(_assemble, *steps, colours, names)


def _assemble(
    travel: Travel, matrix: Matrix, factors: Factors, colours: tuple[int, ...], names: tuple[Name, ...]
) -> MobilicityModel:
    return MobilicityModel(
        travel=travel,
        matrix=matrix,
        factors=factors,
        colours=list(colours or range(factors.params.rank)),
        names=match_names(travel.tower_ids, factors.weights, names),
    )
