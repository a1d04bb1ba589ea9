"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from string import ascii_letters
from typing import Any

from ...errors import MobilensError
from .. import limits
from ..infer.names import KNOWN, stem
from ..params import ReadParams
from .files import File
from .gis import chosen_layer
from .header import SEARCHED_ROWS, find_header
from .table import Table, held, text_table

_FILLED_CELL = re.compile(rb"""r=(?<=\sr=)["']([A-Za-z]+\d+)["'][^>]*(?<!/)>""")
_LETTERS = ascii_letters.encode()


def read_workbook(file: File, params: ReadParams) -> Table:
    from python_calamine import CalamineWorkbook

    if file.head(4) == b"\xd0\xcf\x11\xe0":
        raise MobilensError(f"{file.name} has a password, or is an old .xls. Save it as a plain .xlsx.")
    _check_size(file, file.path.stat().st_mtime_ns)
    with file.seekable() as stream:
        book = CalamineWorkbook.from_filelike(stream)
        wanted = [params.layer] if params.layer in book.sheet_names else book.sheet_names
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted}
    tops = {name: list(islice(_rows(sheet), SEARCHED_ROWS)) for name, sheet in sheets.items()}
    headers = {name: find_header(rows) for name, rows in tops.items() if rows}
    filled = [name for name, (first, _) in headers.items() if first < len(tops[name])]
    if not filled:
        sheet = f"The sheet {wanted[0]} of " if len(wanted) < len(book.sheet_names) else ""
        raise limits.NotData(f"{sheet}{file.name} {'has a header but no rows' if headers else 'is empty'}.")
    name = chosen_layer(file, [name for name in filled if _has_header(tops[name])] or filled, params)
    first, names = headers[name]
    rows = text_table(names, list(islice(_rows(sheets[name]), first, None)))
    return held(file, "Excel", rows, layers=tuple(book.sheet_names))


def _rows(sheet: Any) -> Iterator[list[str]]:
    for row in sheet.iter_rows() if sheet.height else ():
        if row.count("") < len(row) and any(cells := [_text(cell) for cell in row]):
            yield cells


def _has_header(rows: list[list[str]]) -> bool:
    return any(sum(stem(cell) in KNOWN for cell in row if cell) > 1 for row in rows)


def _text(cell: Any) -> str:
    """Excel holds the id 7 as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


@lru_cache(1)  # each of its sheets is opened in turn
def _check_size(file: File, _changed: int) -> None:
    """A sheet is held as a full grid, so one far-off cell can ask for gigabytes."""
    with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_unpacked(unpacked, file.path.stat().st_size, str(file.name))
        limits.check_limit(unpacked, limits.WHOLE_FILE_BYTES, f"{file.name} unpacks to too many bytes")
        total = 0
        for entry in archive.infolist():
            if not (cells := _FILLED_CELL.findall(archive.read(entry))):
                continue
            column = max({cell.rstrip(b"0123456789") for cell in cells}, key=_column_number)
            row = max(map(int, {cell.lstrip(_LETTERS) for cell in cells}))
            total += (spanned := _column_number(column) * row)
            if spanned > max(limits.EMPTY_SHEET_CELLS, 10 * len(cells)):
                raise MobilensError(
                    f"{file.name} spans too many cells, nearly all empty: a sheet reaches row {row:,} and "
                    f"column {column.decode()[:3]}. Delete what lies far from the table."
                )
        limits.check_limit(total, limits.SHEET_CELLS, f"{file.name} spans too many cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
