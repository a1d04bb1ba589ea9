"""CSV and its relatives, streamed by Arrow with every cell as text."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..limits import ROW_BYTES, NotData, check_limit
from ..params import ReadParams
from ..parse.values import numbers
from .decoding import encoding_question, utf8_blocks
from .files import File
from .header import SEARCHED_ROWS, VALUE, find_header, usual
from .splitting import LINE, Settled, Splitter, splitter
from .table import Table, Tally, text_table

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 1 << 24
HEAD_LINES = 1000
SEPARATORS = {"\t": 0.6, ";": 0.4, "|": 0.4, ",": 0.2, " ": -0.3}
"""Each with its head start: the rarer a mark is inside cells, the more it says."""
PLT_PREAMBLE = 6


@dataclass(frozen=True)
class Dialect:
    file: File
    names: list[str]
    skipped_lines: int
    split: Splitter
    encoding: str

    def scan(self, columns: list[str], tally: Tally) -> Iterator[pa.Table]:
        irregular: list[str] = []

        def set_aside(row: Any) -> str:
            irregular.append(row.text)
            return "skip"

        where = pa.csv.ReadOptions(column_names=self.names, block_size=1 << 22)
        what = pa.csv.ConvertOptions(
            include_columns=columns, column_types=dict.fromkeys(columns, pa.string()), check_utf8=False
        )
        for block in (each for each in self._blocks(tally) if each.rows):
            how = pa.csv.ParseOptions(
                delimiter=self.split.separator,
                newlines_in_values=block.may_span_lines,
                invalid_row_handler=set_aside,
            )
            yield pa.csv.read_csv(pa.BufferReader(block.rows), where, how, what)
            if irregular:
                yield self._mended(irregular, tally).select(columns)
                irregular.clear()

    def _blocks(self, tally: Tally) -> Iterator[Settled]:
        """Runs of whole rows. Arrow's own streaming reader uses one core, and reads on after it is closed."""
        blocks, rest = _line_blocks(self.file, self.encoding, HEAD_BYTES), b""
        head = next(blocks, b"")
        skipped = sum(len(line[0]) for line in islice(LINE.finditer(head), self.skipped_lines))
        for block in chain([head[skipped:]], blocks):
            settled = self.split.settled(rest + _tidied(block, self.split.separator), tally, final=False)
            yield settled
            rest = settled.rest
        yield self.split.settled(rest, tally, final=True)

    def _mended(self, texts: list[str], tally: Tally) -> pa.Table:
        """Rows that only lack or add empty cells at the end."""
        width, rows, misfits = len(self.names), [], []
        for cells in (row for text in texts for row in self.split.apart(text, width)):
            if "".join(cells[width:]).strip():
                misfits.append(len(cells))
            elif len(cells) > 1 or cells[0].strip():
                rows.append((cells + [""] * width)[:width])
        tally.drop("more cells than the header", len(misfits), (f"{n} cells, not {width}" for n in misfits))
        return text_table(self.names, rows)


def _line_blocks(file: File, encoding: str, first_size: int) -> Generator[bytes, None, None]:
    """Runs of whole lines."""
    rest = b""
    for block in utf8_blocks(file, encoding, first_size, BLOCK_BYTES):
        block = rest + block
        mark = b"\n" if b"\n" in block else b"\r"
        for at in range(0, len(block), ROW_BYTES):  # a longer line lies across one of these
            length = (block.find(mark, at) + 1 or len(block)) - block.rfind(mark, 0, at) - 1
            check_limit(length, ROW_BYTES, f"A row of {file.name} has too many bytes")
        if end := block.rfind(mark) + 1:
            yield block[:end]
        rest = block[end:]
    if rest:
        yield rest + b"\n"


def _head(file: File, encoding: str, size: int, lines: int) -> list[bytes]:
    """The first lines, and at least one more than `lines` unless the file has no more."""
    found: list[bytes] = []
    with closing(_line_blocks(file, encoding, size)) as blocks:
        while len(found) <= lines and (block := next(blocks, b"")):
            found += block.splitlines(keepends=True)
    return found[:HEAD_LINES]


def _tidied(block: bytes, separator: str) -> bytes:
    """Between columns that are lined up, a run of spaces is one separator. A space hides no quote."""
    if separator != " ":
        padded = f'{separator} "'.encode()
        return block.replace(padded, padded.replace(b" ", b"")) if padded in block[:4096] else block
    while b"  " in block:
        block = block.replace(b"  ", b" ")
    for end in (b"\n", b"\r"):
        block = block.replace(end + b" ", end).replace(b" " + end, end)
    return block.lstrip(b" ")


