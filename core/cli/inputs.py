"""The options of every command that reads location data."""

import argparse
import sys
from pathlib import Path

from ..data.dataset import Dataset
from ..data.import_report import ImportReport
from ..errors import MobilensError
from ..ingest import ReadParams, read
from ..ingest.infer.names import ROLES
from ..ingest.summary import kept_line, read_as, towers_line
from .options import add_settings, progress_bar, row_counter, settings_from


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or archives")
    parser.add_argument(
        "--towers",
        "--stops",
        type=Path,
        metavar="FILE",
        help="the table that places a log's towers, or trips' stops",
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help=f"a column's role, one of: {', '.join(ROLES)}. ROLE= uses no column for it, and ROLE=A+B two."
        " towers:ROLE is for the tower table, and 2:ROLE for the second layout of files",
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
    """The whole input: in memory, or in parts on disk if it is large."""
    with row_counter() as on_rows, progress_bar("Checking") as progress:
        return read(
            *arguments.inputs,
            towers=arguments.towers,
            parts="auto" if arguments.parts is None else arguments.parts,
            scratch=arguments.scratch,
            scheduler=arguments.scheduler,
            on_rows=on_rows,
            progress=progress,
            **vars(_read_params(arguments)),
        )


def printable(text: str) -> str:
    """A file's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def tell_report(dataset: Dataset) -> None:
    report = dataset.report or ImportReport()
    missing = [towers_line(report)] if report.missing_towers else []
    for line in (kept_line(report), *missing, *read_as(dataset.kind, report), *report.notes):
        print(printable(line), file=sys.stderr)
