"""Find trips in a tower log or GPS traces, and the mobilicities that they form."""

import argparse
import re
import sys
from dataclasses import asdict
from typing import Any

from ..mobilicities.activity import event_counts, funnel
from ..mobilicities.exports import export_tables
from ..mobilicities.params import MOST_RANK, FactorParams, GridParams, MatrixParams, TripParams
from ..workshop.project import Project
from ..workshop.studies import MobilicitiesStudy
from .inputs import add_input_arguments, input_paths, read_inputs, tell_report
from .options import add_settings, progress_bar, settings_from
from .saving import add_destinations, checked_destinations, then_saving

TABLES = ("mobilicities", "mobilicity_summary", "memberships", "trips")
GROUPS = {
    "factor_params": (FactorParams, "mobilicities"),
    "matrix_params": (MatrixParams, "waypoints"),
    "trip_params": (TripParams, "trips"),
    "grid_params": (GridParams, "GPS data"),
}


def _ranks(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)-(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= MOST_RANK:
        raise argparse.ArgumentTypeError(f"give ranks from low to high within 1-{MOST_RANK}, such as 2-16")
    return int(found[1]), int(found[2])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_destinations(parser)
    parser.add_argument(
        "--survey", type=_ranks, metavar="LOW-HIGH", help="also write each rank's error and stability"
    )
    for params, title in GROUPS.values():
        add_settings(parser, params, title)


def run(arguments: argparse.Namespace) -> None:
    settings: dict[str, Any] = {
        name: settings_from(arguments, params) for name, (params, _) in GROUPS.items()
    }
    names = [*TABLES, *(["ranks"] if arguments.survey else [])]
    folder = checked_destinations(arguments, "mobilicities", names, input_paths(arguments))
    project = Project(dataset := read_inputs(arguments))
    tell_report(dataset)
    study, survey = MobilicitiesStudy(project=project, **settings), None
    with progress_bar("Finding trips") as progress:
        study.trips(dataset, progress)
    model = study.atlas(dataset)
    if arguments.survey:
        low, high = arguments.survey
        with progress_bar("Surveying ranks") as progress:
            survey = study.run_survey(dataset, low, high, progress)

    people = dict(funnel(model.travel, model.matrix).itertuples(index=False))
    record = {name: asdict(params) for name, params in settings.items()} | {
        "timezone": model.travel.timezone,
        "people": people,
        "events": event_counts(model.travel, model.matrix),
        "moves_in_silence": int(model.travel.people["unseen_moves"].sum()),
        "relative_error": model.factors.relative_error,
    }
    with then_saving(project, arguments.save):
        folder.write(export_tables(model, survey), record)
        print("People: " + ", ".join(f"{count:,} {stage.lower()}" for stage, count in people.items()) + ".")
        print(f"Wrote {len(model.travel.trips):,} trips and {model.rank} mobilicities to {arguments.out}.")
        print("trips.csv and memberships.csv hold individual data.")
        if survey:
            print(
                f"Suggested rank: {survey.suggestion}{'' if survey.is_stable else ', though none is stable'}."
            )
        if model.sparse_warning:
            print(model.sparse_warning, file=sys.stderr)
