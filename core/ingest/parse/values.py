"""Cells as ids and numbers. Clean columns take one cast; the rest are tidied first."""

import unicodedata
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...data.geo import Floats
from .hashing import dictionary_encode

Mask = NDArray[np.bool_]

WORTH_COMPILING = 1_000_000
BLANKS = pa.array(["", "NULL", "null", "NaN", "nan", "N/A", "n/a", "#N/A", "\\N", "NA", "None", "<NA>"])
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def flat(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One array of plain values."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    return array.dictionary_decode() if pa.types.is_dictionary(array.type) else array


def is_numeric(column: pa.Array) -> bool:
    return (
        pa.types.is_integer(column.type)
        or pa.types.is_floating(column.type)
        or pa.types.is_decimal(column.type)
    )


def text(column: pa.Array) -> pa.Array:
    """Trimmed text, with "" for what is missing."""
    column = flat(column)
    if pa.types.is_floating(column.type):
        with suppress(pa.ArrowInvalid):  # whole numbers, which a missing value turned into floats
            column = pc.if_else(pc.is_nan(column), None, column).cast(pa.int64())
    return _narrowed(pc.utf8_trim_whitespace(column.cast(pa.string()).fill_null("")))


def _narrowed(cells: pa.Array) -> pa.Array:
    """Numbers and times that were typed in full width, as on East Asian keyboards."""
    if np.frombuffer(cells.buffers()[2] or b"", np.uint8).max(initial=0) < 0xEF:  # their first byte
        return cells
    wide = matches(cells, "[０-９]") & ~matches(cells, r"[^\PLTZＴＺ]")
    narrow = pc.utf8_normalize(cells.filter(wide), "NFKC")
    return pc.replace_with_mask(cells, pa.array(wide), narrow)


def identifiers(column: pa.Array) -> pa.Array:
    """Text in which an accented letter is the same however it was typed."""
    cells = text(column)
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    return pa.array([unicodedata.normalize("NFC", cell) for cell in cells.to_pylist()], pa.string())


def matches(texts: pa.Array, pattern: str) -> Mask:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def is_blank(column: pa.Array) -> Mask:
    return pc.is_in(text(column), BLANKS).to_numpy(zero_copy_only=False)


def encoded(column: pa.Array | pa.ChunkedArray) -> tuple[NDArray[np.int32], pa.Array]:
    """Each row's code and the distinct cells as text, so that slow steps see each cell once."""
    coded = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if coded.type == pa.string() and len(coded) > WORTH_COMPILING and not coded.null_count:
        coded = dictionary_encode(coded)
    elif not pa.types.is_dictionary(coded.type):
        coded = coded.dictionary_encode()
    cells = pa.concat_arrays([identifiers(coded.dictionary), pa.array([""])])
    return coded.indices.cast(pa.int32()).fill_null(len(cells) - 1).to_numpy(), cells


def numbers(column: pa.Array, *, comma_groups: bool = False, dot_groups: bool = False) -> Floats:
    """NaN where there is no number. A lone comma or dot is the decimal mark, unless said to group digits."""
    column = flat(column)
    if is_numeric(column) or not dot_groups:
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    cells = text(column)
    if not (dot_groups or comma_groups):
        with suppress(pa.ArrowInvalid):
            simple = pc.if_else(pc.equal(cells, ""), None, pc.replace_substring(cells, ",", "."))
            return simple.cast(pa.float64()).to_numpy(zero_copy_only=False)
    cells = pc.replace_substring_regex(pc.replace_substring(cells, "−", "-"), r"[\s\pZ'’°]", "")
    for mark, other, groups in ((",", r"\.", comma_groups), (".", ",", dot_groups)):
        grouped = rf"^[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+({other}\d+){'?' if groups else ''}$"
        cells = pc.if_else(matches(cells, grouped), pc.replace_substring(cells, mark, ""), cells)
    cells = pc.replace_substring(cells, ",", ".")
    return pc.if_else(matches(cells, _NUMBER), cells, None).cast(pa.float64()).to_numpy(zero_copy_only=False)


def degrees(column: pa.Array) -> Floats:
    """Numbers, and also `33.45 S` and `33°27'00"S`."""
    values = numbers(column)
    odd = np.flatnonzero(np.isnan(values))
    if not odd.size or is_numeric(column):
        return values
    number = r"\d+(?:[.,]\d+)?"
    parts = pc.extract_regex(
        pc.utf8_upper(text(column.take(odd))),
        rf"^(?P<a>[-NSEW]?)\s*(?P<d>{number})\s*[°º]?\s*(?:(?P<m>{number})\s*['′’])?\s*"
        rf"""(?:(?P<s>{number})\s*(?:["″”]|''))?\s*(?P<b>[NSEW]?)$""",
    ).flatten()
    size = numbers(parts[1]) + np.nan_to_num(numbers(parts[2])) / 60 + np.nan_to_num(numbers(parts[3])) / 3600
    values = values.copy()
    values[odd] = np.where(matches(text(parts[0]), "[-SW]") | matches(text(parts[4]), "[SW]"), -size, size)
    return values


def is_false(column: pa.Array) -> Mask:
    return matches(text(column), r"(?i)^(false|f|no|n|0|0\.0|invalid|falso|falsch|faux)$")


def is_true(column: pa.Array) -> Mask:
    return matches(text(column), r"(?i)^(true|t|yes|y|1|1\.0|x|s[ií]|verdadero|wahr|vrai|indoors?)$")


def is_among(texts: Any, others: Any) -> Mask:
    """For text in Arrow or pandas, whose own `isin` is many times slower."""
    values, known = (flat(pa.array(each)).cast(pa.string()) for each in (texts, others))
    return pc.is_in(values, known).to_numpy(zero_copy_only=False)
