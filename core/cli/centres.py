"""Find each person's activity centres."""

import argparse
import sys
from dataclasses import asdict

from ..centres import CentreParams, Cohort, Settings
from ..centres.groups import join_attributes, parse_edges
from ..data.area import OUTSIDE
from ..data.dataset import Dataset
from ..errors import MobilensError
from ..ingest import dropped_note
from ..ingest.extras import Guesses, attributes_in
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
from .saving import add_destinations, checked_destinations, read_streets, then_saving
from .scope import add_scope_arguments, area_fields, new_document, scope_paths
from .side_files import SideFile

TABLES = ("people", "centres", "scores", "regions", "left_out", "removed")
ATTRIBUTES = SideFile(
    "attributes", "a table of people's attributes, to compare groups", ("layer", "columns", "encoding")
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_destinations(parser)
    parser.add_argument("--validate", action="store_true", help="also test the centres on held-out records")
    ATTRIBUTES.add_arguments(parser)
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
    tell_report(dataset := read_inputs(arguments))
    project = Project(dataset, document := _with_attributes(document, arguments, dataset))
    if dataset.has_lone_trips:
        print(LONE_TRIPS, file=sys.stderr)
    if dataset.kind in ("fixes", "trips"):
        folder.check(["stays"])
    read_streets(project, arguments.streets)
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
        try:
            joined = join_attributes(cohort.people, attributes.table)
        except MobilensError as error:
            advice = f"Is another column the id? {ATTRIBUTES.advice('columns')}"
            raise MobilensError(f"{error} {advice}") from error
        for line in joined.unmatched():
            print(printable(line))
        if "comparisons" not in tables and len(cohort.counted):
            attributes.compare(cohort)  # raises, with the cause
        if line := (attributes.joined(cohort) if "comparisons" in tables else joined).not_compared():
            print(printable(line))


def _with_attributes(document: Document, arguments: argparse.Namespace, dataset: Dataset) -> Document:
    edges = {
        name: parse_edges(edges) for name, _, edges in (each.rpartition("=") for each in arguments.edges)
    }
    if not arguments.attributes:
        return document
    with ATTRIBUTES.reading(arguments) as params:
        table = attributes_in(arguments.attributes, params, guesses := Guesses(), dataset.people)
    sheet = f", in {guesses.layer}" * (len(guesses.layers) > 1)
    print(
        printable(f"The attributes' ids are {guesses.roles['person']}{sheet}. {dropped_note(table)}".strip())
    )
    return document.put(Attributes(table, tuple(arguments.within), edges))


def _document(arguments: argparse.Namespace) -> Document:
    settings = Settings(
        stays=settings_from(arguments, StayParams),
        places=settings_from(arguments, PlaceParams),
        filters=settings_from(arguments, Filters, **area_fields(arguments)),
        centres=settings_from(arguments, CentreParams),
    )
    return new_document(arguments).with_settings(settings)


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
