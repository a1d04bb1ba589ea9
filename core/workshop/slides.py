"""Scenes as others may see them. The presentation, the report and scene pictures all come from here."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..centres import Cohort, Settings
from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Recipe
from ..data.area import area_of
from ..data.dataset import Dataset
from ..data.layers import ContextLayer
from ..errors import MobilensError
from ..mobilicities import recipes
from ..mobilicities.model import MobilicityModel
from ..mobilicities.survey import Survey
from ..views.centres.cohort_charts import group_shares, k_distribution
from ..views.centres.cohort_maps import cells_map
from ..views.centres.findings import bounds_decide, cohort_finding, whom
from ..views.figure import Figure
from ..views.in_force import in_force
from ..views.mobilicities.findings import routes_note, stability_note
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
        origin = " ".join(
            filter(None, [project.provenance, earlier or _scope_note(project, scene, progress)])
        )
        made.append(
            project.results.get(Recipe(_slide, scene, pseudonym, document.privacy.min_people, origin))
        )
    return made


def _scope_note(project: Project, scene: Scene, progress: Progress) -> str:
    """The study area, and the lines that a table's trips follow. Not for one person, whom it would place."""
    if isinstance(settings := scene.settings, str) or scene.figure.person is not None:
        return ""
    dataset, routes = project.data(), ""
    params = settings.filters.area if isinstance(settings, Settings) else settings.area
    if dataset.kind == "trips" and not isinstance(settings, Settings):
        routes = project.results.get(Recipe(routes_note, recipes.chosen_trips(dataset, settings)), progress)
    return (
        f"{routes} {in_force(None, project.results.get(Recipe(area_of, dataset, params), progress))}".strip()
    )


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
    return document.uses_mobilicities or (dataset.kind in ("events", "trips") and not document.cohort_run)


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
            stability = recipes.stability(dataset, model.settings) if model.is_thin else None
            made = Recipe(_mobilicity_scenes, model, survey, stability, document.layers, least)
            scenes += results.get(made, progress)
    if (run := document.cohort_run) or not scenes:
        cohort = project.cohort(dataset, run.settings if run else document.centres, progress=progress)
        current = cohort.settings == document.centres
        scenes += results.get(Recipe(_cohort_scenes, cohort, document.attributes, least, current))
    return scenes


def _mobilicity_scenes(
    model: MobilicityModel,
    survey: Survey | None,
    stability: float | None,
    layers: tuple[ContextLayer, ...],
    min_people: int,
) -> list[Scene]:
    first, *others = (
        Scene(id="", title=figure.title, figure=figure, settings=model.settings, page="mobilicities")
        for figure in default_figures(model, survey, layers, min_people)
    )
    return [first if stability is None else replace(first, caption=stability_note(model, stability)), *others]


def _cohort_scenes(cohort: Cohort, attributes: Attributes | None, least: int, current: bool) -> list[Scene]:
    if cohort.residents.empty:
        return []
    more = int((cohort.counted["k"] > cohort.settings.centres.k_min).sum())
    finding = f"{cohort_finding(cohort)}." * (min(more, len(cohort.counted) - more) >= least)
    thin = "People with too little data are not counted." * (len(cohort.counted) < len(cohort.residents))
    figures: list[tuple[Figure, str]] = [(cells_map(cohort, min_people=least), "")]
    if len(cohort.counted):
        figures.insert(0, (k_distribution(cohort), f"{finding} {thin}"))
    if attributes and not bounds_decide(cohort):
        with suppress(MobilensError):  # no attribute divides this cohort
            comparisons = attributes.compare(cohort)
            figures += [
                (group_shares(comparisons, name, whom(cohort)), thin)
                for name in comparisons["attribute"].unique()
            ]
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
