"""Text as rows of cells, such that no quote can swallow a row."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..limits import ROW_BYTES
from .header import VALUE
from .table import Tally

LINE = re.compile(rb"([^\r\n]*)(?:\r\n?|\n)")
_QUOTED = r'"[^"]*(?:""[^"]*)*'
_UNCLOSED = re.compile(rf"{_QUOTED}\Z".encode())
_INSIDE = re.compile(f'({_QUOTED})"')


class Settled(NamedTuple):
    rows: bytes
    """Without comments or stray quotes."""
    may_span_lines: bool
    rest: bytes
    """The start of a row that the next block may end."""


class Splitter:
    """A quote that opens a cell is stray if it never closes, or if lines like its own lie before it does.

    Blocks are whole lines. `width` is the usual number of cells in a row, and `least` the fewest.
    """

    def __init__(self, separator: str, width: int = 0, least: int = 0) -> None:
        self.separator, self.width = separator, width
        mark = rf"\x{ord(separator):02x}"
        ends = rf"{mark}\r\n"
        bare, words = rf'(?:[^"{ends}][^{ends}]*)?', rf'[^"{mark}]*(?:""[^"{mark}]*)*'
        on_one_line = rf'"[^"\r\n]*(?:""[^"\r\n]*)*"{bare}'
        too_short_for_a_row = rf'"{words}(?:{mark}{words}){{0,{max(min(least - 2, width // 2, 20), 0)}}}"'
        sound = f"(?:{on_one_line}|{too_short_for_a_row}|{bare})"
        self._flat_start, self._sound_start = (
            rf"\A(?:(?:{cell}{mark})*{cell}[\r\n])*" for cell in (f"(?:{on_one_line}|{bare})", sound)
        )
        self._sound_rows = re.compile(rf"(?:(?!#)(?>(?:{sound}{mark})*){sound}[\r\n]){{0,1000}}".encode())
        self._sound, self._long, self._stray = (
            re.compile(rf"{cell}(?:({mark})|\r\n?|\n)".encode())
            for cell in (f"({sound})", f'({_QUOTED}")', f'"+([^{ends}]*)')
        )
        self._in_line = re.compile(f"({on_one_line}|[^{mark}]*){mark}")

    def settled(self, block: bytes, tally: Tally, *, final: bool) -> Settled:
        comments = b"#" in block and (block[:1] == b"#" or b"\n#" in block or b"\r#" in block)
        flat = 0 if comments else _reach(self._flat_start, block, 0)
        at = flat if comments else _reach(self._sound_start, block, flat)
        kept, hidden = list[bytes](), []
        sound_end = at
        while at < len(block):
            if sound := _matched(self._sound_rows, block, at)[0]:
                kept.append(sound)
                at += len(sound)
            elif self.is_comment(line := (found := _matched(LINE, block, at))[1].decode()):
                hidden += [line] * (len(_values(self.cells(line))) > 1)
                at = found.end()
            elif row := self._row(block, at, final=final or len(block) - at > ROW_BYTES):
                kept.append(self.separator.encode().join(row[0]) + b"\n")
                at = row[1]
            else:
                break
        tally.drop("commented out with #", len(hidden), (f"{len(line)} characters" for line in hidden))
        rows = b"".join([memoryview(block)[:sound_end], *kept]) if sound_end < len(block) else block
        return Settled(rows, flat < at and b'"' in block, block[at:])

    def is_comment(self, line: str) -> bool:
        """An id or a name can start with # too."""
        return line[:1] == "#" and (line[1:2] in " #" or len(self.cells(line)) != self.width)

    def rows(self, block: bytes) -> Iterator[tuple[list[str], int]]:
        """Each row's cells, and where it ends."""
        at = 0
        while at < len(block):
            line = _matched(LINE, block, at)
            if b'"' in line[1] and line[1][:1] != b"#" and (row := self._row(block, at, final=True)):
                cells, at = [_unquoted(cell.decode()) for cell in row[0]], row[1]
            else:
                cells, at = self.cells(line[1].decode()), line.end()
            yield cells, at

    def cells(self, line: str) -> list[str]:
        """Of one line, taken alone."""
        if '"' not in line:
            return line.split(self.separator)
        return [_unquoted(cell) for cell in self._in_line.findall(line + self.separator)]

    def apart(self, text: str, width: int) -> list[list[str]]:
        """The row or rows in a text that does not have `width` cells."""
        if '"' not in text:
            return [text.split(self.separator)]
        cells, end = next(self.rows(content := f"{text}\n".encode()))
        lines = [line.decode() for line in content.splitlines()]
        if len(lines) == 1:
            plain = text.replace('"', "").split(self.separator)
            return [plain if text.count('"') % 2 and len(plain) == width else cells]
        if end < len(content) or "".join(cells[width:]).strip() or self._alike(lines):
            return [row for line in lines for row in self.apart(line, width)]
        return [cells]

    def _row(self, block: bytes, at: int, *, final: bool) -> tuple[list[bytes], int] | None:
        """Its cells as written, less stray quotes, and its end; or nothing while a quote may yet close."""
        start, cells = at, []
        while True:
            cell = self._sound.match(block, at)
            if not cell and not final and _UNCLOSED.match(block, at):
                return None
            if not cell and (cell := self._long.match(block, at)):
                lines = block[start : _matched(LINE, block, cell.end(1)).end()].splitlines()
                cell = None if self._alike([line.decode() for line in lines]) else cell
            cell = cell or _matched(self._stray, block, at)
            cells.append(cell[1])
            at = cell.end()
            if not cell[2]:
                return cells, at

    def _alike(self, lines: list[str]) -> bool:
        """Whether a later line has the first one's number of cells, or its values in the same places."""
        for split in (self.cells, lambda line: line.split(self.separator)):
            values = _values(first := split(lines[0]))
            for cells in map(split, lines[1:]):
                shared = values & _values(cells)
                if len(shared) > 1 or (len(cells) == len(first) > 1 and (shared or not values)):
                    return True
        return False


splitter = lru_cache(64)(Splitter)


def _reach(pattern: str, block: bytes, start: int) -> int:
    """Where a match from `start` ends. Arrow's patterns are several times faster than Python's."""
    if block.find(b'"', start) < 0:
        return len(block)
    buffers = [None, pa.array([start, len(block)], pa.int32()).buffers()[1], pa.py_buffer(block)]
    rest = pc.replace_substring_regex(pa.Array.from_buffers(pa.binary(), 1, buffers), pattern, "")
    return len(block) - pc.binary_length(rest)[0].as_py()


def _matched(pattern: re.Pattern[bytes], block: bytes, at: int) -> re.Match[bytes]:
    found = pattern.match(block, at)
    assert found, "a block ends with a line break"
    return found


def _values(cells: list[str]) -> set[int]:
    return {number for number, cell in enumerate(cells) if VALUE.fullmatch(cell.strip(' "#'))}


def _unquoted(cell: str) -> str:
    inside = _INSIDE.match(cell)
    return inside[1][1:].replace('""', '"') + cell[inside.end() :] if inside else cell.lstrip('"')