def read_text(file: File, params: ReadParams) -> Table:
    head = b"".join(lines := _head(file, params.encoding, HEAD_BYTES, 2))
    if not head.strip() and len(lines) < HEAD_LINES:
        raise NotData(f"{file.name} is empty.")
    if head.count(b"\0", 0, 1000) > min(len(head), 1000) / 10:  # as in UTF-16 without its mark
        raise (
            encoding_question(file)
            if file.suffix in (".csv", ".tsv")
            else NotData(f"{file.name} is not text.")
        )
    tried = {each: _first_rows(head, each) for each in SEPARATORS if each.encode() in head}
    fits = {each: fit + SEPARATORS[each] for each in tried if (fit := _fit(tried[each][0]))}
    if not fits:
        raise NotData(f"{file.name} is not a table: it has no columns between commas, semicolons or tabs.")
    separator = max(fits, key=lambda each: fits[each])
    rows, ends = tried[separator]
    first, names = find_header(rows)
    if not any(cell.strip() for row in rows[first:] for cell in row) and len(lines) < HEAD_LINES:
        raise NotData(f"{file.name} has a header but no rows.")
    skipped = len(_tidied(head, separator)[: [0, *ends][first]].splitlines())
    widths = [len(row) for row in rows[first:] if len(row) > 1]
    split = splitter(separator, usual(widths), min(widths, default=0))
    if separator == " " and len(names) < split.width:
        names = _with_dates(names, rows[-1])
    dialect = Dialect(file, names, skipped, split, params.encoding)
    return Table(file=file, format="text", columns=names, scan=dialect.scan)


def _with_dates(names: list[str], row: list[str]) -> list[str]:
    """Spaces part a time into a date and a clock, under one name."""
    dates = [at for at, pair in enumerate(pairwise(row)) if re.match(r"\d+[-/.]\S+ \d\d?:", " ".join(pair))]
    names = list(names)
    for at, name in zip(dates, ("date", "end date"), strict=False):
        names.insert(at, name if name not in names else f"{name} #{at + 1}")
    return names


def _first_rows(head: bytes, separator: str) -> tuple[list[list[str]], list[int]]:
    """Rows and where they end, without empty lines and comments. A header may be written as a comment."""
    found, plain = [], []
    for cells, end in splitter(separator).rows(_tidied(head, separator)):
        if any(cells):
            found.append((cells, end))
            plain += [len(cells)] * (cells[0][:1] != "#")
        if len(plain) == SEARCHED_ROWS:
            break
    split = splitter(separator, usual(plain or (len(cells) for cells, _ in found)))
    comments = [cells[0][:1] == "#" and split.is_comment(separator.join(cells)) for cells, _ in found]
    kept = [row for row, comment in zip(found, comments, strict=True) if not comment][:SEARCHED_ROWS]
    if kept and (start := comments.index(False)) and any(map(VALUE.fullmatch, kept[0][0])):
        cells, end = found[start - 1]
        names = split.cells(separator.join(cells).lstrip("# "))
        kept[:0] = [(names, end)] * (len(names) == split.width and not any(map(VALUE.fullmatch, names)))
    return [cells for cells, _ in kept], [end for _, end in kept]


def _fit(rows: list[list[str]]) -> float:
    """How far these are a table: rows of one width, under a header as wide, with numbers and times alone."""
    widths = [len(row) for row in rows if len(row) > 1]
    if len(widths) < 0.3 * len(rows) or not widths:
        return 0
    width = usual(widths)
    top = next(row for row in rows if len(row) >= width)
    headed = sum(bool(re.search(r"\d", cell)) for cell in top) < len(top) / 2
    headed &= not re.search(r"\d[-/.,:]\d+[-/.,:]\d|\d{5}", " ".join(top))
    cells = [cell.strip() for row in rows[-5:] for cell in row]
    values = sum(bool(VALUE.fullmatch(cell)) for cell in cells) / len(cells)
    return (widths.count(width) + headed * sum(each <= len(top) for each in widths)) / len(rows) + values


def read_plt(file: File, _: ReadParams) -> Table:
    """OziExplorer's tracks, and GeoLife's Data/PERSON/Trajectory/*.plt: a preamble, then fixes in UTC."""
    encoding = "latin-1"  # only its digits are read
    fixes = [line for line in _head(file, encoding, 1024, PLT_PREAMBLE + 1)[PLT_PREAMBLE:] if line.strip()]
    if not fixes:
        raise NotData(f"{file.name} has no fixes.")
    folders = (file.path.resolve() if file.named_by_user else file.name).parts[:-1]
    if len(folders) > 1 and folders[-1].lower() == "trajectory":
        person = folders[-2]
    else:
        person = file.name.stem if file.named_by_user else folders[-1]
    known: dict[str, Any] = {"file": file, "timezone": "UTC", "person": person}
    if re.search(rb",\d{4}-\d\d-\d\d,\d\d:", fixes[0]):
        names = ["lat", "lon", "break", "feet", "days", "date", "time"]
        scan = Dialect(file, names, PLT_PREAMBLE, splitter(",", len(names)), encoding).scan
        return Table(format="GeoLife", columns=["lat", "lon", "date", "time"], scan=scan, **known)
    # OziExplorer spells its dates in the computer's language, so its count of days since 1900 is read.
    names = ["lat", "lon", "break", "feet", "time", *map(str, range(fixes[0].count(b",") - 4))]
    dialect = Dialect(file, names, PLT_PREAMBLE, splitter(",", len(names)), encoding)

    def timed(columns: list[str], tally: Tally) -> Iterator[pa.Table]:
        for rows in dialect.scan(["lat", "lon", "time"], tally):
            seconds = np.rint((numbers(rows["time"]) - 25_569) * 86_400)
            yield rows.set_column(2, "time", pa.array(seconds)).select(columns)

    return Table(format="OziExplorer", columns=["lat", "lon", "time"], scan=timed, **known)
