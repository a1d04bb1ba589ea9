"""Find each person's activity centres."""

import argparse
from dataclasses import asdict
from functools import partial
from pathlib import Path

import shapely

from ..centres import CentreParams, Cohort, Settings, fit_cohort
from ..centres.cohort import merge_cohorts
from ..centres.groups import join_attributes, parse_edges
from ..centres.study import CentresStudy
from ..data.dataset import Dataset
from ..errors import MobilensError
from ..ingest import dropped_note, read_layer, read_table
from ..stays import Filters, PlaceParams, StayParams
from ..wording import counted, people_counted
from ..workshop.tables import write_results
from .inputs import add_input_arguments, input_paths, map_input, printable, read_inputs
from .options import add_settings, progress_bar, settings_from
from .saving import add_save, save_if_asked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the tables")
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
    parser.add_argument("--area", type=Path, metavar="FILE", help="polygons of the study area")
    add_save(parser)
    for params, title in (
        (CentreParams, "centres"),
        (StayParams, "stays"),
        (PlaceParams, "places"),
        (Filters, "filters"),
    ):
        add_settings(parser, params, title)


def run(arguments: argparse.Namespace) -> None:
    study = _study(arguments)
    arguments.out.mkdir(parents=True, exist_ok=True)  # fail now rather than after the work
    work = partial(_fit, study.settings, arguments.validate)
    dataset = read_inputs(arguments) if arguments.save else None
    cohort = study.last_cohort = (
        work(dataset) if dataset else merge_cohorts(map_input(arguments, work, "Parts"))
    )
    if cohort.people.empty:
        reasons = "; ".join(
            f"{reason} ({count:,})" for reason, count in cohort.left_out["reason"].value_counts().items()
        )
        raise MobilensError(f"Nobody has a place: {reasons}.")
    inputs = [*input_paths(arguments), *filter(None, [arguments.attributes, arguments.area])]
    tables = study.tables()
    write_results(arguments.out, "centres", tables, asdict(study.settings), inputs=inputs)
    polycentric = (cohort.people["k"] > 1).sum()
    print(
        f"{polycentric:,} of {len(cohort.people):,} people have more than one centre; places are "
        f"weighed by {'the file' if cohort.weighed_by == 'weight' else cohort.weighed_by}."
    )
    for line in _caveats(cohort):
        print(printable(line))
    print(
        f"Wrote {', '.join(f'{name}.csv' for name in tables)} to {arguments.out}. They hold individual data."
    )
    save_if_asked(arguments, dataset=dataset, centres=study)
    # Last, so that a fault in the attribute table does not cost a long run its other results.
    if study.attributes is not None:
        for line in join_attributes(cohort.people, study.attributes).unmatched():
            print(printable(line))
        if "comparisons" not in tables:
            study.comparisons(cohort)  # raises, with the cause


def _study(arguments: argparse.Namespace) -> CentresStudy:
    zones = read_layer(arguments.area) if arguments.area else None
    attributes = read_table(arguments.attributes) if arguments.attributes else None
    for table in (zones, attributes):
        if table is not None and (note := dropped_note(table)):
            print(printable(note))
    area = None if zones is None else shapely.union_all(zones.make_valid())
    if area is not None and not area.area:
        raise MobilensError(f"{arguments.area.name} has no polygon to serve as the study area.")
    return CentresStudy(
        stays=settings_from(arguments, StayParams),
        places=settings_from(arguments, PlaceParams),
        filters=settings_from(arguments, Filters, area_wkt=area.wkt if area else ""),
        centres=settings_from(arguments, CentreParams),
        attributes=attributes,
        within=tuple(arguments.within),
        edges={
            name: parse_edges(edges) for name, _, edges in (each.rpartition("=") for each in arguments.edges)
        },
    )


def _fit(settings: Settings, validate: bool, dataset: Dataset) -> Cohort:
    with progress_bar(f"Centres of {len(dataset.people):,} people") as progress:
        return fit_cohort(dataset, settings, validate=validate, progress=progress)


def _caveats(cohort: Cohort) -> list[str]:
    lines = [
        f"Removed {counted(row.records, 'record')}: {row.filter}."
        for row in cohort.removed.itertuples()
        if row.records
    ]
    lines += [
        f"Left out {people_counted(count)}: {reason}."
        for reason, count in cohort.left_out["reason"].value_counts().items()
    ]
    if far := (cohort.people["far_share"] > 0).sum():
        lines.append(f"Far trips are set aside for {people_counted(far)}; --keep-far-trips keeps them.")
    if cohort.validation is not None:
        unsplit = cohort.validation["not_split"].value_counts().drop("", errors="ignore")
        lines += [
            f"Too few records to split for {people_counted(count)}: {reason}."
            for reason, count in unsplit.items()
        ]
    return lines
