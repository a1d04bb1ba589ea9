"""Findings in a planner's words, and the colours that these views share."""

import numpy as np
import pandas as pd

from ...centres import ActivitySpace, Cohort
from ...centres.gap import TIE
from ...centres.person import (
    ENOUGH_COVERAGE,
    ENOUGH_DAYS,
    ENOUGH_FOR_MOMENTS,
    ENOUGH_PLACES,
    ENOUGH_RECORDS,
    Person,
)
from ...centres.stability import TOO_LITTLE
from ...centres.weighted_places import Fit
from ...data.area import OUTSIDE
from ...data.counting import wilson_interval
from ...wording import counted, people_counted, share_words

CHOSEN = "#1597a5"  # the k in view, and polycentric people
MASS = "#d6365a"  # the centre of mass, as in the paper
MOST_WEIGHT, LISTED_REGIONS = 0.8, 3
NO_RESIDENT = "Nobody lives in the study area"
LONE_TRIPS = (
    "Each trip here counts as a person, and one trip shows no centres and no home. They need a column that "
    "says who made each trip; flows and mobilicities do not."
)
ENOUGH = (
    f"To be counted, a person needs {ENOUGH_PLACES} places and, where there are times, {ENOUGH_RECORDS} "
    f"records on {ENOUGH_DAYS} days and {ENOUGH_COVERAGE:.0%} coverage "
    f"({ENOUGH_FOR_MOMENTS:.0%} for check-ins and tower events)."
)
NUMBERS = (
    "No",
    "One",
    "Two",
    "Three",
    "Four",
    "Five",
    "Six",
    "Seven",
    "Eight",
    "Nine",
    "Ten",
    "Eleven",
    "Twelve",
)


def distance(km: float) -> str:
    return f"{km * 1000:.0f} m" if km < 0.95 else f"{km:.1f} km" if km < 9.95 else f"{km:,.0f} km"


def tightness(fit: Fit) -> tuple[float, float]:
    """A round distance from the centres that takes in most of the weight, and the share that it does."""
    reach = max(fit.reach_km(MOST_WEIGHT), 0.1)
    step = 0.1 if reach < 3 else 0.5 if reach < 10 else 1
    km = float(np.ceil(reach / step - 1e-9) * step)
    return km, float(fit.places.weight[fit.distance_km <= km + 1e-9].sum())


def person_finding(space: ActivitySpace, fit: Fit, person: Person) -> str:
    region = " in one of their other regions" if space.region else " in their main region"
    there, measure = (
        " in the study area" if person.unclipped else region * bool(space.far.any()),
        person.measure,
    )
    if len(fit.places) == 1:
        return f"This person has one place{there}, and so one centre"
    km, share = tightness(fit)
    held = f"{share_words(share)} of this person's {measure}{there} within {distance(km)}"
    if fit.k == 1:
        return f"One centre holds {held}"
    return (
        f"{NUMBERS[fit.k]} centres, {'up to ' * (fit.k > 2)}{distance(fit.apart_km.max())} apart, hold {held}"
    )


def why_k(space: ActivitySpace) -> str:
    """Why the gap statistic chose k*."""
    gaps, k = space.gaps, space.k
    at = gaps.ks.index(k)
    if len(gaps.ks) == 1:
        return (
            f"k* = {k} because "
            f"{'the bounds allow no other k' if len(space.cloud) > k else 'there are no more places'}."
        )
    if len(space.cloud) == 2:
        return "k* = 1 because two places cannot show more: any two look just like their random references."
    reasons = []
    if at:
        rival = gaps.gaps[:at].argmax()
        reasons.append(
            f"its gap, {gaps.gaps[at]:.2f}, beats the {gaps.gaps[rival]:.2f} of k = {gaps.ks[rival]} "
            f"by more than chance ({gaps.deviations[at]:.2f})"
        )
    if k < gaps.ks[-1]:
        nearest = at + 1 + int(np.argmax(gaps.margins[at + 1 :]))
        reasons.append(
            f"no larger k beats the smaller ones by more than chance; k = {gaps.ks[nearest]} comes closest, "
            f"{max(TIE - gaps.margins[nearest], 0.01):.2f} short"
        )
    at_bound = " It is at the upper bound, so try raising that." if k == space.params.k_max else ""
    return f"k* = {k} because {', and '.join(reasons)}.{at_bound}"


def regions_note(regions: pd.DataFrame, shown: int, measure: str) -> str:
    """From `named_regions`."""
    others = regions.drop(index=shown)
    listed = [f"{row.name} {share_words(row.share)}" for row in others[:LISTED_REGIONS].itertuples()]
    listed += [f"and {len(others) - LISTED_REGIONS} more"] * (len(others) > LISTED_REGIONS)
    here = regions.iloc[shown]
    return (
        f"{here['name']} has {share_words(here['share'])} of their {measure}; elsewhere: {', '.join(listed)}."
    )


def whom(cohort: Cohort) -> str:
    """Who the cohort's shares are about."""
    return "people" if len(cohort.counted) == len(cohort.residents) else "people with enough data"


def bounds_decide(cohort: Cohort) -> str:
    """Why having more than one centre says nothing about these people, or nothing."""
    params = cohort.settings.centres
    if params.k_min > 1:
        return f"The lower bound on k gives everyone with enough places at least {params.k_min} centres."
    return "The upper bound on k gives everyone one centre." * (params.k_max == 1)


def cohort_finding(cohort: Cohort) -> str:
    """About having more centres than the lower bound, which everyone is given."""
    params, people = cohort.settings.centres, len(cohort.counted)
    if not people:
        return "Nobody has enough data to count their centres" if len(cohort.residents) else NO_RESIDENT
    if params.k_min == params.k_max:
        return f"The bounds fix k at {params.k_min}, so the number of centres is no finding"
    more = int((cohort.counted["k"] > params.k_min).sum())
    than = "one centre" if params.k_min == 1 else f"the {params.k_min} centres of the lower bound"
    who = whom(cohort).replace("people", "person") if people == 1 else whom(cohort)
    low, high = wilson_interval(more, people)
    return (
        f"{more:,} of {people:,} {who} {'has' if more == 1 else 'have'} more than {than}: "
        f"{more / people:.0%}, with a 95% interval of {low:.0%} to {high:.0%}"
    )


def outsiders_note(cohort: Cohort) -> str:
    people = len(cohort.people) - len(cohort.residents) + int((cohort.left_out["reason"] == OUTSIDE).sum())
    records = cohort.removed.loc[cohort.removed["filter"] == OUTSIDE, "records"].sum()
    outside = [people_counted(people)] * bool(people) + [counted(records, "record")] * bool(records)
    return f"Outside it: {' and '.join(outside)}." * bool(outside)


def confidence_note(cohort: Cohort) -> str:
    counts = cohort.counted["confidence"].value_counts()
    phrases = {"clear": "is clear", "close call": "is a close call", TOO_LITTLE: "rests on too little data"}
    parts = [f"{words} for {counts[name]:,}" for name, words in phrases.items() if name in counts]
    thin, none = len(cohort.residents) - len(cohort.counted), len(cohort.left_out)
    sentences = [
        f"The number of centres {'; it '.join(parts)}." * bool(parts),
        f"Not counted: {people_counted(thin)} with too little data." * bool(thin),
        f"There is no result for {none:,} more." * bool(none),
    ]
    return " ".join(filter(None, sentences))
