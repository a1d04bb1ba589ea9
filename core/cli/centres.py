"""Find each person's activity centres."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from ..centres import CentreParams, Cohort, Settings
from ..centres.groups import join_attributes, parse_edges
from ..data.area import OUTSIDE
from ..errors import MobilensError
from ..ingest import dropped_note, read_table
from ..stays import Filters, PlaceParams, StayParams
from ..views.centres.findings import LONE_TRIPS, cohort_finding, confidence_note, outsiders_note
from ..views.in_force import in_force
from ..wording import counted, people_counted
from ..workshop.document import Document
from ..workshop.exports import cohort_tables
from ..workshop.items import Attributes
from ..workshop.project import Project
from .inputs import add_input_arguments, input_paths, printable, read_inputs, tell_report
from .options import add_settings, progress_bar, settings_from
from .saving import add_destinations, checked_destinations, then_saving
from .scope import add_scope_arguments, area_fields, new_document, scope_paths

TABLES = ("people", "centres", "scores", "regions", "left_out", "removed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_destinations(parser)
    parser.add_argument("--validate", action="store_true", help="also test the centres on held-out records")
    parser.add_argument(
        "--attributes", type=Path, metavar="FILE", help="a table of people's attributes, to compare groups"
    )
    parser.add_argument(
        "--within",
        action="append",
        default=[],
        metavar="NAME",
        help="compare separately within this attribute",
    )
    parser.add_argument(
        "--edges", action="append", default=[], metavar="NAME=A,B", help="where to cut a numeric attribute"
    )
    add_scope_arguments(parser)
    for params, title in (
        (CentreParams, "centres"),
        (StayParams, "stays"),
        (PlaceParams, "places"),
        (Filters, "filters"),
    ):
        add_settings(parser, params, title)


def run(arguments: argparse.Namespace) -> None:
    inputs = [*input_paths(arguments), *scope_paths(arguments), *filter(None, [arguments.attributes])]
    optional = {"validation": arguments.validate, "comparisons": arguments.attributes}
    names = [*TABLES, *(name for name, asked in optional.items() if asked)]
    folder, document = checked_destinations(arguments, "centres", names, inputs), _document(arguments)
    project = Project(dataset := read_inputs(arguments), document)
    tell_report(dataset)
    if dataset.has_lone_trips:
        print(LONE_TRIPS, file=sys.stderr)
    if dataset.kind in ("fixes", "trips"):
        folder.check(["stays"])
    with progress_bar(f"Centres of {len(dataset.people):,} people") as progress:
        cohort = project.centres.cohort(dataset, validate=arguments.validate, progress=progress)
    if cohort.people.empty:
        reasons = "; ".join(
            f"{reason} ({count:,})" for reason, count in cohort.left_out["reason"].value_counts().items()
        )
        raise MobilensError(f"Nobody has a place: {reasons}.")
    tables = cohort_tables(cohort, document.attributes)
    with then_saving(project, arguments.save):
        folder.write(tables, asdict(cohort.settings))
        print(
            f"{cohort_finding(cohort)}. Places are "
            f"weighed by {'the file' if cohort.weighed_by == 'weight' else cohort.weighed_by}."
        )
        for line in _caveats(cohort):
            print(printable(line))
        print(
            f"Wrote {', '.join(f'{name}.csv' for name in tables)} to {arguments.out}. "
            "They hold individual data."
        )
    # Last, so that a fault in the attribute table does not cost a long run its other results.
    if attributes := document.attributes:
        for line in join_attributes(cohort.people, attributes.table).unmatched():
            print(printable(line))
        if "comparisons" not in tables and len(cohort.counted):
            attributes.compare(cohort)  # raises, with the cause


def _document(arguments: argparse.Namespace) -> Document:
    attributes = read_table(arguments.attributes) if arguments.attributes else None
    if attributes is not None and (note := dropped_note(attributes)):
        print(printable(note))
    settings = Settings(
        stays=settings_from(arguments, StayParams),
        places=settings_from(arguments, PlaceParams),
        filters=settings_from(arguments, Filters, **area_fields(arguments)),
        centres=settings_from(arguments, CentreParams),
    )
    edges = {
        name: parse_edges(edges) for name, _, edges in (each.rpartition("=") for each in arguments.edges)
    }
    document = new_document(arguments).with_settings(settings)
    return (
        document
        if attributes is None
        else document.put(Attributes(attributes, tuple(arguments.within), edges))
    )


def _caveats(cohort: Cohort) -> list[str]:
    lines = [
        f"{in_force(cohort.settings, cohort.area)} {outsiders_note(cohort)}".strip(),
        confidence_note(cohort),
    ]
    if cohort.settings.is_published and cohort.settings.places.grouping != "infomap":
        lines.append('Places are connected groups, not Infomap\'s: that needs pip install ".[infomap]".')
    lines += [
        f"Removed {counted(row.records, 'record')}: {row.filter}."
        for row in cohort.removed.itertuples()
        if row.records and row.filter != OUTSIDE
    ]
    lines += [
        f"Left out {people_counted(count)}: {reason}."
        for reason, count in cohort.left_out["reason"].value_counts().items()
    ]
    if far := (cohort.people["far_share"] > 0).sum():
        lines.append(f"Other regions are set aside for {people_counted(far)}; regions.csv lists them.")
    if cohort.validation is not None:
        unsplit = cohort.validation["not_split"].value_counts().drop("", errors="ignore")
        lines += [
            f"Too few records to split for {people_counted(count)}: {reason}."
            for reason, count in unsplit.items()
        ]
    return [line for line in lines if line]
