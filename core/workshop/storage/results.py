"""The results that are slow enough to save. Any of them can be discarded, and is then computed again."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...centres import Cohort, Settings
from ...centres import recipes as centre_recipes
from ...compute.recipe import Recipe
from ...data.area import Area
from ...data.dataset import Dataset
from ...mobilicities import recipes
from ...mobilicities.factors import Factors
from ...mobilicities.params import MobilicitySettings
from ...mobilicities.survey import Survey
from ...mobilicities.travel import Travel
from ...views.overview import Overview, overview_of
from ..project import Project
from .codec import Decoder

FOLDER = "results"
KINDS: dict[str, type] = {
    "overview": Overview,
    "area": Area,
    "cohort": Cohort,
    "trips": Travel,
    "factors": Factors,
    "survey": Survey,
}


def _recipe(dataset: Dataset, kind: str, settings: Any, options: dict[str, Any]) -> Recipe[Any]:
    if kind == "overview":
        return Recipe(overview_of, dataset)
    step = centre_recipes.cohort if kind == "cohort" else getattr(recipes, kind)
    return step(dataset, settings, **options)


def held_results(project: Project) -> dict[str, Any]:
    """Those that the document calls for, and the fits of other ranks and periods that share their trips."""
    dataset, document = project.data(), project.document
    current = document.mobilicities
    wanted: list[tuple[str, Any, dict[str, Any]]] = [
        ("overview", None, {}),
        ("area", current, {}),
        ("trips", current, {}),
    ]
    if cohort := document.cohort_run:
        wanted.append(("cohort", cohort.settings, {"validate": cohort.validated}))
    if survey := document.survey_run:
        wanted.append(("survey", survey.settings, {"low": survey.low, "high": survey.high}))
    fits = (each for each in project.results.values() if isinstance(each, Factors))
    for settings in dict.fromkeys(
        replace(current, matrix=fit.matrix_params, factors=fit.params) for fit in fits
    ):
        wanted.append(("factors", settings, {}))
    results = [
        {"kind": kind, "settings": settings, "options": options, "value": value}
        for kind, settings, options in wanted
        if (value := project.results.peek(_recipe(dataset, kind, settings, options))) is not None
    ]
    return {"data": dataset.fingerprint, "results": results}


def restore_results(project: Project, results: list[Any], decoder: Decoder) -> None:
    for entry in results:
        with suppress(Exception):  # damaged, or of a shape that this release does not know
            kind = entry["kind"]
            settings_kind = Settings if kind == "cohort" else MobilicitySettings
            settings = entry["settings"] and decoder.decode(entry["settings"], settings_kind)
            recipe = _recipe(project.data(), kind, settings, entry["options"])
            project.results.put(recipe, decoder.decode(entry["value"], KINDS[kind]))
