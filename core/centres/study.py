"""The work on centres in one project: settings, the cohort's results, and what people chose."""

from dataclasses import dataclass, field

import pandas as pd

from ..compute.parallel import Progress
from ..data.dataset import Dataset
from ..errors import MobilensError
from ..stays import Filters, PlaceParams, StayParams
from .cohort import Cohort, fit_cohort
from .groups import compare_groups, join_attributes
from .params import CentreParams, Settings


@dataclass(frozen=True)
class Choice:
    """A number of centres chosen by hand."""

    k: int
    note: str = ""


@dataclass(eq=False, kw_only=True)
class CentresStudy:
    stays: StayParams = field(default_factory=StayParams)
    places: PlaceParams = field(default_factory=PlaceParams)
    filters: Filters = field(default_factory=Filters)
    centres: CentreParams = field(default_factory=CentreParams)
    last_cohort: Cohort | None = None
    choices: dict[str, Choice] = field(default_factory=dict)
    attributes: pd.DataFrame | None = None
    within: tuple[str, ...] = ()
    edges: dict[str, tuple[float, ...]] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return Settings(stays=self.stays, places=self.places, filters=self.filters, centres=self.centres)

    @property
    def current_cohort(self) -> Cohort | None:
        """The cohort's results, unless they were made with other settings."""
        return self.last_cohort if self.last_cohort and self.last_cohort.settings == self.settings else None

    def cohort(self, dataset: Dataset, *, validate: bool = False, progress: Progress | None = None) -> Cohort:
        """The results for the current settings, computed unless they are held."""
        cohort = self.current_cohort
        if cohort is None or (validate and cohort.validation is None):
            cohort = self.last_cohort = fit_cohort(
                dataset, self.settings, validate=validate, progress=progress
            )
        return cohort

    def comparisons(self, cohort: Cohort) -> pd.DataFrame:
        if self.attributes is None:
            raise MobilensError("There is no attribute table.")
        return compare_groups(
            join_attributes(cohort.people, self.attributes), within=self.within, edges=self.edges
        )

    def comparisons_if_any(self, cohort: Cohort) -> pd.DataFrame | None:
        """None where no attribute divides this cohort, which must not hold up a report or an export."""
        try:
            return self.comparisons(cohort)
        except MobilensError:
            return None

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the current results."""
        cohort = self.current_cohort
        tables = cohort.tables() if cohort else {}
        if self.choices:
            chosen = [(person, choice.k, choice.note) for person, choice in sorted(self.choices.items())]
            tables["chosen_k"] = pd.DataFrame(chosen, columns=["person", "k", "note"])
        if cohort and (comparisons := self.comparisons_if_any(cohort)) is not None:
            tables["comparisons"] = comparisons
        return tables

    def describe(self) -> str:
        return describe(self.settings)


def describe(settings: Settings) -> str:
    """t, the bounds on k, and whatever else is not at its default."""
    centres = settings.centres
    changed = [
        each
        for group in (settings.stays, settings.places, settings.filters, centres)
        for each in group.changes(but=("trim", "k_min", "k_max"))
    ]
    area = ["a study area"] if settings.filters.area_wkt else []
    return "; ".join([f"t = {centres.trim:g}, k from {centres.k_min} to {centres.k_max}", *changed, *area])
