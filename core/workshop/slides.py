"""Scenes as others may see them. The presentation, the report and scene pictures all come from here."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..centres import Cohort
from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Recipe
from ..data.dataset import Dataset
from ..data.layers import ContextLayer
from ..errors import MobilensError
from ..mobilicities.model import MobilicityModel
from ..mobilicities.survey import Survey
from ..views.centres.cohort_charts import group_shares, k_distribution
from ..views.centres.cohort_maps import cells_map
from ..views.centres.findings import cohort_finding
from ..views.figure import Figure
from ..views.mobilicities.report import default_figures
from .document import Document
from .items import Attributes, Scene, described
from .privacy import disguise, hide_small_groups
from .project import Project, current_survey


@dataclass(frozen=True, eq=False)
class Slide:
    figure: Figure
    caption: str
    footnote: str
    blank: bool


def slides(project: Project, document: Document, progress: Progress = unwatched) -> list[Slide]:
    """The document's scenes, or default ones if there are none, under its privacy rules."""
    scenes, fingerprint = (
        document.scenes or default_scenes(project, document, progress),
        project.data().fingerprint,
    )
    people = list(dict.fromkeys(scene.figure.person for scene in scenes if scene.figure.person is not None))
    made = []
    for scene in scenes:
        pseudonym = "" if scene.figure.person is None else _pseudonym(people.index(scene.figure.person))
        earlier = "Pinned before the data was read again." if scene.data not in ("", fingerprint) else ""
        origin = f"{project.provenance} {earlier}".strip()
        made.append(
            project.results.get(Recipe(_slide, scene, pseudonym, document.privacy.min_people, origin))
        )
    return made


def _slide(scene: Scene, pseudonym: str, min_people: int, origin: str) -> Slide:
    figure = replace(scene.figure, title=scene.title)
    if figure.person is None:
        shared = hide_small_groups(figure, min_people)
    else:
        shared = disguise(figure, pseudonym, true_positions=scene.true_positions)
    notes = [origin, shared.note, f"Settings: {described(scene.settings)}." if scene.settings else ""]
    return Slide(shared.figure, scene.caption, " ".join(filter(None, notes)), shared.blank)


def _pseudonym(number: int) -> str:
    """Letters, because a number could be mistaken for someone's id."""
    return f"Person {chr(ord('A') + number % 26) * (number // 26 + 1)}"


def shows_mobilicities(dataset: Dataset, document: Document) -> bool:
    return document.uses_mobilicities or (dataset.kind == "events" and not document.cohort_run)


def default_scenes(project: Project, document: Document, progress: Progress = unwatched) -> list[Scene]:
    """The main figures of each method that has been run; of the one that suits the data, if neither has."""
    dataset, results, least = project.data(), project.results, document.privacy.min_people
    scenes: list[Scene] = []
    if shows_mobilicities(dataset, document):
        with suppress(MobilensError):  # a log too thin to factorise still has centres
            model, survey = (
                project.model(dataset, document.mobilicities, progress),
                current_survey(dataset, document),
            )
            scenes += results.get(Recipe(_mobilicity_scenes, model, survey, document.layers, least), progress)
    if (run := document.cohort_run) or not scenes:
        cohort = project.cohort(dataset, run.settings if run else document.centres, progress=progress)
        current = cohort.settings == document.centres
        scenes += results.get(Recipe(_cohort_scenes, cohort, document.attributes, least, current))
    return scenes


def _mobilicity_scenes(
    model: MobilicityModel, survey: Survey | None, layers: tuple[ContextLayer, ...], min_people: int
) -> list[Scene]:
    return [
        Scene(id="", title=figure.title, figure=figure, settings=model.settings, page="mobilicities")
        for figure in default_figures(model, survey, layers, min_people)
    ]


def _cohort_scenes(cohort: Cohort, attributes: Attributes | None, least: int, current: bool) -> list[Scene]:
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
    if attributes:
        with suppress(MobilensError):  # no attribute divides this cohort
            comparisons = attributes.compare(cohort)
            figures += [(group_shares(comparisons, name), "") for name in comparisons["attribute"].unique()]
    older = "" if current else "Out of date: made with older settings. "
    return [
        Scene(
            id="",
            title=figure.title,
            caption=f"{older}{caption}".strip(),
            figure=figure,
            settings=cohort.settings,
            page="cohort",
        )
        for figure, caption in figures
    ]
