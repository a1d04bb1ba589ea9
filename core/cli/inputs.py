"""The options of every command that reads location data."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..data.dataset import Dataset
from ..data.import_report import ImportReport
from ..errors import MobilensError
from ..ingest import ReadParams, map_people, read
from ..ingest.infer.names import ROLES
from ..ingest.summary import kept_line, towers_line
from .options import add_settings, progress_bar, row_counter, settings_from

R = TypeVar("R")


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or archives")
    parser.add_argument("--towers", type=Path, metavar="FILE", help="the table that places a log's towers")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help=f"a column's role, one of: {', '.join(ROLES)}. ROLE= uses no column for it",
    )
    add_settings(parser, ReadParams, "reading")
    large = parser.add_argument_group("large input")
    large.add_argument("--parts", type=int, metavar="N", help="split people into N parts (default: by size)")
    large.add_argument("--scheduler", metavar="ADDRESS", help="work on the parts on this Dask cluster")
    large.add_argument(
        "--scratch", type=Path, metavar="DIR", help="a folder for the parts, seen by all workers"
    )


def input_paths(arguments: argparse.Namespace) -> list[Path]:
    return [*arguments.inputs, *([arguments.towers] if arguments.towers else [])]


def _read_params(arguments: argparse.Namespace) -> ReadParams:
    columns = {}
    for pair in arguments.column:
        role, equals, name = pair.partition("=")
        if not equals:
            raise MobilensError(f"--column takes ROLE=NAME, as in person=user_id, not {pair!r}.")
        columns[{"start": "time"}.get(role, role)] = name
    return settings_from(arguments, ReadParams, columns=columns)


def read_inputs(arguments: argparse.Namespace) -> Dataset:
    """The whole input, in memory."""
    with row_counter() as on_rows:
        dataset = read(
            *arguments.inputs, towers=arguments.towers, on_rows=on_rows, **vars(_read_params(arguments))
        )
    _tell(dataset.report or ImportReport())
    return dataset


def map_reported(
    arguments: argparse.Namespace, work: Callable[[Dataset], R], label: str
) -> tuple[list[R], ImportReport]:
    with row_counter() as on_rows, progress_bar(label) as progress:
        return map_people(
            work,
            arguments.inputs,
            _read_params(arguments),
            towers=arguments.towers,
            parts=arguments.parts,
            scheduler=arguments.scheduler,
            scratch=arguments.scratch,
            progress=progress,
            on_rows=on_rows,
        )


def map_input(arguments: argparse.Namespace, work: Callable[[Dataset], R], label: str = "Working") -> list[R]:
    """`work` of each part of the input. Parts hold different people, in no order; `work` must pickle."""
    results, report = map_reported(arguments, work, label)
    _tell(report)
    return results


def printable(text: str) -> str:
    """A file's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _tell(report: ImportReport) -> None:
    for line in (kept_line(report), *([towers_line(report)] if report.missing_towers else []), *report.notes):
        print(printable(line), file=sys.stderr)
