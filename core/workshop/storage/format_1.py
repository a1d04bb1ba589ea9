"""Format 1 to format 2. Nothing here may follow later changes of labels or defaults."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...data.dataset import Dataset
from ...mobilicities import recipes
from ...mobilicities.factors import Factors, relative_error
from ...mobilicities.params import MobilicitySettings
from ..document import Document
from ..project import Project
from .format_2 import Format2Decoder
from .results import restore_results

# Scenes and decisions told their settings in words: those not at these defaults, by these labels.
CENTRES: dict[str, dict[str, tuple[str, Any]]] = {
    "stays": {
        "stay_radius_m": ("stay radius (m)", 30),
        "stay_minutes": ("shortest stay (minutes)", 10),
        "silence_m": ("silence counts within (m)", 200),
        "silence_hours": ("longest silence (hours)", 24),
    },
    "places": {
        "place_radius_m": ("place radius (m)", 30),
        "grouping": ("grouping", "connected"),
        "weigh_by": ("weigh places by", "automatic"),
        "event_minutes": ("longest event (minutes)", 60),
    },
    "filters": {
        "longest_stay_days": ("drop stays of (days) or more", 7),
        "first_date": ("first date", ""),
        "last_date": ("last date", ""),
        "first_days": ("each person's first (days)", 0),
        "min_days": ("fewest tracked days", 0),
        "min_coverage": ("least coverage", 0.0),
        "area_wkt": ("area", ""),
    },
    "centres": {
        "trim": ("t", 0.9),
        "k_min": ("k from", 1),
        "k_max": ("k to", 6),
        "keep_far_trips": ("keep far trips", False),
        "far_km": ("a trip is far beyond (km)", 100),
        "far_share": ("far trips are rare under", 0.1),
        "seed": ("seed", 0),
    },
}
MOBILICITIES: dict[str, dict[str, tuple[str, Any]]] = {
    "trips": {
        "hop_km": ("hop distance (km)", 1.0),
        "min_stop_minutes": ("shortest stop (minutes)", 15),
        "max_silence_minutes": ("longest silence (minutes)", 90),
        "min_trip_km": ("shortest trip (km)", 1.5),
        "min_trip_kmh": ("lowest speed (km/h)", 2.0),
        "max_trip_kmh": ("highest speed (km/h)", 300),
        "simplify_km": ("line tolerance (km)", 0.3),
        "first_hour": ("first hour", 6),
        "last_hour": ("last hour", 24),
        "first_date": ("first date", ""),
        "last_date": ("last date", ""),
        "min_events": ("fewest events a person", 0),
    },
    "grid": {"grid": ("grid", "hexagons"), "cell_km": ("cell width (km)", 0.8)},
    "matrix": {
        "drop_indoor": ("leave out indoor towers", True),
        "indoor_words": ("indoor words", ""),
        "metro_words": ("metro words", "metro, subway, underground"),
        "min_waypoints": ("fewest waypoints a person", 1),
        "period": ("period", "all"),
    },
    "factors": {"rank": ("rank", 8), "seed": ("seed", 0)},
}


def settings_in(words: str) -> Any:
    """The settings that the words tell. Where they do not tell all, as of a study area, the words."""
    head, *changes = words.split("; ")
    if found := re.fullmatch(r"t = ([\d.]+), k from (\d+) to (\d+)", head):
        groups, told = CENTRES, dict(zip(("t", "k from", "k to"), found.groups(), strict=True))
    elif found := re.fullmatch(r"rank (\d+)", head):
        groups, told = MOBILICITIES, {"rank": found[1]}
    else:
        return words
    told |= {label: value for label, _, value in (change.partition(": ") for change in changes)}
    settings: dict[str, dict[str, Any]] = {group: {} for group in groups}
    for group, known in groups.items():
        for name, (label, default) in known.items():
            value = told.pop(label, str(default))
            settings[group][name] = value == "True" if isinstance(default, bool) else type(default)(value)
    return words if told else settings


class _Decoder(Format2Decoder):
    def frame(self, entry: dict[str, Any], kind: Any = pd.DataFrame) -> pd.DataFrame:
        """Categorical columns held their values, not their codes."""
        frame = super().frame(entry | {"codes_into": {}}, kind)
        for name, categories in entry["categories"].items():
            frame[name] = frame[name].astype("category").cat.set_categories(self.categories(categories))
        return frame


def migrated(old: dict[str, Any], read: Callable[[str], bytes]) -> Project:
    old, decoder = dict(old), _Decoder(read)
    dataset, centres, study = old.pop("dataset"), dict(old.pop("centres")), dict(old.pop("mobilicities"))
    cohort, travel, fits, survey = (
        centres.pop("last_cohort"),
        *map(study.pop, ("travel", "fits", "last_survey")),
    )
    current = {group: study.pop(f"{group.removesuffix('s')}_params") for group in MOBILICITIES}
    # The results are those of the trips that were held, which may be of earlier settings.
    held = current | (
        {"trips": travel["params"], "grid": travel["grid"] or current["grid"]} if travel else {}
    )
    table = {
        "table": centres.pop("attributes"),
        "within": centres.pop("within"),
        "edges": centres.pop("edges"),
    }
    scenes = [each | {"settings": settings_in(each["settings"])} for each in old["scenes"]]
    chosen = {person: {"person": person, **choice} for person, choice in centres.pop("choices").items()}
    document = old | {
        "attribute_tables": [table] if table["table"] else [],
        "chosen_k": list(chosen.values()),
        "names": _numbered(study.pop("names")),
        "palette": {"footprints": study.pop("palette")},
        "scenes": _numbered([each | _origin(each, chosen) for each in scenes]),
        "decisions": _numbered(
            [each | {"settings": settings_in(each["settings"])} for each in old["decisions"]]
        ),
        "uses_mobilicities": bool(fits),
        "centres": centres,
        "mobilicities": current | study,  # a field that is left over is from a newer release, and is named
    }
    results = [_result("trips", held, travel)] if travel else []
    if cohort:
        validated = cohort["validation"] is not None
        document["cohort_run"] = {"settings": cohort["settings"], "validated": validated}
        results.append(_result("cohort", cohort["settings"], cohort, validate=validated))
    if survey:
        ranks = decoder.decode(survey["ranks"], pd.DataFrame)["rank"]
        span = {"low": int(ranks.min()), "high": int(ranks.max())}
        surveyed = held | {
            "matrix": survey["matrix_params"],
            "factors": held["factors"] | {"seed": survey["seed"]},
        }
        document["survey_run"] = {"settings": surveyed, **span}
        results.append(_result("survey", surveyed, survey, **span))
    project = Project(
        decoder.decode(dataset, Dataset) if dataset else None, decoder.decode(document, Document)
    )
    restore_results(project, results, decoder)
    for fit in fits if dataset and travel else ():
        _restore_fit(
            project,
            decoder.decode(held, MobilicitySettings),
            decoder.decode(fit["factors"], Factors),
            fit["colours"],
        )
    return project


def _origin(scene: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    """The main page of a scene's method, and its person."""
    settings, person = scene["settings"], scene["figure"]["person"]
    if isinstance(settings, str):
        return {}
    page = "mobilicities" if "factors" in settings else "cohort" if person is None else "person"
    return {"page": page, "selection": {"person": person}, "chosen_k": chosen.get(person)}


def _numbered(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [item | {"id": str(number)} for number, item in enumerate(items)]


def _result(kind: str, settings: Any, value: Any, **options: Any) -> dict[str, Any]:
    return {"kind": kind, "settings": settings, "options": options, "value": value}


def _restore_fit(project: Project, settings: MobilicitySettings, fit: Factors, colours: list[int]) -> None:
    """Format 1 could hold a fit to other trips than its own, which then lacks the error that it states."""
    dataset, settings = project.data(), replace(settings, matrix=fit.matrix_params, factors=fit.params)
    shares = project.results.get(recipes.matrix(dataset, settings)).shares
    if shares.shape == (len(fit.memberships), fit.weights.shape[1]) and np.isclose(
        relative_error(shares, fit.memberships, fit.weights.astype(np.float32)) ** 2,
        fit.relative_error**2,
        atol=1e-4,
    ):
        project.results.put(recipes.factors(dataset, settings), fit)
        palette = project.document.palette
        palette = replace(palette, given=palette.given | {fit.fingerprint: tuple(colours)})
        project.edit(lambda document: replace(document, palette=palette))
