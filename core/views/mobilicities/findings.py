"""The sentence above each map."""

import numpy as np

from ...mobilicities.activity import trips_per_person
from ...mobilicities.matching import Name
from ...mobilicities.model import MobilicityModel
from ...mobilicities.survey import Survey
from ...mobilicities.travel import Travel
from ...wording import counted, people_counted
from .ranks import persisting


def model_finding(model: MobilicityModel) -> str:
    people, count = len(model.main), counted(model.rank, "mobilicity", "mobilicities")
    who = counted(people, "person travels", "people travel")
    if unled_note(model):
        who = f"{model.led.sum():,} of {who}"
    return (
        f"{who} in {count}; "
        f"the largest, “{model.name(0) or model.whereabouts[0]}”, leads {model.led[0] / people:.0%}"
    )


def unled_note(model: MobilicityModel) -> str:
    unled = int((model.main < 0).sum())
    return f"{unled / len(model.main):.0%} of people fit none." if unled >= 0.02 * len(model.main) else ""


def mobilicity_finding(model: MobilicityModel, mobilicity: int) -> str:
    led, weights = int(model.led[mobilicity]), np.sort(model.weights[mobilicity])[::-1]
    towers = counted(int((weights.cumsum() < weights.sum() / 2).sum()) + 1, "tower")
    return (
        f"“{model.labels[mobilicity]}” leads {people_counted(led)} "
        f"({led / len(model.main):.0%}), with half its weight at {towers}"
    )


def named_at(name: Name) -> str:
    return f"named at rank {name.rank}" + ("" if name.period == "all" else f", {name.period}")


def ranks_finding(first: MobilicityModel, second: MobilicityModel) -> str:
    low, high = sorted((first.rank, second.rank))
    return f"Rank {high} keeps {persisting(first, second)} of the mobilicities of rank {low} much the same"


def survey_finding(survey: Survey) -> str:
    if not survey.is_stable:
        return f"No rank is stable in this log, so keep it low: rank {survey.suggestion}"
    return f"The survey suggests rank {survey.suggestion}: it is stable, and the error bends most there"


def trips_finding(travel: Travel) -> str:
    if travel.trips.empty:
        return "No trip was found with these settings"
    people = counted(int(np.count_nonzero(trips_per_person(travel))), "person", "people")
    typical = travel.trips["distance_km"].median()
    return f"{people} made {counted(len(travel.trips), 'trip')}; the typical one is {typical:.1f} km"
