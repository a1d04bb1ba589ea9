"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections import Counter

from .. import limits
from ..infer.names import KNOWN, stem

SEARCHED_ROWS = 60
UNNAMED = "column "
_VALUE = re.compile(r"[-+]?\d+[.,]\d+|\d{6,}|\d+[-/.]\d+[-/.]\d+.*")


def find_header(rows: list[list[str]]) -> tuple[int, list[str]]:
    """The number of the first row of data, and the columns' names, made up where there are none."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows[:SEARCHED_ROWS]]
    widths = Counter(len(row) for row in filled if row)
    usual = max(widths, key=lambda width: (widths[width], width))
    limits.check_limit(max(map(len, rows)), limits.COLUMNS, "The table has too many columns")
    values = [any(_VALUE.fullmatch(cell) for cell in row) for row in filled]
    known = [
        0 if data else sum(stem(cell) in KNOWN for cell in row)
        for row, data in zip(filled, values, strict=True)
    ]
    at = (
        known.index(max(known))
        if max(known) > 1
        else next(n for n, row in enumerate(filled) if len(row) >= usual)
    )
    if values[at]:
        return at, [f"{UNNAMED}{number + 1}" for number in range(len(rows[at]))]
    names: list[str] = []
    for number, cell in enumerate(rows[at]):
        name = cell.strip() or f"unnamed {number + 1}"
        names.append(f"{name} #{number + 1}" if name in names else name)
    return at + 1, names
