"""Find the mobilicities of a tower log, GPS traces or a table of trips."""

import argparse
import re
import sys
from dataclasses import asdict, replace
from typing import Any

from ..data.area import AreaParams
from ..mobilicities import recipes
from ..mobilicities.activity import event_counts, funnel
from ..mobilicities.exports import export_tables
from ..mobilicities.params import MOST_RANK, FactorParams, GridParams, MatrixParams, TripParams
from ..views.in_force import in_force
from ..views.mobilicities.findings import is_doubtful, routes_note, stability_note, trips_outside_note
from ..wording import counted
from ..workshop.project import Project
from ..workshop.studies import MobilicitiesStudy
from .inputs import add_input_arguments, input_paths, printable, read_inputs, tell_report
from .options import add_settings, progress_bar, settings_from
from .saving import add_destinations, checked_destinations, read_streets, then_saving
from .scope import add_scope_arguments, area_fields, new_document, scope_paths

TABLES = ("mobilicities", "mobilicity_summary", "memberships", "trips")
GROUPS = {
    "factor_params": (FactorParams, "mobilicities"),
    "matrix_params": (MatrixParams, "waypoints"),
    "trip_params": (TripParams, "trips"),
    "grid_params": (GridParams, "grid"),
    "area": (AreaParams, "study area"),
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
    add_scope_arguments(parser)
    for params, title in GROUPS.values():
        add_settings(parser, params, title)


def run(arguments: argparse.Namespace) -> None:
    settings: dict[str, Any] = {
        name: settings_from(arguments, params) for name, (params, _) in GROUPS.items()
    }
    settings["area"], document = replace(settings["area"], **area_fields(arguments)), new_document(arguments)
    names = [*TABLES, *(["ranks"] if arguments.survey else [])]
    folder = checked_destinations(
        arguments, "mobilicities", names, [*input_paths(arguments), *scope_paths(arguments)]
    )
    project = Project(dataset := read_inputs(arguments), document)
    tell_report(dataset)
    study, survey = MobilicitiesStudy(project=project, **settings), None
    read_streets(project, arguments.streets)
    with progress_bar("Finding trips") as progress:
        study.trips(dataset, progress)
    model = study.atlas(dataset)
    if arguments.survey:
        low, high = arguments.survey
        with progress_bar("Surveying ranks") as progress:
            survey = study.run_survey(dataset, low, high, progress)

    travel, stability = study.trips(dataset), project.results.get(recipes.stability(dataset, study.settings))
    people = dict(funnel(travel, model.matrix).itertuples(index=False))
    record = {name: asdict(params) for name, params in settings.items()} | {
        "timezone": model.travel.timezone,
        "people": people,
        travel.row_name: event_counts(model.travel, model.matrix),
        "moves_in_silence": int(model.travel.people["unseen_moves"].sum()),
        "waypoints_filtered_out": model.matrix.dropped,
        "study_area": travel.area.words or "everything",
        "trips_outside": travel.trips_outside,
        "pool_km": model.matrix.pool_km,
        "relative_error": model.factors.relative_error,
        "stability": stability,
    }
    made = counted(model.rank, "mobilicity", "mobilicities")
    with then_saving(project, arguments.save):
        folder.write(export_tables(model, survey), record)
        print("People: " + ", ".join(f"{count:,} {stage.lower()}" for stage, count in people.items()) + ".")
        print(f"Wrote {counted(len(travel.trips), 'trip')} and {made} to {arguments.out}.")
        if routes := routes_note(travel):
            print(routes)
        print("trips.csv and memberships.csv hold individual data.")
        if survey:
            print(
                f"Suggested rank: {survey.suggestion}{'' if survey.is_stable else ', though none is stable'}."
            )
        if only := in_force(study.settings, travel.area, min_waypoints=study.matrix_params.min_waypoints):
            print(printable(f"{only} {trips_outside_note(travel)}".strip()))
        print(
            stability_note(model, stability), file=sys.stderr if is_doubtful(model, stability) else sys.stdout
        )
