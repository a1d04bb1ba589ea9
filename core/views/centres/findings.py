"""Findings in a planner's words, and the colours that these views share."""

import numpy as np

from ...centres import ActivitySpace, Cohort
from ...centres.gap import TIE
from ...centres.weighted_places import Fit
from ...data.counting import wilson_interval

CHOSEN = "#1597a5"  # the k in view, and polycentric people
MASS = "#d6365a"  # the centre of mass, as in the paper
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


def person_finding(space: ActivitySpace, fit: Fit, measure: str) -> str:
    held = f"{fit.covered(1) * (1 - space.far_share):.0%} of this person's {measure}"
    if len(fit.places) == 1:
        return "This person has one place, and so one centre"
    if fit.k == 1:
        return f"One centre holds {held} within {distance(fit.radius_km)}"
    apart = f"{'up to ' * (fit.k > 2)}{distance(fit.apart_km.max())} apart"
    return f"{NUMBERS[fit.k]} centres, {apart}, hold {held} within {distance(fit.radius_km)}"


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


def far_trips_note(space: ActivitySpace, measure: str) -> str:
    if not space.far.any():
        return ""
    return (
        f"Far trips, {space.far_share:.1%} of the {measure}, are left out of the fit and the curves; "
        f"with them the radius would be {distance(space.everywhere.radius_km)}."
    )


def cohort_finding(cohort: Cohort) -> str:
    people, polycentric = len(cohort.people), int((cohort.people["k"] > 1).sum())
    low, high = wilson_interval(polycentric, people)
    return (
        f"{polycentric:,} of {people:,} people {'has' if polycentric == 1 else 'have'} more than one centre: "
        f"{polycentric / people:.0%}, with a 95% interval of {low:.0%} to {high:.0%}"
    )


def confidence_note(cohort: Cohort) -> str:
    counts = cohort.people["confidence"].value_counts()
    phrases = {
        "clear": "is clear",
        "close call": "is a close call",
        "too little data": "rests on too little data",
    }
    parts = [f"{words} for {counts[name]:,}" for name, words in phrases.items() if name in counts]
    left_out = f" {len(cohort.left_out):,} more had no result: see Left out." if len(cohort.left_out) else ""
    return f"The number of centres {'; it '.join(parts)}.{left_out}"
