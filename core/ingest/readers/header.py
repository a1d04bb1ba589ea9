"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from .. import limits
from ..infer.names import KNOWN, stem

SEARCHED_ROWS = 60
UNNAMED = "column "
VALUE = re.compile(
    r"(?P<number>[-+−]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?)"
    r"|(?P<time>\d+[-/.](?:\d+|[^\W\d]{3,9})[-/.]\d+(?:[ T_][-+\w:./ ]*)?|\d\d?:\d\d[-+\w:. ]*)"
    r"|(?P<shape>(?i:SRID=\d+;)?(?i:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)[ ZM]*)\([^A-Za-z]*\))"
)
_YEAR = re.compile(r"(19|20)\d\d")
_MISSING = {"", "na", "n/a", "nan", "null", "none", "\\n", "-"}


def usual(counts: Iterable[int]) -> int:
    """The most frequent, or the largest of those."""
    found = Counter(counts)
    return max(found, key=lambda count: (found[count], count), default=0)


def find_header(rows: list[list[str]]) -> tuple[int, list[str]]:
    """The number of the first row of data, and the columns' names, made up where there are none."""
    limits.check_limit(max(map(len, rows)), limits.COLUMNS, "The table has too many columns")
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    width = usual(filter(None, filled))
    written = [row for row in rows if any(row)]
    last = written[max(len(written) // 2, len(written) - 9) :] if len(written) > 1 else []
    kinds = [Counter(map(_kind, filter(None, cells))) for cells in zip_longest(*last)]
    below = [each.most_common(1)[0][0] if each else "" for each in kinds]
    data: list[int] = []
    known: dict[int, int] = {}
    for number, row in enumerate(rows):
        if _is_data(row, below):
            data.append(number)
            if sum(filled[each] >= width for each in data) > 2:  # more than a title would have
                break
        elif filled[number]:
            known[number] = sum(stem(cell) in KNOWN for cell in row)
    start = next((each for each in data if filled[each] >= width), len(rows))
    above = [each for each in known if each < start]
    headers = (
        [each for each in known if known[each] == max(known.values()) > 1]
        or [each for each in above if filled[each] >= width]
        or [each for each in reversed(above) if len(rows[each]) >= width and filled[each] > width / 2]
    )
    if not headers:
        count = max(len(rows[data[0]]), usual(map(len, written)))
        return data[0], [f"{UNNAMED}{number + 1}" for number in range(count)]
    names: list[str] = []
    for number, cell in enumerate(rows[headers[0]]):
        name = cell or f"unnamed {number + 1}"
        names.append(f"{name} #{number + 1}" if name in names else name)
    return headers[0] + 1, names


def _kind(cell: str) -> str:
    """A number, a year, a time, a shape, a code such as G9 for G01 and G02, or nothing for words."""
    if found := VALUE.fullmatch(cell):
        return "year" if _YEAR.fullmatch(cell) else str(found.lastgroup)
    code, numbers = re.subn(r"\d+", "9", cell)
    return code if numbers else ""


def _is_data(row: list[str], below: list[str]) -> bool:
    """Whether its cells are of the kinds that lie below them. Columns can be named by numbers too."""
    pairs = [
        (_kind(cell), kind)
        for cell, kind in zip_longest(row, below, fillvalue="")
        if cell.lower() not in _MISSING
    ]
    if not below:
        return any(kind in ("number", "time", "shape") for kind, _ in pairs)
    same = [kind for kind, other in pairs if kind and kind == other]
    if not same or {"time", "shape"} & set(same) or all(kind for kind, _ in pairs):
        return bool(same) or all(kind in ("number", "year") for kind, _ in pairs or [("", "")])
    numbered = all(len(cell) < 3 for cell in row if VALUE.fullmatch(cell)) and "number" in same
    if numbered and any(stem(cell) in KNOWN and not _kind(cell) for cell in row):
        return False
    return len(same) >= sum(bool(other) and kind != other for kind, other in pairs)
