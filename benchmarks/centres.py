"""k* for one person and for cohorts, beside the method in plain NumPy where that is at hand."""

import runpy
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from mobilens.core.centres import CentreParams, activity_space, fit_cohort
from mobilens.core.ingest import read

from .harness import Result, Size, Timing, command, timed, timed_alone
from .people import simulated_places

SHARED = Path(__file__).resolve().parents[2] / "shared"
PEOPLE = {"small": 500, "medium": 5_000, "paper": 48_534}
BASELINE_PEOPLE = {"small": 0, "medium": 1, "paper": 2}


def _cpu(timing: Timing, people: int = 1) -> Timing:
    return Timing(timing.cpu_seconds / people, timing.cpu_seconds / people)


def _against_baseline(size: Size) -> Iterator[Result]:
    choose_k = runpy.run_path(str(SHARED / "baseline.py"))["choose_k"]
    params = CentreParams(keep_far_trips=True)

    def arrays(file: str) -> dict[int, list]:
        people = pd.read_csv(SHARED / "data/centres" / file).groupby("person")
        return {
            person: [own[name].to_numpy(float) for name in ("lat", "lon", "weight")] for person, own in people
        }

    one = arrays("demo_places.csv")[2]
    ours = timed(lambda: activity_space(*one, params), 3)
    yield Result(
        "k*, one person of 194 places, CPU", _cpu(ours), "plain NumPy", _cpu(timed(lambda: choose_k(*one)))
    )

    everyone = arrays("foursquare_places.csv")
    expected = pd.read_csv(SHARED / "data/centres/foursquare_expected.csv", index_col="person")
    agrees = expected["k"] == [activity_space(*each, params).k for each in everyone.values()]
    cohort = sorted(
        (each for each in everyone.values() if 100 <= len(each[0]) <= 200), key=lambda each: len(each[0])
    )
    ours = _cpu(timed(lambda: [activity_space(*each, params) for each in cohort]), len(cohort))
    if count := BASELINE_PEOPLE[size]:
        # The baseline takes a minute a person, so it runs on people spaced evenly by size.
        typical = [cohort[(2 * number + 1) * len(cohort) // (2 * count)] for number in range(count)]
        theirs = _cpu(timed(lambda: [choose_k(*each) for each in typical]), count)
        clear = agrees[expected["clear"]].mean()
        note = f"k* agrees for {clear:.1%} of clear people, {agrees.mean():.1%} of all"
        yield Result(
            f"k*, {len(cohort)} real people of 100 to 200 places, CPU each", ours, "plain NumPy", theirs, note
        )


def run(size: Size) -> Iterator[Result]:
    activity_space([0, 0.1, 0.3], [0, 0, 0])
    if SHARED.is_dir():
        yield from _against_baseline(size)
    with tempfile.TemporaryDirectory() as scratch:
        simulated_places(PEOPLE[size]).to_csv(path := Path(scratch) / "places.csv", index=False)
        timing = timed_alone(command, "centres", path, "--out", scratch)
        busy = f"{timing.cpu_seconds / timing.seconds:.2f} cores busy"
        yield Result(f"`mobilens centres`, {PEOPLE[size]:,} people, file to tables", timing, note=busy)
    for places in (2_000, 20_000):
        own = simulated_places(1, places, places)
        yield Result(
            f"k*, one person of {places:,} places",
            timed(lambda own=own: activity_space(own["lat"], own["lon"], own["weight"])),
        )
    for people in (1_000, 10_000):
        sparse = read(simulated_places(people, 5, 5))
        yield Result(
            f"Centres of {people:,} people with five places each",
            timed(lambda sparse=sparse: fit_cohort(sparse)),
        )
    visits = simulated_places(200)
    records = read(visits.loc[visits.index.repeat(visits["weight"])].assign(weight=1.0))
    yield Result(
        "Centres and held-out validation, 200 people", timed(lambda: fit_cohort(records, validate=True))
    )
