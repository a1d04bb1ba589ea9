"""Cells as times, in microseconds since 1970. A time with no zone stays a wall-clock time for now."""

from contextlib import suppress
from datetime import timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...data.clock import DAY
from ...data.columns import MICROSECONDS
from ...data.geo import Floats, Ints
from ..params import zone_names
from .values import Mask, encoded, flat, is_numeric, matches, numbers, text

NO_TIME = np.iinfo(np.int64).min
EARLIEST, LATEST = DAY, 47_482 * DAY  # 1970 to 2100; day 0 is what a logger without a clock writes

CLOCK = r"(?i)^(\d{1,2}:\d\d.*|\d{1,6})$"
DAY_AND_MONTH = r"^(?:\pL+,? )?(?P<a>\d{1,2})(?P<mark>[-/.]) ?(?P<b>\d{1,2})[-/.] ?(?:\d{4}|\d\d)(?:\D|$)"
SHARED_ABBREVIATION = r"(?i)(:\d\d\S*(?: [ap]m)?) \(?(?:ast|adt|bst|cst|cdt|gst|ist|pst)\)?$"
"""Each of these stands for several zones, so it says no more than a time with no zone."""
_STAMP = (
    r"^(?P<a>\d{1,4})[-/. ]+(?P<b>\d{1,2})[-/., ]+(?P<c>\d{1,4})"
    r"(?:[t ,_:]+(?:at )?(?P<h>\d{1,2})[:.h]?(?P<m>\d\d)(?:[:.]?(?P<s>\d\d(?:[.,]\d+)?))?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[-+])(?P<zh>\d\d?):?(?P<zm>\d\d)?)?$"
)
_MONTHS = """jan|ene feb|f[ée]v mar|mär apr|abr|avr ma[yi] jun|juin jul|juil aug|ag|ao se[pt] o[ck]t|out nov
    d[eéi][cz]"""
_RESPELLINGS = [
    (r"[\s\pZ]+", " "),
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", ""),
    (r"(\d)(st|nd|rd|th)\b", r"\1"),
    (r"^(\d{4})(\d\d)(\d\d)t?", r"\1-\2-\3 "),
    (r"^(\pL+ \d+) (\d+:[\d:]+(?: \S+)?) (\d{4})$", r"\1 \3 \2"),
    (r"^(\pL+)\.? (\d{1,2}),? ", r"\2 \1 "),
    (r"^(\d{1,2}[-/ ]\pL+[-/ ])(\d\d)( |$)", r"\1 20\2 "),
    (r"(:\d\d(?:\.\d+)? ?(?:gmt|utc)?(?:[-+]\d\d:?\d*|z)) ?(?:\[.*\]|\(.*\)|[a-z][-+\w/]+)$", r"\1"),
    (SHARED_ABBREVIATION, r"\1"),
]
_OFFSETS = {
    "-10": "hst",
    "-09": "akst",
    "-08": "akdt",
    "-07": "pdt|mst",
    "-06": "mdt",
    "-05": "est|cot|pet",
    "-04": "edt|clt",
    "-03": "art|brt|clst",
    "+00": "wet",
    "+01": "cet|mez|west|wat",
    "+02": "cest|mesz|eet|sast|cat",
    "+03": "eest|msk|eat",
    "+05": "pkt",
    "+07": "wib|ict",
    "+08": "hkt|sgt|awst",
    "+09": "jst|kst",
    "+0930": "acst",
    "+10": "aest",
    "+1030": "acdt",
    "+11": "aedt",
    "+12": "nzst",
    "+13": "nzdt",
}
_NAMED_ZONE = r"^(?P<wall>[^:]{1,40}:[-+\d:., APMapm]{2,30}?) *[ \[(](?P<zone>[A-Za-z]+/[-+\w/]+|UTC)[\])]?$"


def parse_times(column: pa.Array, day_first: bool) -> tuple[Ints, Mask]:
    """Each cell's time, or `NO_TIME`, and whether it lacks a zone."""
    values, naive = _parse(flat(column), day_first)
    return np.where((values >= EARLIEST) & (values < LATEST), values, NO_TIME), np.broadcast_to(
        naive, len(values)
    )


