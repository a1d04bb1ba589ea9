"""Each method's settings and results, for Python. A study is a handle on a project, and holds nothing."""

from typing import Generic, TypeVar, cast

from ..centres import CentreParams, Cohort, Settings
from ..compute.parallel import Progress, unwatched
from ..data.area import AreaParams
from ..data.dataset import Dataset
from ..errors import MobilensError
from ..mobilicities import recipes
from ..mobilicities.model import MobilicityModel
from ..mobilicities.params import FactorParams, GridParams, MatrixParams, MobilicitySettings, TripParams
from ..mobilicities.survey import Survey
from ..mobilicities.travel import Travel
from ..params import Params
from ..stays import Filters, PlaceParams, StayParams
from .project import Project

P = TypeVar("P", bound=Params)


class _Study:
    __slots__ = ("_project",)  # so that a mistyped setting is an error

    def __init__(self, project: Project | None, **groups: Params | None) -> None:
        self._project = project or Project()
        for name, group in groups.items():
            if group is not None:
                setattr(self, name, group)


class _Group(Generic[P]):
    """An attribute that reads and writes one group of settings in the project's document."""

    def __init__(self, kind: type[P]) -> None:
        self._kind = kind

    def __get__(self, study: _Study, owner: type) -> P:
        return cast(P, study._project.document.params(self._kind) if study else self)

    def __set__(self, study: _Study, group: P) -> None:
        if not isinstance(group, self._kind):
            raise MobilensError(f"Expected {self._kind.__name__}, not {type(group).__name__}.")
        study._project.edit(lambda document: document.set(self._kind, **vars(group)))


class CentresStudy(_Study):
    """The settings for centres, and the results of any dataset under them, each computed once.

    Args:
        stays: How fixes become stays. This and the next three are attributes too, and can be set.
        places: How stays become weighted places.
        filters: Which records and people count.
        centres: The trimming t, the bounds on k and the rule for far trips.
        project: The project whose study this is. By default, a new one.

    Example:
        >>> study = CentresStudy(centres=CentreParams(k_max=1))
        >>> study.cohort(read("sample_data/simulated_gps.parquet")).people["k"].max().item()
        1
    """

    __slots__ = ()

    stays = _Group(StayParams)
    places = _Group(PlaceParams)
    filters = _Group(Filters)
    centres = _Group(CentreParams)

    def __init__(
        self,
        *,
        stays: StayParams | None = None,
        places: PlaceParams | None = None,
        filters: Filters | None = None,
        centres: CentreParams | None = None,
        project: Project | None = None,
    ) -> None:
        super().__init__(project, stays=stays, places=places, filters=filters, centres=centres)

    @property
    def settings(self) -> Settings:
        return self._project.document.centres

    def cohort(self, dataset: Dataset, *, validate: bool = False, progress: Progress = unwatched) -> Cohort:
        """As `fit_cohort`, with the study's settings."""
        cohort = self._project.cohort(dataset, self.settings, validate=validate, progress=progress)
        return cohort.named(zones) if (zones := self._project.document.zones) else cohort


class MobilicitiesStudy(_Study):
    """The settings and names of mobilicities, and the results of any log under them, each computed once.

    Args:
        trip_params: How trips are detected. This and the next four are attributes too, and can be set.
        grid_params: For GPS data and trips, the cells that stand in for towers.
        matrix_params: Which waypoints count.
        factor_params: The rank and the seed.
        area: The study area, which the project's centres share.
        project: The project whose study this is. By default, a new one.

    Example:
        >>> study = MobilicitiesStudy(factor_params=FactorParams(rank=3))
        >>> study.atlas(read("sample_data/simulated_gps.parquet")).rank
        3
    """

    __slots__ = ()

    trip_params = _Group(TripParams)
    grid_params = _Group(GridParams)
    matrix_params = _Group(MatrixParams)
    factor_params = _Group(FactorParams)
    area = _Group(AreaParams)

    def __init__(
        self,
        *,
        trip_params: TripParams | None = None,
        grid_params: GridParams | None = None,
        matrix_params: MatrixParams | None = None,
        factor_params: FactorParams | None = None,
        area: AreaParams | None = None,
        project: Project | None = None,
    ) -> None:
        super().__init__(
            project,
            trip_params=trip_params,
            grid_params=grid_params,
            matrix_params=matrix_params,
            factor_params=factor_params,
            area=area,
        )

    @property
    def settings(self) -> MobilicitySettings:
        return self._project.document.mobilicities

    def trips(self, dataset: Dataset, progress: Progress = unwatched) -> Travel:
        """The `trips` in the study area and the period, and everyone's `waypoints`."""
        return self._project.results.get(recipes.chosen_trips(dataset, self.settings), progress)

    def atlas(
        self, dataset: Dataset, *, rank: int | None = None, period: str | None = None
    ) -> MobilicityModel:
        """Fit the mobilicities of a tower log, GPS traces or a table of trips.

        Args:
            dataset: Tower events, fixes, check-ins or trips.
            rank: Another rank than the study's.
            period: Another period than the study's, such as `"morning"`.

        Returns:
            `weights` is mobilicities × `towers`; `labels` names them; `main` is each person's heaviest.
        """
        return self._project.model(dataset, self.settings.at(rank=rank, period=period))

    def run_survey(self, dataset: Dataset, low: int, high: int, progress: Progress = unwatched) -> Survey:
        """The error and stability of each rank from `low` to `high`, in `ranks`, and a `suggestion`."""
        return self._project.survey(dataset, self.settings, low, high, progress)

    def set_name(self, atlas: MobilicityModel, mobilicity: int, name: str, note: str = "") -> None:
        """Name a mobilicity, counted from 0. The name follows close matches at other ranks."""
        self._project.edit(lambda document: document.named(atlas, mobilicity, name=name, note=note))
