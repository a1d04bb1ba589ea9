"""One piece of work: its data, its document and its results."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..centres import Cohort, Settings
from ..centres import recipes as centre_recipes
from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Recipe
from ..compute.store import Store
from ..data.dataset import Dataset
from ..errors import MobilensError
from ..mobilicities import recipes
from ..mobilicities.model import MobilicityModel
from ..mobilicities.params import MobilicitySettings
from ..mobilicities.survey import Survey
from .document import CohortRun, Document, SurveyRun
from .undo import keeping_losses

if TYPE_CHECKING:
    from .studies import CentresStudy, MobilicitiesStudy


class Project:
    """A dataset, all that people set, named and pinned for it, and its results. Threads may share one.

    Args:
        dataset: The data, from `read`.
        document: The settings, names and scenes to start from, such as another project's `document`.

    Example:
        >>> project = Project(dataset=read("sample_data/simulated_gps.parquet"))
        >>> project.centres.centres = CentreParams(trim=0.8)
        >>> project.document.centres.describe()
        't = 0.8, k from 1 to 6'
    """

    # So that `project.title = …` is an error.
    __slots__ = ("_document", "_lock", "dataset", "on_edit", "results")

    def __init__(self, dataset: Dataset | None = None, document: Document | None = None) -> None:
        self.dataset, self.results = dataset, Store()
        self.on_edit: Callable[[], None] = lambda: None
        self._document, self._lock = document or Document(), threading.Lock()

    @property
    def document(self) -> Document:
        return self._document

    @property
    def centres(self) -> "CentresStudy":
        from .studies import CentresStudy

        return CentresStudy(project=self)

    @property
    def mobilicities(self) -> "MobilicitiesStudy":
        from .studies import MobilicitiesStudy

        return MobilicitiesStudy(project=self)

    @property
    def provenance(self) -> str:
        return "Simulated data." if self.dataset and self.dataset.simulated else ""

    def data(self) -> Dataset:
        if self.dataset is None:
            raise MobilensError("The project has no data.")
        return self.dataset

    def edit(self, change: Callable[[Document], Document]) -> Document:
        """The only way that the document changes. `change` gets the latest, so no edit undoes another's."""
        with self._lock:
            before = self._document
            after = self._document = keeping_losses(before, change(before))
        if after is not before:
            self.on_edit()
        return after

    def as_published(self, published: bool = True) -> None:
        """Turn off every departure from the two papers, or turn them all on again."""
        self.edit(lambda document: document.as_published(published))

    def _note(self, dataset: Dataset, **asked: object) -> None:
        """Remember what was asked of the project's own data."""
        own = self.dataset is not None and self.dataset.fingerprint == dataset.fingerprint
        if own and any(getattr(self.document, name) != value for name, value in asked.items()):
            self.edit(lambda document: replace(document, **asked))  # type: ignore[arg-type]

    def cohort_recipe(
        self, dataset: Dataset, settings: Settings, *, validate: bool = False
    ) -> Recipe[Cohort]:
        """Once a cohort has been validated, that one serves for a plain one."""
        validated = centre_recipes.cohort(dataset, settings, validate=True)
        held = self.results.peek(validated)
        if held or self.document.cohort_run == CohortRun(settings, validated=True):
            return validated
        return centre_recipes.cohort(dataset, settings, validate)

    def cohort(
        self, dataset: Dataset, settings: Settings, *, validate: bool = False, progress: Progress = unwatched
    ) -> Cohort:
        cohort = self.results.get(self.cohort_recipe(dataset, settings, validate=validate), progress)
        if self.document.cohort_run != CohortRun(settings, validated=True):
            self._note(dataset, cohort_run=CohortRun(settings, cohort.validation is not None))
        return cohort

    def model(
        self, dataset: Dataset, settings: MobilicitySettings, progress: Progress = unwatched
    ) -> MobilicityModel:
        """The mobilicities, in the project's colours and with its names."""
        plain = self.results.get(recipes.model(dataset, settings), progress)

        def coloured(document: Document) -> Document:
            palette = document.palette.including(plain.matrix, plain.factors)
            return document if palette is document.palette else replace(document, palette=palette)

        document = self.edit(coloured)
        self._note(dataset, uses_mobilicities=True)
        colours = document.palette.given[plain.factors.fingerprint]
        return self.results.get(
            recipes.model(dataset, settings, colours, document.names, document.zones), progress
        )

    def survey(
        self,
        dataset: Dataset,
        settings: MobilicitySettings,
        low: int,
        high: int,
        progress: Progress = unwatched,
    ) -> Survey:
        survey = self.results.get(recipes.survey(dataset, settings, low, high), progress)
        self._note(dataset, survey_run=SurveyRun(settings, low, high))
        return survey


def current_survey(dataset: Dataset, document: Document) -> Recipe[Survey] | None:
    """The survey that was asked for, unless the settings that it depends on have changed since."""
    if not (run := document.survey_run):
        return None
    then, now = (
        recipes.survey(dataset, each, run.low, run.high) for each in (run.settings, document.mobilicities)
    )
    return now if now.key == then.key else None
