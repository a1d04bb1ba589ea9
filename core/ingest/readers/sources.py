"""Files with the same columns, read as one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa

from ...errors import MobilensError
from ..limits import NeedsSetting, NotData, parsing
from ..params import ReadParams
from ..parse.values import flat, text
from . import SHAPEFILE_PARTS, open_table
from .files import File, Gatherer
from .frames import from_frame
from .table import Table, Tally

Input: TypeAlias = str | PathLike[str] | pd.DataFrame

OWNER = "\0owner"
"""The column that says whose file a row came from."""
SAMPLE_ROWS = 20_000
BATCH_ROWS = 1_500_000


@dataclass(frozen=True)
class Source:
    tables: list[Table]

    @property
    def first(self) -> Table:
        return self.tables[0]

    @property
    def name(self) -> str:
        return str(self.first.file.name)

    @cached_property
    def columns(self) -> list[str]:
        return [*self.first.columns, *_partitions(self.first)]

    @cached_property
    def sample(self) -> pa.Table:
        with closing(self.batches(self.columns, Tally(), SAMPLE_ROWS)) as batches:  # type: ignore[type-var]
            empty = pa.table({name: pa.array([], pa.string()) for name in self.columns})
            return next(batches, empty).slice(0, SAMPLE_ROWS)

    def batches(self, columns: list[str], tally: Tally, rows: int = 0) -> Iterator[pa.Table]:
        """Batches of about equal size, however large or small the files are."""
        pending: list[pa.Table] = []
        size = 0
        for piece in self._pieces(columns, tally):
            if pending and piece.schema != pending[0].schema:
                yield pa.concat_tables(pending)
                pending, size = [], 0
            pending.append(piece)
            size += len(piece)
            if size >= (rows or BATCH_ROWS):
                yield pa.concat_tables(pending)
                pending, size = [], 0
        if pending:
            yield pa.concat_tables(pending)

    def _pieces(self, columns: list[str], tally: Tally) -> Iterator[pa.Table]:
        for table in self.tables:
            constants = {OWNER: table.person, **_partitions(table)}
            with parsing(str(table.file.name)):
                for piece in table.scan([name for name in columns if name not in constants], tally):
                    for name in constants.keys() & set(columns):
                        piece = piece.append_column(name, pa.repeat(constants[name], len(piece)))
                    if len(piece):
                        yield piece.select(columns)

    def cells(self, column: str) -> pa.Array:
        """A column of the sample as text; empty cells where it cannot be text."""
        try:
            return text(self.sample[column])
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return pa.repeat("", len(flat(self.sample[column])))


def _partitions(table: Table) -> dict[str, str]:
    """Folders such as `date=2024-01-01` stand for columns."""
    pairs = (part.partition("=") for part in table.file.name.parent.parts)
    return {name: unquote(value) for name, equals, value in pairs if equals and name not in table.columns}


def open_sources(inputs: Sequence[Input], params: ReadParams, scratch: Path, tally: Tally) -> list[Source]:
    gatherer = Gatherer(scratch)
    files = [
        file for each in inputs if not isinstance(each, pd.DataFrame) for file in gatherer.files(Path(each))
    ]
    with parsing("The data frame"):
        tables = [from_frame(each) for each in inputs if isinstance(each, pd.DataFrame)]
    passed_over = []
    for file in files:
        if file.suffix in SHAPEFILE_PARTS or (file.name.name == "labels.txt" and not file.named_by_user):
            continue
        try:
            tables += _tables_in(file, params, files)
        except NotData as error:
            passed_over.append(str(error))
    if not tables:
        raise MobilensError(passed_over[0] if passed_over else "The input holds no files to read.")
    for reason in passed_over[:5]:
        tally.note(f"Not read: {reason}")
    if len(passed_over) > 5:
        tally.note(f"Not read: {len(passed_over) - 5:,} more files.")
    groups = defaultdict(list)
    for table in _with_owners(tables, params.person_from):
        groups[table.format, table.layer, table.crs, *table.columns, *_partitions(table)].append(table)
    return [Source(group) for group in groups.values()]


def _tables_in(file: File, params: ReadParams, beside: list[File]) -> list[Table]:
    """Every sheet or layer that may be the one, for the caller to choose among."""
    try:
        return [open_table(file, params, beside)]
    except NeedsSetting as error:
        if error.setting != "layer":
            raise
        return [
            replace(open_table(file, replace(params, layer=name), beside), layer=name) for name in error.options
        ]


def _with_owners(tables: list[Table], rule: str) -> list[Table]:
    """Name the person behind each file, for tables that have no person column."""
    stems = Counter(table.file.plain_name.stem for table in tables)

    def owner(table: Table) -> str:
        name = table.file.plain_name
        top = name.stem if table.file.named_by_user else name.parts[0]
        folders = [part for part in name.parent.parts if "=" not in part]
        if table.file.named_by_user and (rule == "folder" or stems[name.stem] > 1):
            folders = [table.file.path.resolve().parent.name]
        if rule == "input":
            return tables[0].file.plain_name.parts[0].rsplit(".", 1)[0]
        if rule != "auto":
            return name.stem if rule == "file" else folders[-1] if folders else top
        if table.format == "Google Semantic History":
            above = re.split(
                r"(?:^|/)(?:Takeout|Location History|Semantic Location|\d{4}(?:/|$))", "/".join(folders)
            )
            return above[0].rpartition("/")[2] or (folders[0] if folders else "Google history")
        # Tracks, and files named by a date or as parts, are pieces of their folder's person.
        piece = table.format in ("GPX", "KML") or re.match(r"part[-_]|(19|20)\d\d[-_]?[01]\d", name.stem)
        return table.person or (folders[-1] if folders and (piece or stems[name.stem] > 1) else name.stem)

    return [replace(table, person=owner(table)) for table in tables]
