"""CSV and its relatives, streamed by Arrow with every cell as text."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from ..limits import ROW_BYTES, NeedsSetting, NotData, check_limit
from ..params import ReadParams
from .files import File
from .header import SEARCHED_ROWS, find_header
from .table import Table, Tally, text_table

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 1 << 24
SEPARATORS = "\t;|,"


@dataclass(frozen=True)
class Dialect:
    file: File
    names: list[str]
    skipped_lines: int
    separator: str = ","
    encoding: str = "utf8"

    def scan(self, columns: list[str], tally: Tally) -> Iterator[pa.Table]:
        irregular: list[str] = []

        def set_aside(row: Any) -> str:
            irregular.append(row.text)
            return "skip"

        where = pa.csv.ReadOptions(column_names=self.names, block_size=1 << 22)
        what = pa.csv.ConvertOptions(
            include_columns=columns, column_types=dict.fromkeys(columns, pa.string())
        )
        for block, quoted in self._blocks():
            how = pa.csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=quoted, invalid_row_handler=set_aside
            )
            yield pa.csv.read_csv(pa.BufferReader(block), where, how, what)
            if irregular:
                yield self._mended(irregular, tally).select(columns)
                irregular.clear()

    def _blocks(self) -> Iterator[tuple[pa.Buffer, bool]]:
        """Runs of whole rows in UTF-8, and whether they hold quotes. Arrow's own streaming reader uses one
        core, and keeps reading ahead after it is closed.
        """
        with self.file.open() as raw:
            plain = self.encoding == "utf8"
            stream = raw if plain else pa.transcoding_input_stream(pa.PythonFile(raw), self.encoding, "utf8")
            block = stream.read(HEAD_BYTES)
            rest = b"".join(block.splitlines(keepends=True)[self.skipped_lines :])
            size = HEAD_BYTES
            while more := stream.read(size):
                block, size = rest + more, BLOCK_BYTES
                end = _last_row_end(block)
                check_limit(len(block) - end, ROW_BYTES, f"A row of {self.file.name} has too many bytes")
                if end:
                    yield _buffer(block, end)
                rest = block[end:]
            if rest.strip():
                yield _buffer(rest + b"\n", len(rest) + 1)

    def _mended(self, texts: list[str], tally: Tally) -> pa.Table:
        """Rows that only lack or add empty cells at the end."""
        width, rows, misfits = len(self.names), [], []
        # An unclosed quote swallows the lines after it, so each line is parsed alone.
        for line in (line for text in texts for line in text.splitlines() if line.strip()):
            cells = next(csv.reader([line], delimiter=self.separator))
            if any(cell.strip() for cell in cells[width:]):
                misfits.append(len(cells))
            else:
                rows.append((cells + [""] * width)[:width])
        tally.drop("more cells than the header", len(misfits), (f"{n} cells, not {width}" for n in misfits))
        return text_table(self.names, rows)


def _buffer(block: bytes, end: int) -> tuple[pa.Buffer, bool]:
    """A quote that never closes would swallow the rows after it, so its line loses its quotes."""
    quoted = b'"' in block
    if quoted and block.count(b'"', 0, end) % 2:
        lines = block[:end].splitlines(keepends=True)
        block = b"".join(line.replace(b'"', b"") if line.count(b'"') % 2 else line for line in lines)
        end = len(block)
    return pa.py_buffer(block).slice(0, end), quoted


def _last_row_end(block: bytes) -> int:
    """Just after the last line break that is outside quotes or, if a stray quote hides them all, the last."""
    mark = b"\n" if b"\n" in block else b"\r"
    last = end = block.rfind(mark) + 1
    quotes = block.count(b'"', 0, end) if b'"' in block else 0
    while quotes % 2 and end and last - end < 100_000:
        before = block.rfind(mark, 0, end - 1) + 1
        quotes, end = quotes - block.count(b'"', before, end), before
    return last if quotes % 2 else end


def read_text(file: File, params: ReadParams) -> Table:
    head = file.head(HEAD_BYTES)
    if len(head) == HEAD_BYTES:  # end on a whole character, in UTF-16 too
        head = head[: (max(head.rfind(b"\n"), head.rfind(b"\r")) + 1) // 2 * 2]
    encodings = [params.encoding] if params.encoding else ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_bytes(
        head, cp_isolation=encodings, threshold=1, preemptive_behaviour=False
    ).best()
    if text is None:
        raise NeedsSetting(f"{file.name} is not text in {' or '.join(encodings)}.", "encoding", "NAME")
    lines = list(islice(io.StringIO(str(text).lstrip("\ufeff"), newline=None), 4 * SEARCHED_ROWS))
    separator = max(SEPARATORS, key=lambda each: _regularity(lines, each))
    if not _regularity(lines, separator):
        separator = " "
    if not _regularity(lines, separator) or "\0" in lines[0]:
        raise NotData(f"{file.name} is not a table: it has no columns between commas, semicolons or tabs.")
    reader = csv.reader(lines, delimiter=separator)
    rows, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
    first, names = find_header(list(rows))
    if not any(cell.strip() for row in rows[first:] for cell in row):
        raise NotData(f"{file.name} has a header but no rows.")
    encoding = "utf8" if text.encoding == "utf_8" else text.encoding
    dialect = Dialect(file, names, ends[first - 1] if first else 0, separator, encoding)
    return Table(file=file, format="text", columns=names, scan=dialect.scan)


def _regularity(lines: list[str], separator: str) -> float:
    """The share of lines that the separator splits. It must be a half; commas also occur in numbers."""
    split = Counter(len(row) > 1 for row in csv.reader(lines, delimiter=separator) if row)
    share = split[True] / max(split.total(), 1)
    return 0 if share < 0.3 else share * (0.5 if separator == "," else 1)


def read_geolife(file: File, _: ReadParams) -> Table:
    """Data/PERSON/Trajectory/*.plt: six lines of preamble, then fixes in UTC."""
    if len(file.head(1024).strip().splitlines()) <= 6:
        raise NotData(f"{file.name} has no fixes.")
    folders = (file.path.resolve() if file.named_by_user else file.name).parts[:-1]
    if len(folders) > 1 and folders[-1].lower() == "trajectory":
        person = folders[-2]
    else:
        person = file.name.stem if file.named_by_user else folders[-1]
    dialect = Dialect(file, ["lat", "lon", "zero", "feet", "serial", "date", "time"], 6)
    columns = ["lat", "lon", "date", "time"]
    return Table(
        file=file, format="GeoLife", columns=columns, scan=dialect.scan, timezone="UTC", person=person
    )
