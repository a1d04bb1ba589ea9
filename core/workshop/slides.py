"""Scenes as others may see them. The presentation, the report and scene pictures all come from here."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..centres.study import describe
from ..errors import MobilensError
from ..views.centres.cohort_charts import group_shares, k_distribution
from ..views.centres.cohort_maps import cells_map
from ..views.centres.findings import cohort_finding
from ..views.figure import Figure
from ..views.mobilicities.report import default_figures
from .privacy import disguise, hide_small_groups
from .project import Project
from .scenes import Scene


@dataclass(frozen=True, eq=False)
class Slide:
    figure: Figure
    caption: str
    footnote: str
    blank: bool


def slides(project: Project) -> list[Slide]:
    """The pinned scenes, or default ones if there are none, under the project's privacy rules."""
    scenes = project.scenes or default_scenes(project)
    people = list(dict.fromkeys(scene.figure.person for scene in scenes if scene.figure.person is not None))
    made = []
    for scene in scenes:
        figure = replace(scene.figure, title=scene.title)
        if figure.person is None:
            shared = hide_small_groups(figure, project.privacy.min_people)
        else:
            shared = disguise(
                figure, _pseudonym(people.index(figure.person)), true_positions=scene.true_positions
            )
        notes = [project.provenance, shared.note, f"Settings: {scene.settings}." if scene.settings else ""]
        made.append(Slide(shared.figure, scene.caption, " ".join(filter(None, notes)), shared.blank))
    return made


def _pseudonym(number: int) -> str:
    """Letters, because a number could be mistaken for someone's id."""
    return f"Person {chr(ord('A') + number % 26) * (number // 26 + 1)}"


def default_scenes(project: Project) -> list[Scene]:
    """The main figures of each method that has been run; of the one that suits the data, if neither has."""
    dataset, study = project.dataset, project.mobilicities
    if dataset is None:
        raise MobilensError("The project has no data.")
    scenes = []
    if study.fits or (dataset.kind == "events" and not project.centres.last_cohort):
        with suppress(MobilensError):  # a log too thin to factorise still has centres
            figures = default_figures(study, dataset, project.layers, project.privacy.min_people)
            scenes += [
                Scene(title=figure.title, figure=figure, settings=study.describe()) for figure in figures
            ]
    if project.centres.last_cohort or not scenes:
        scenes += _cohort_scenes(project)
    return scenes


def _cohort_scenes(project: Project) -> list[Scene]:
    assert project.dataset is not None
    study, least = project.centres, project.privacy.min_people
    cohort = study.last_cohort or study.cohort(project.dataset)
    if cohort.people.empty:
        return []
    polycentric = int((cohort.people["k"] > 1).sum())
    finding = (
        f"{cohort_finding(cohort)}." if min(polycentric, len(cohort.people) - polycentric) >= least else ""
    )
    figures: list[tuple[Figure, str]] = [
        (k_distribution(cohort), finding),
        (cells_map(cohort, min_people=least), ""),
    ]
    if (comparisons := study.comparisons_if_any(cohort)) is not None:
        figures += [(group_shares(comparisons, name), "") for name in comparisons["attribute"].unique()]
    older = "" if study.current_cohort else "Out of date: made with older settings. "
    return [
        Scene(
            title=figure.title,
            caption=f"{older}{caption}".strip(),
            figure=figure,
            settings=describe(cohort.settings),
        )
        for figure, caption in figures
    ]
