"""The sentence above each map."""

import numpy as np

from ...mobilicities.activity import trips_per_person
from ...mobilicities.matching import Name
from ...mobilicities.model import Atlas
from ...mobilicities.survey import Survey
from ...mobilicities.travel import Travel
from ...wording import counted, people_counted
from .ranks import persisting


def city_finding(atlas: Atlas) -> str:
    people, count = len(atlas.main), counted(atlas.rank, "mobilicity", "mobilicities")
    who = counted(people, "person travels", "people travel")
    if unled_note(atlas):
        who = f"{atlas.led.sum():,} of {who}"
    return (
        f"{who} in {count}; "
        f"the largest, “{atlas.name(0) or atlas.whereabouts[0]}”, leads {atlas.led[0] / people:.0%}"
    )


def unled_note(atlas: Atlas) -> str:
    unled = int((atlas.main < 0).sum())
    return f"{unled / len(atlas.main):.0%} of people fit none." if unled >= 0.02 * len(atlas.main) else ""


def mobilicity_finding(atlas: Atlas, mobilicity: int) -> str:
    led, weights = int(atlas.led[mobilicity]), np.sort(atlas.weights[mobilicity])[::-1]
    towers = counted(int((weights.cumsum() < weights.sum() / 2).sum()) + 1, "tower")
    return (
        f"“{atlas.labels[mobilicity]}” leads {people_counted(led)} "
        f"({led / len(atlas.main):.0%}), with half its weight at {towers}"
    )


def named_at(name: Name) -> str:
    return f"named at rank {name.rank}" + ("" if name.period == "all" else f", {name.period}")


def ranks_finding(first: Atlas, second: Atlas) -> str:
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
