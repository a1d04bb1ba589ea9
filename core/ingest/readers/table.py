"""What every reader gives: a table that can be scanned in batches, and a tally of dropped rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pyarrow as pa

from ...data.import_report import EXAMPLES, ImportReport
from .files import File


@dataclass
class Tally:
    report: ImportReport = field(default_factory=ImportReport)

    def drop(self, reason: str, count: int, examples: Iterable[str] = ()) -> None:
        if count:
            shown = [example[:200] for example in islice(examples, EXAMPLES)]
            self.report += ImportReport(dropped={reason: int(count)}, examples={reason: shown})

    def note(self, note: str) -> None:
        self.report += ImportReport(notes=[note])

    def pass_over(self, what: str) -> None:
        self.report += ImportReport(notes=[f"Not read: {what}"], unread=[f"Not read: {what}"])


Scan = Callable[[list[str], Tally], Iterator[pa.Table]]
"""Yields the wanted columns, batch by batch, and tallies the rows that it cannot give."""


@dataclass(frozen=True, kw_only=True)
class Table:
    """`crs`, `timezone` and `person` are set where the format itself settles them."""

    file: File
    format: str
    columns: list[str]
    scan: Scan
    crs: str = ""
    timezone: str = ""
    person: str = ""
    geometry: str = ""
    """The column that `crs` belongs to, where it need not be called `geometry`."""
    layer: str = ""
    """Its name, where its file holds several sheets or layers."""
    layers: tuple[str, ...] = ()
    """Every sheet or layer of its file, even those that do not look like location data."""


def held(
    file: File, format: str, rows: pa.Table, dropped: dict[str, int] | None = None, **known: Any
) -> Table:
    """A table that is already in memory, with the count of what else its file held."""

    def scan(columns: list[str], tally: Tally) -> Iterator[pa.Table]:
        for reason, count in (dropped or {}).items():
            tally.drop(reason, count)
        for start in range(0, len(rows), 500_000):
            yield rows.select(columns).slice(start, 500_000)

    return Table(file=file, format=format, columns=rows.column_names, scan=scan, **known)


def streamed(
    file: File,
    format: str,
    columns: list[str],
    rows: Callable[[Tally], Iterator[tuple[Any, ...]]],
    **known: Any,
) -> Table:
    """A table from a parser that yields one row of plain values at a time."""

    def scan(wanted: list[str], tally: Tally) -> Iterator[pa.Table]:
        stream = rows(tally)
        while batch := list(islice(stream, 25_000)):
            yield text_table(columns, batch).select(wanted)

    return Table(file=file, format=format, columns=columns, scan=scan, **known)


def text_table(columns: list[str], rows: list[Any]) -> pa.Table:
    cells = zip(*rows, strict=True) if rows else [[] for _ in columns]
    return pa.table([_texts(each) for each in cells], names=columns)


def _texts(cells: Any) -> pa.Array:
    try:
        return pa.array(cells).cast(pa.string())
    except (pa.ArrowException, OverflowError):  # values of mixed types
        return pa.array([None if cell is None else str(cell) for cell in cells], pa.string())
