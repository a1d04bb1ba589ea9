"""Files with the same columns, read as one."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import MobilensError
from ..limits import NeedsSetting, NotData, parsing
from ..params import ReadParams
from ..parse.values import is_blank, matches, text
from . import SHAPEFILE_PARTS, open_table
from .files import File, Gatherer
from .frames import from_frame
from .header import UNNAMED
from .table import Table, Tally

Input: TypeAlias = str | PathLike[str] | pd.DataFrame

FILE, ROW = "\0file", "\0row"
"""Columns that any source can give: the number of a row's table, and its own."""
SAMPLE_ROWS, SAMPLED_FILES, FIRST_VALUES = 20_000, 12, 300
BATCH_ROWS = 1_500_000
TABULAR = ("text", "Excel", "Parquet", "data frame", "GeoJSON", "GeoPackage", "shapefile")


@dataclass(frozen=True)
class Source:
    """`chosen` are the roles that the user gave its columns; `scope` is how to address just this source."""

    tables: list[Table]
    scope: str = ""
    chosen: dict[str, str] = field(default_factory=dict)

    @property
    def first(self) -> Table:
        return self.tables[0]

    @property
    def name(self) -> str:
        return (
            f"{self.first.file.name} ({self.first.layer})" if self.first.layer else str(self.first.file.name)
        )

    @cached_property
    def columns(self) -> list[str]:
        return [*self.first.columns, *_partitions(self.first)]

    @property
    def has_header(self) -> bool:
        return not self.columns[0].startswith(UNNAMED)

    @property
    def is_tabular(self) -> bool:
        """Whether its columns are the user's own. The other formats come from loggers, and fix theirs."""
        return self.first.format in TABULAR

    def parts(self, name: str) -> list[str]:
        """The columns behind a role, which may be several, as in `household+member`."""
        return [name] if name in self.columns else name.split("+")

    @cached_property
    def sample(self) -> pa.Table:
        """The first rows of files from all through the source, with `FILE`."""
        count, columns = len(self.tables), [*self.columns, FILE]
        spread = dict.fromkeys(np.linspace(0, count - 1, min(count, SAMPLED_FILES)).astype(int).tolist())
        pieces, size = list[pa.Table](), 0
        for number in list(spread | dict.fromkeys(range(count)))[: 20 * SAMPLED_FILES]:
            with closing(self._pieces([number], columns, Tally())) as scan:
                piece = next(scan, None)
            if piece is not None and (not pieces or piece.schema == pieces[0].schema):
                pieces.append(piece.slice(0, -(-SAMPLE_ROWS // len(spread))))
                if (size := size + len(pieces[-1])) >= SAMPLE_ROWS:
                    break
        empty = {name: pa.array([], pa.int32() if name == FILE else pa.string()) for name in columns}
        return pa.concat_tables(pieces) if pieces else pa.table(empty)

    def batches(self, columns: list[str], tally: Tally) -> Iterator[pa.Table]:
        """Batches of about equal size, however large or small the files are."""
        pending: list[pa.Table] = []
        size = 0
        for piece in self._pieces(range(len(self.tables)), columns, tally):
            if pending and piece.schema != pending[0].schema:
                yield pa.concat_tables(pending)
                pending, size = [], 0
            pending.append(piece)
            size += len(piece)
            if size >= BATCH_ROWS:
                yield pa.concat_tables(pending)
                pending, size = [], 0
        if pending:
            yield pa.concat_tables(pending)

    def _pieces(self, numbers: Iterable[int], columns: list[str], tally: Tally) -> Generator[pa.Table]:
        rows = 0
        for number in numbers:
            table = self.tables[number]
            constants = {FILE: pa.scalar(number, pa.int32()), **_partitions(table)}
            with parsing(str(table.file.name)):
                for piece in table.scan([name for name in columns if name in table.columns], tally):
                    for name in constants.keys() & set(columns):
                        piece = piece.append_column(name, pa.repeat(constants[name], len(piece)))
                    if ROW in columns:
                        piece = piece.append_column(ROW, pa.array(rows + 1 + np.arange(len(piece))))
                    if len(piece):
                        rows += len(piece)
                        yield piece.select(columns)

    def cells(self, column: str, rows: int | None = None) -> pa.Array:
        """A column of the sample, or of its first rows, as text; empty cells where it cannot be text."""
        if (column, rows) not in self._texts:
            values = self.sample[column][:rows]
            try:
                self._texts[column, rows] = text(values)
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
                self._texts[column, rows] = pa.repeat("", len(values))
        return self._texts[column, rows]

    @cached_property
    def _texts(self) -> dict[tuple[str, int | None], pa.Array]:
        return {}

    def first_values(self, column: str) -> pa.Array:
        """Its first cells that are not blank, which are enough to tell what it holds."""
        cells = self.cells(column, FIRST_VALUES)
        if (blank := is_blank(cells)).all():
            blank = is_blank(cells := self.cells(column))
        return cells.filter(~blank)[:FIRST_VALUES] if blank.any() else cells

    def distinct(self, *columns: str) -> int:
        """How many values the columns take together in the sample."""
        return len(
            pa.table({name: self.cells(name) for name in columns})
            .group_by(list(dict.fromkeys(columns)))
            .aggregate([])
        )

    def share(self, column: str, pattern: str) -> float:
        """Of its first values, the share that match."""
        cells = self.first_values(column)
        return float(matches(cells, pattern).mean()) if len(cells) else 0.0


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
        tally.pass_over(reason)
    if len(passed_over) > 5:
        tally.pass_over(f"{len(passed_over) - 5:,} more files.")
    groups = defaultdict(list)
    for table in tables:
        groups[
            table.format,
            table.layer,
            table.crs,
            _starts_with_a_time(table),
            *table.columns,
            *_partitions(table),
        ].append(table)
    return [Source(group) for group in groups.values()]


def _starts_with_a_time(table: Table) -> bool:
    """With no header, a log and its tower table can have the same columns."""
    if table.format != "text" or not table.columns[0].startswith(UNNAMED):
        return False
    return bool(re.search(rb"\d:\d\d|(?<![.\d])\d{10}", table.file.head(400).replace(b"\0", b"")))


def _tables_in(file: File, params: ReadParams, beside: list[File]) -> list[Table]:
    """Every sheet or layer that may be the one, for the caller to choose among."""
    try:
        return [open_table(file, params, beside)]
    except NeedsSetting as error:
        if error.setting != "layer":
            raise
        return [
            replace(open_table(file, replace(params, layer=name), beside), layer=name)
            for name in error.options
        ]
