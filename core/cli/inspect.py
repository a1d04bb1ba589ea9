"""Say what was understood, kept and dropped, without analysing anything."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ..compute.parallel import Progress
from ..data.dataset import Dataset
from ..data.import_report import ImportReport
from ..ingest.summary import (
    ROW_NAMES,
    coverage,
    kept_line,
    read_as,
    towers_line,
    unused_columns,
    used_positions,
)
from ..wording import counted, people_counted
from .inputs import add_input_arguments, printable, read_inputs

LISTED_PEOPLE = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every person's coverage")


def _survey(dataset: Dataset, _: Progress) -> dict[str, Any]:
    lat, lon = used_positions(dataset)
    east = lon % 360
    return {
        "coverage": coverage(dataset),
        "low": [lon.min(), lat.min(), east.min()],
        "high": [lon.max(), lat.max(), east.max()],
    }


def _bounds(parts: list[dict[str, Any]]) -> list[float]:
    """As in GeoJSON, west exceeds east where the box crosses the 180th meridian."""
    west, south, low = np.min([part["low"] for part in parts], axis=0).tolist()
    east, north, high = np.max([part["high"] for part in parts], axis=0).tolist()
    return (
        [low, south, high - 360, north]
        if high - low < min(east - west - 1e-6, 90)
        else [west, south, east, north]
    )


def run(arguments: argparse.Namespace) -> None:
    dataset = read_inputs(arguments)
    parts, report = dataset.map(_survey), dataset.report or ImportReport()
    towers = None if dataset.towers is None else len(dataset.towers)
    people = pd.concat([part["coverage"] for part in parts]).sort_values("person", ignore_index=True)
    for name in people.columns.intersection(["first", "last"]):
        seconds = people[name].dt.tz_convert(None).to_numpy()
        people[name] = np.datetime_as_string(seconds, "s", "UTC")
    facts = {
        "kind": dataset.kind,
        "rows_read": report.rows_read,
        "rows_kept": report.rows_kept,
        "people": len(people),
        "first": people["first"].min() if "first" in people else None,
        "last": people["last"].max() if "last" in people else None,
        "bounds": _bounds(parts),
        "timezone": dataset.timezone,
        "towers": towers,
        "tower_match_rate": report.tower_match_rate if towers else None,
    }
    if arguments.json:
        print(json.dumps(facts | asdict(report) | {"coverage": people.to_dict("records")}, indent=2))
    else:
        print("\n".join(map(printable, _lines(facts, report, people))))


def _lines(facts: dict[str, Any], report: ImportReport, people: pd.DataFrame) -> Iterator[str]:
    yield f"{report.rows_kept:,} {ROW_NAMES[facts['kind']]} of {people_counted(len(people))}"
    if facts["first"]:
        yield f"From {facts['first']} to {facts['last']}; local time is {facts['timezone']}"
    yield "West {:.5f}, south {:.5f}, east {:.5f}, north {:.5f}".format(*facts["bounds"])
    for layout in report.layouts:
        more = f" and {layout.files - 1:,} more" if layout.files > 1 else ""
        yield from ("", f"{layout.name}{more} ({layout.format})")
        yield from (f"  {role:<9} {name}" for role, name in layout.roles.items())
        if unused := unused_columns(layout):
            yield f"  not kept  {', '.join(unused)}"
    yield from ("", kept_line(report))
    for reason, examples in report.examples.items():
        yield from (f"  {reason}: {example}" for example in examples)
    if facts["towers"]:
        yield f"{counted(facts['towers'], 'tower', 'towers')}. {towers_line(report)}"
    yield from (*read_as(facts["kind"], report), *report.notes, "")
    yield from people.head(LISTED_PEOPLE).to_string(index=False).splitlines()
    if len(people) > LISTED_PEOPLE:
        yield f"and {len(people) - LISTED_PEOPLE:,} more; the median is {people['rows'].median():,.0f} rows"