def _parse(column: pa.Array, day_first: bool) -> tuple[Ints, Mask | bool]:
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        zone = getattr(column.type, "tz", None)
        return _integers(column.cast(pa.timestamp("us", zone), safe=False)), zone is None
    if is_numeric(column):
        return _from_numbers(numbers(column))
    # A failing cast is slow, so each is tried on a few cells first.
    for target in (pa.timestamp("us"), pa.timestamp("us", "UTC"), pa.float64()):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            column[:50].cast(target)
            return _parse(column.cast(target), day_first)
    values, naive = _by_halves(text(column), day_first)
    if (rest := np.flatnonzero(values == NO_TIME)).size:
        codes, cells = encoded(column.take(rest))
        found, zoneless = _from_numbers(numbers(cells))
        spelled = np.flatnonzero(found == NO_TIME)
        found[spelled], zoneless[spelled] = _from_text(cells.take(spelled), day_first)
        values[rest], naive[rest] = found[codes], zoneless[codes]
    return values, naive


def _from_text(cells: pa.Array, day_first: bool) -> tuple[Ints, Mask]:
    """Also with a zone's name at the end. In the hour that repeats, that gives the first reading."""
    named = matches(cells, _NAMED_ZONE)
    values, naive = np.full(len(cells), NO_TIME), np.zeros(len(cells), bool)
    values[~named], naive[~named] = _from_words(cells.filter(~named), day_first)
    if named.any():
        walls, zones = pc.extract_regex(cells.filter(named), _NAMED_ZONE).flatten()
        (found, bare), (codes, names) = parse_times(walls, day_first), encoded(zones)
        known = {name.lower(): name for name in zone_names()}
        for code, name in enumerate(pc.utf8_lower(names).to_pylist()):
            rows = (codes == code) & bare
            found[rows] = _instants(found[rows], known[name]) if name in known else NO_TIME
        values[named] = found
    return values, naive


def _instants(walls: Ints, zone: str) -> Ints:
    clocks = pd.DatetimeIndex(walls.view("datetime64[us]"))
    return clocks.tz_localize(zone, ambiguous=np.ones(len(walls), bool), nonexistent=timedelta(hours=1)).asi8


def _by_halves(cells: pa.Array, day_first: bool) -> tuple[Ints, Mask]:
    """`DATE CLOCK`. A column has far fewer dates and clocks than times, so each is read once."""
    halves = pc.split_pattern(pc.binary_join_element_wise(cells, "", " "), " ", max_splits=1)
    (date_codes, dates), (clock_codes, clocks) = (encoded(pc.list_element(halves, n)) for n in (0, 1))
    if len(dates) > 50_000:
        return np.full(len(cells), NO_TIME), np.zeros(len(cells), bool)
    day, bare = _from_words(dates, day_first)
    clock, naive = _from_words(text(pc.binary_join_element_wise("1970-01-01", clocks, " ")), day_first)
    known = ((day != NO_TIME) & bare)[date_codes] & (clock != NO_TIME)[clock_codes]
    return np.where(known, day[date_codes] + clock[clock_codes], NO_TIME), naive[clock_codes]


def _integers(stamps: pa.Array) -> Ints:
    return stamps.cast(pa.int64()).fill_null(NO_TIME).to_numpy()


def _from_numbers(counts: Floats) -> tuple[Ints, Mask]:
    """Seconds to nanoseconds since 1970, told apart by size; 20240403083000; or Excel's days since 1900."""
    naive = np.zeros(len(counts), bool)
    if len(counts) and counts.min() >= 1e8 and counts.max() < 5e9:
        return np.rint(counts * 1e6).astype(np.int64), naive
    counts = np.where((counts > 0) & (counts < 5e18), counts, 0)
    scale = np.select([counts < 1e11, counts < 1e14, counts < 1e17], [1e6, 1e3, 1], 1e-3)
    values = np.where(counts >= 1e8, np.rint(counts * scale).astype(np.int64), NO_TIME)
    for size in (1e4, 1e8, 1e10):
        if (compact := (counts >= 1970 * size) & (counts < 2100 * size)).sum() > (counts > 0).sum() / 2:
            values[compact] = _from_words(text(pa.array(counts[compact].astype(np.int64))), False)[0]
            naive |= compact
    serial = (counts > 30_000) & (counts < 60_000)
    if serial.sum() > (counts > 0).sum() / 2 and (counts[serial] % 1).any():
        values[serial] = np.rint((counts[serial] - 25_569) * 86_400).astype(np.int64) * MICROSECONDS
        naive |= serial
    return values, naive


