"""Excel workbooks."""

import re
import zipfile
from typing import Any

from .. import limits
from ..infer.names import KNOWN, stem
from ..params import ReadParams
from .files import File
from .gis import chosen_layer
from .header import SEARCHED_ROWS, find_header
from .table import Table, held, text_table


def read_workbook(file: File, params: ReadParams) -> Table:
    from python_calamine import CalamineWorkbook

    _check_size(file)
    with file.path.open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    filled = [name for name, sheet in sheets.items() if sheet.height]
    if not filled:
        raise limits.NotData(f"{file.name} is empty.")
    tables = [name for name in filled if _has_header(sheets[name].to_python(nrows=SEARCHED_ROWS))]
    name = params.layer if params.layer in filled else chosen_layer(file, tables or filled, params)
    rows = [[_text(cell) for cell in row] for row in sheets[name].to_python()]
    first, names = find_header(rows[:SEARCHED_ROWS])
    return held(file, "Excel", text_table(names, rows[first:]))


def _has_header(rows: list[list[Any]]) -> bool:
    return any(sum(stem(str(cell)) in KNOWN for cell in row) > 1 for row in rows)


def _text(cell: Any) -> str:
    """Excel holds the id 7 as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _check_size(file: File) -> None:
    """A sheet is held as a full grid, so one far-off cell can ask for gigabytes."""
    with zipfile.ZipFile(file.path) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_unpacked(unpacked, file.path.stat().st_size, str(file.name))
        limits.check_limit(unpacked, limits.WHOLE_FILE_BYTES, f"{file.name} unpacks to too many bytes")
        cells = 0
        for entry in archive.infolist():
            content = archive.read(entry)
            columns = set(re.findall(rb"""\sr=["']([A-Za-z]+)\d""", content))
            rows = map(int, set(re.findall(rb"""\sr=["'][A-Za-z]*(\d+)""", content)))
            cells += max(map(_column_number, columns), default=0) * max(rows, default=0)
        limits.check_limit(cells, limits.SHEET_CELLS, f"{file.name} spans too many cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
