"""The settings, results and names of one mobilicities analysis. Pages and commands both work through it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from ..compute.parallel import Progress
from ..data.dataset import Dataset
from ..errors import MobilensError
from .factors import Factors, factorise
from .matching import Name, footprint, match_colours, match_names
from .matrix import Matrix, waypoints_matrix
from .model import MobilicityModel
from .params import FactorParams, GridParams, MatrixParams, TripParams, describe
from .survey import Survey, survey_ranks
from .travel import Travel
from .trips import detect_trips

HELD_FITS = 30


@dataclass(frozen=True, eq=False)
class Fit:
    factors: Factors
    colours: list[int]


@dataclass(eq=False, kw_only=True)
class MobilicitiesStudy:
    """Each method computes only what is not held. `dataset` may be None while the trips are held."""

    trip_params: TripParams = field(default_factory=TripParams)
    grid_params: GridParams = field(default_factory=GridParams)
    matrix_params: MatrixParams = field(default_factory=MatrixParams)
    factor_params: FactorParams = field(default_factory=FactorParams)
    travel: Travel | None = None
    fits: list[Fit] = field(default_factory=list, repr=False)
    last_survey: Survey | None = None
    names: list[Name] = field(default_factory=list)
    palette: list[pd.DataFrame] = field(default_factory=list, repr=False)

    @cached_property
    def _matrices(self) -> dict[MatrixParams, Matrix]:
        return {}

    @cached_property
    def _models(self) -> dict[Fit, MobilicityModel]:
        return {}

    @property
    def has_trips(self) -> bool:
        """Whether the trips held are those of the current settings."""
        held = self.travel
        return held is not None and held.params == self.trip_params and held.grid in (None, self.grid_params)

    def trips(self, dataset: Dataset | None, progress: Progress | None = None) -> Travel:
        if self.travel is None or not self.has_trips:
            if dataset is None:
                raise MobilensError("Detecting trips again needs the log, which is not loaded.")
            travel = detect_trips(dataset, self.trip_params, self.grid_params, progress)
            self._matrices.clear()
            self._models.clear()
            self.fits, self.last_survey, self.travel = [], None, travel
        return self.travel

    def matrix(self, dataset: Dataset | None, period: str | None = None) -> Matrix:
        travel = self.trips(dataset)
        params = replace(self.matrix_params, period=period or self.matrix_params.period)
        if params not in self._matrices:
            self._matrices[params] = waypoints_matrix(travel, params)
        return self._matrices[params]

    def atlas(
        self, dataset: Dataset | None, *, rank: int | None = None, period: str | None = None
    ) -> MobilicityModel:
        """The mobilicities of the current settings, or of another rank or period."""
        travel, matrix = self.trips(dataset), self.matrix(dataset, period)
        params = replace(self.factor_params, rank=rank or self.factor_params.rank)
        towers = pd.Index(travel.towers["tower"])
        wanted = (params, matrix.params)
        fit = next(
            (fit for fit in self.fits if (fit.factors.params, fit.factors.matrix_params) == wanted), None
        )
        if fit is None:
            factors = factorise(matrix, params)
            fit = Fit(factors, match_colours(towers, factors.weights, self.palette))
        self.fits = [*(each for each in self.fits if each is not fit), fit][-HELD_FITS:]
        if fit not in self._models:
            names = match_names(towers, fit.factors.weights, self.names)
            self._models[fit] = MobilicityModel(
                travel=travel, matrix=matrix, factors=fit.factors, colours=fit.colours, names=names
            )
        for dropped in self._models.keys() - self.fits:
            del self._models[dropped]
        return self._models[fit]

    @property
    def survey(self) -> Survey | None:
        """The last survey, if it was made with the current settings."""
        held = self.last_survey
        current = (self.matrix_params, self.factor_params.seed)
        return held if held and self.has_trips and (held.matrix_params, held.seed) == current else None

    def run_survey(
        self, dataset: Dataset | None, low: int, high: int, progress: Progress | None = None
    ) -> Survey:
        self.last_survey = survey_ranks(self.matrix(dataset), low, high, self.factor_params.seed, progress)
        return self.last_survey

    def set_name(self, model: MobilicityModel, mobilicity: int, name: str, note: str = "") -> None:
        """Name and annotate a mobilicity. A name stays tied to the towers that it was first given to."""
        name, note = name.strip(), note.strip()
        towers = pd.Index(model.towers["tower"])
        known = match_names(towers, model.weights, self.names).get(mobilicity)
        self._models.clear()
        if known:
            self.names.remove(known[0])
        if not name and not note:
            return
        if known:
            self.names.append(replace(known[0], name=name, note=note))
        else:
            shape, period = footprint(towers, model.weights[mobilicity]), model.matrix.params.period
            self.names.append(Name(name=name, note=note, rank=model.rank, period=period, footprint=shape))

    def absent_names(self, model: MobilicityModel) -> list[Name]:
        """Names that are kept, but that nothing in this model is close to."""
        shown = [name for name, _ in model.names.values()]
        return [name for name in self.names if name not in shown]

    def describe(self) -> str:
        return describe(self.factor_params, self.matrix_params, self.trip_params, self.grid_params)