def _from_words(cells: pa.Array, day_first: bool) -> tuple[Ints, Mask]:
    cells = pc.utf8_lower(cells)
    found = pc.extract_regex(cells, _STAMP)
    named_month = np.zeros(len(cells), bool)
    if (odd := found.is_null().to_numpy(zero_copy_only=False)).any():
        respelled, named_month[odd] = _respelled(cells.filter(odd))
        found = pc.extract_regex(pc.replace_with_mask(cells, pa.array(odd), respelled), _STAMP)
    part = {field.name: text(each) for field, each in zip(found.type, found.flatten(), strict=True)}
    a, b, c, hour, minute, second, zone_hour, zone_minute = (
        np.nan_to_num(numbers(pc.if_else(pc.equal(part[name], ""), "0", part[name])))
        for name in ("a", "b", "c", "h", "m", "s", "zh", "zm")
    )
    half, sign, utc = (part[name].to_numpy(zero_copy_only=False) for name in ("half", "sign", "utc"))
    year = np.where(a > 31, a, np.where(c < 70, c + 2000, np.where(c < 100, c + 1900, c)))
    month = np.where((a > 31) | day_first | named_month, b, a)
    day = np.where(a > 31, c, np.where(day_first | named_month, a, b))
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = (each.astype("datetime64[D]").astype(np.int64) for each in (months, months + 1))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    valid &= (hour * 60 + minute <= 1440) & (minute < 60) & (second < 61) & (zone_hour <= 14)
    offset = np.where(sign == "-", -1, 1) * (zone_hour * 60 + zone_minute)
    clock = np.rint(((hour * 60 + minute - offset) * 60 + second) * MICROSECONDS).astype(np.int64)
    return np.where(valid, (first + day.astype(np.int64) - 1) * DAY + clock, NO_TIME), (sign == "") & (
        utc == ""
    )


def _respelled(cells: pa.Array) -> tuple[pa.Array, Mask]:
    """Without weekdays and ordinals, with months and zones as numbers; and which cells named their month."""
    for pattern, replacement in _RESPELLINGS:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    for offset, names in _OFFSETS.items() if matches(cells, r":.*\pL{3}\)?$").any() else ():
        cells = pc.replace_substring_regex(cells, rf"([\d ])\(?(?:{names})\)?$", rf"\1{offset}")
    named = matches(cells, r"^\d+[-/. ]+\pL{3}")
    for number, name in enumerate(_MONTHS.split() if named.any() else [], 1):
        cells = pc.replace_substring_regex(cells, rf"^(\d+)[-/. ]+(?:{name})\pL*", rf"\1-{number}")
    return text(cells), named


def joined(dates: pa.Array, clocks: pa.Array, clock_digits: int) -> pa.Array:
    """A date column and a clock column as one. With six `clock_digits`, 61553 is 06:15:53."""
    (date_codes, date), (clock_codes, clock) = encoded(dates), encoded(clocks)
    date = pc.replace_substring_regex(date, r"[ T]00:00(:00(\.0+)?)?$", "")
    date = pc.replace_substring_regex(date, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
    padded = pc.utf8_rpad(pc.utf8_lpad(clock, clock_digits, "0"), 6, "0")
    spelled = pc.replace_substring_regex(padded, r"^(\d\d)(\d\d)(\d\d)$", r"\1:\2:\3")
    clock = pc.if_else(matches(clock, r"^\d+$"), spelled, pc.if_else(pc.equal(clock, ""), "?", clock))
    return pc.binary_join_element_wise(date.take(date_codes), clock.take(clock_codes), " ")


def clock_seconds(column: pa.Array) -> Floats:
    """Durations written as 1:30:00 or `0 days 01:30:00`; NaN for others."""
    pattern = r"^(?:(?P<d>\d+) days?,? )?(?P<h>\d+):(?P<m>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))?$"
    day, hour, minute, second = map(numbers, pc.extract_regex(text(column), pattern).flatten())
    return np.nan_to_num(day) * 86_400 + hour * 3600 + minute * 60 + np.nan_to_num(second)
