"""Running everyone, for any page that needs the cohort."""

from mobilens.core.centres import Cohort, Settings
from mobilens.core.compute.parallel import Progress, unwatched
from mobilens.core.data.dataset import Dataset

from ..session import state
from ..widgets import progress

QUICK_PEOPLE, QUICK_ROWS = 500, 5_000_000


def cohort_for(dataset: Dataset, settings: Settings, *, validate: bool = False) -> Cohort | None:
    """The cohort. Until there is one, shows the run's progress, or for a long run a button."""
    project, people = state.project(), len(dataset.people)
    recipe = project.cohort_recipe(dataset, settings, validate=validate)

    def work(advance: Progress = unwatched) -> Cohort:
        return project.cohort(dataset, settings, validate=validate, progress=advance)

    if project.results.peek(recipe):
        return work()
    quick = people <= QUICK_PEOPLE and dataset.row_count <= QUICK_ROWS
    return progress.outcome(
        "Testing on held-out records" if validate else "Finding everyone's centres",
        (validate, recipe.key),
        work,
        ask="" if quick else f"{'Test' if validate else 'Run'} all {people:,} people",
    )


def last_cohort(dataset: Dataset) -> Cohort | None:
    """That of the last run, whatever its settings, if it is still held."""
    project = state.project()
    run = project.document.cohort_run
    return project.results.peek(project.cohort_recipe(dataset, run.settings)) if run else None
