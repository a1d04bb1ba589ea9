"""The sentence above each map."""

import numpy as np

from ...mobilicities.activity import trips_per_person
from ...mobilicities.comparison import persisting
from ...mobilicities.matching import Name
from ...mobilicities.matrix import Matrix
from ...mobilicities.model import MobilicityModel
from ...mobilicities.survey import STABLE, Survey
from ...mobilicities.travel import Travel
from ...wording import counted, people_counted, share_words


def model_finding(model: MobilicityModel) -> str:
    people, count = len(model.main), counted(model.rank, "mobilicity", "mobilicities")
    who = counted(people, "person travels", "people travel")
    if unled_note(model):
        who = f"{model.led.sum():,} of {who}"
    return f"{who} in {count}; the largest, “{model.title(0)}”, leads {model.led[0] / people:.0%}"


def unled_note(model: MobilicityModel) -> str:
    return f"{model.unled_share:.0%} of people fit none." * (model.unled_share >= 0.02)


def is_doubtful(model: MobilicityModel, stability: float) -> bool:
    return model.unled_share > 0.5 or (model.is_thin and stability < STABLE)


def stability_note(model: MobilicityModel, stability: float) -> str:
    """How thin the log is, and what that does to these mobilicities."""
    matrix = model.matrix
    typical = counted(int(np.median(matrix.counts)), "waypoint")
    thin = f"{people_counted(len(matrix.people))}, typically with {typical}"
    pooled = f", so {model.travel.unit}s are pooled {matrix.pool_km:g} km apart" * matrix.is_pooled
    doubt = f"Too little data to be sure of rank {model.rank}: " * is_doubtful(model, stability)
    verdict = f"short of the {STABLE} needed" if stability < STABLE else "which is enough"
    agreement = (
        f"Stability is {stability:.2f}, {verdict}."
        if len(matrix.people) >= 2 * model.rank
        else "That is too few to test stability."
    )
    return f"{doubt}{thin}{pooled}. {agreement}{' Most people fit none.' * (model.unled_share > 0.5)}"


def outside_note(matrix: Matrix) -> str:
    return f"{share_words(matrix.outside_share).capitalize()} of travel lies outside it." * bool(
        matrix.outside_share
    )


def mobilicity_finding(model: MobilicityModel, mobilicity: int) -> str:
    led, weights = int(model.led[mobilicity]), np.sort(model.weights[mobilicity])[::-1]
    towers = counted(int((weights.cumsum() < weights.sum() / 2).sum()) + 1, model.travel.unit)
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


def routes_note(travel: Travel) -> str:
    """For a table of trips: which lines the waypoints lie on, and what the hours and dates left out."""
    if not travel.is_given:
        return ""
    own, params, rows = int(travel.trips["own_line"].sum()), travel.params, travel.people["events"]
    lines = {"the trip's own line": own, "the straight line between the ends": len(travel.trips) - own}
    used = " and ".join(f"{line} for {counted(trips, 'trip')}" for line, trips in lines.items() if trips)
    others = int(rows.sum() - travel.people["events_used"].sum())
    when = f"{params.first_hour:02d}:00 to {params.last_hour:02d}:00"
    when += " or the dates" * bool(params.first_date or params.last_date)
    sentences = [
        f"Routes follow {used}." * bool(used),
        f"Left out: {counted(others, 'trip')} starting outside {when}." * bool(others),
        "Each trip counts as a person." * bool(rows.max() == 1),
    ]
    return " ".join(filter(None, sentences))


def trips_outside_note(travel: Travel) -> str:
    return f"Wholly outside it: {counted(travel.trips_outside, 'trip')}." * bool(travel.trips_outside)
