"""How a table's times are read: which columns, their order of day and month, their zone and their units."""

import re
from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.clock import HOUR
from ...data.geo import Floats
from ...errors import MobilensError
from ..limits import NeedsSetting
from ..params import AUTO, SECONDS_IN, ReadParams
from ..parse.clock import Clock, is_zone, zone_offset
from ..parse.times import DAY_AND_MONTH, NO_TIME, SHARED_ABBREVIATION, clock_seconds
from ..parse.values import encoded, is_blank, matches, numbers
from ..readers.sources import Source
from ..readers.table import Tally
from .choice import Proposal, Question, choose
from .names import named, plain, words
from .roles import Roles, is_clock, is_filled, is_time, unnamed_times

TIMES = ("time", "date", "end", "end_date", "zone", "duration")
IN_UTC = {
    "Movebank": ({"individuallocalidentifier"}, {"locationlat", "locationlong", "timestamp"}),
    "GPS Logger": ({"datetime", "satused", "satinview"},),
}
"""Layouts whose times are UTC though they do not say so, each known by any one of its sets of columns."""
UNITS = {
    0.001: "ms|msec|millis|milliseconds?",
    1: "s|secs?|seconds?|seg|segundos?|sekunden",
    60: "m|mins?|minut[eo]s?|minuten",
    3600: "h|hrs?|hours?|horas?|heures?|std|stunden",
    86_400: "d|days?|dias?|jours?|tage",
}


def time_roles(source: Source, roles: Roles, tally: Tally) -> Roles:
    """A date column is used beside a time of day, or alone in place of a time."""
    roles = dict(roles)
    if "time" not in source.chosen and (found := _time_column(source, roles, tally)):
        roles["time"] = found
    if "date" not in source.chosen and "time" in roles and is_clock(source, roles["time"]):
        roles = {role: name for role, name in roles.items() if role != "date"} | _date_column(source, roles)
    for time, day in (("time", "date"), ("end", "end_date")):
        if time not in roles and day in roles:
            roles[time] = roles.pop(day)
        elif day in roles and not is_clock(source, roles[time]):
            del roles[day]
    return roles


def _date_column(source: Source, roles: Roles) -> Roles:
    """Whichever holds dates. `UTC DATE` goes with `UTC TIME`, whatever else there is."""
    others = [name for name in source.columns if name == roles.get("date") or name not in roles.values()]
    dated = [
        name
        for name in others
        if source.share(name, r"^\w+[-/. ]\w+[-/., ]+\d\d|^(19|20)\d{6}$") > 0.5 or name == roles.get("date")
    ]
    dated = [
        name for name in dated if is_time(source, name) and not re.search("birth|dob|nacim", plain(name))
    ]
    dated.sort(key=lambda name: (-len({*words(name)} & {*words(roles["time"])}), name != roles.get("date")))
    return dict(zip(["date"], dated, strict=False))


def _time_column(source: Source, roles: Roles, tally: Tally) -> str:
    """The named one unless it is unreadable; else one that holds times, whatever its name."""
    lead = roles.get("time", "")
    beside_date = lead and "date" in roles and is_clock(source, lead)
    if beside_date or (lead and (is_time(source, lead) or not is_filled(source, lead))):
        return lead
    if not lead and "weight" in roles:
        return ""
    ranks = {name: 1 for name in named("time", source.columns) if is_time(source, name)}
    ranks = dict(list(ranks.items())[:1]) or dict.fromkeys(unnamed_times(source, roles), 1)
    if not lead and "date" in roles and not ranks:
        clocks = [name for name in source.columns if source.share(name, r"^\d\d?:\d\d") > 0.8]
        ranks = {name: 1 for name in clocks if name not in roles.values()}
    if not ranks:
        return lead
    faults = {lead: "there are no whole times"} if lead else {}
    proposals = [
        Proposal(
            name, name, {"columns": {f"{source.scope}time": name}}, ranks.get(name, 0), faults.get(name, "")
        )
        for name in faults | ranks
    ]
    question = Question(f"The time in {source.name} is", f"Which column of {source.name} is the time?")
    return choose(proposals, question, tally)


def clock_of(source: Source, roles: Roles, params: ReadParams, tally: Tally) -> tuple[Clock, str]:
    """The clock, with durations still in seconds, and in words which zone it reads times in."""
    roles = {role: roles[role] for role in TIMES if role in roles}
    bare = source.share(roles["time"], r"^\d\d?:\d\d[\d:.,]*( ?[AaPp][Mm])?$|^\d{1,6}$") > 0.5
    clocks = source.cells(roles["time"]) if "date" in roles or bare else pa.array([""])
    largest = _counts(clocks).max(initial=0)
    end_is_clock = "end" in roles and is_clock(source, roles["end"])
    clock = Clock(
        roles={role: name for role, name in roles.items() if role != "zone"},
        day_first=_day_first(source, roles, params, tally),
        digits=6 if not matches(clocks, r"^\d{0,4}$").all() or largest >= 2400 else 4 if largest > 24 else 2,
        since_midnight=_since_midnight(
            pa.concat_arrays([clocks, source.cells(roles["end"])]) if end_is_clock else clocks
        ),
        end_is_clock=end_is_clock,
    )
    if bare and "date" not in roles and not is_time(source, roles["time"]):
        clock = replace(clock, dates=_dates(source, clock, params))
    start, naive = clock.starts(source.sample, np.zeros(len(source.sample)))
    if not naive[start != NO_TIME].any():
        return clock, "stated with each time"
    if params.file_timezone:
        return clock, params.file_timezone
    cells = source.first_values(roles["time"])
    for cell in cells.filter(matches(cells, SHARED_ABBREVIATION))[:1].to_pylist():
        raise _which_zone(source, cell.split()[-1])
    if zone := _stated_zone(source, roles["time"]) or _stated_zone(source, roles.get("date", "local")):
        return replace(clock, zone=zone), zone
    if "zone" in roles:
        zones = source.cells(roles["zone"])
        for unknown in (
            each for each in zones.filter(~is_blank(zones)).unique().to_pylist() if not is_zone(each)
        ):
            raise _which_zone(source, unknown)
        return replace(clock, roles=roles), f"stated in {roles['zone']}"
    return clock, ""


def _counts(clocks: pa.Array) -> Floats:
    return numbers(clocks.filter(pc.utf8_is_digit(clocks)))


def _since_midnight(clocks: pa.Array) -> int:
    """Surveys count minutes or seconds, and write 25:30. As 0830 is a time, no number would end in 75."""
    counts = _counts(clocks)
    if (counts % 100 >= 60).sum() > 0.15 * len(counts):
        return 60 if counts.max() < 2 * 1440 else 1
    return int(matches(clocks, r"^(2[4-9]|3\d):\d\d(:\d\d)?$").any())


def _dates(source: Source, clock: Clock, params: ReadParams) -> tuple[str, ...]:
    """The user's date, or else the one in each file's name."""
    tried = replace(clock, dates=("2001-01-01",) * len(source.tables))
    if np.mean(tried.starts(source.sample, np.zeros(len(source.sample)))[0] != NO_TIME) < 0.9:
        return ()
    dates = tuple(params.date or _date_in(str(table.file.name)) for table in source.tables)
    if not all(dates):
        question = (
            f"{clock.roles['time']} in {source.name} has times of day only. On which date, as YYYY-MM-DD?"
        )
        raise NeedsSetting(question, "date", "YYYY-MM-DD")
    return dates


def _date_in(name: str) -> str:
    for found in re.findall(r"(?<!\d)((?:19|20)\d\d)[-_]?(\d\d)[-_]?(\d\d)(?!\d)", name)[::-1]:
        try:
            return date(*map(int, found)).isoformat()
        except ValueError:
            continue
    return ""


def _stated_zone(source: Source, column: str) -> str:
    """By the header, as in `Time (UTC+8)` or `time [Europe/Paris]`, or by the format."""
    if offset := re.search(r"(?i)(?:utc|gmt) ?([-+−]) ?(\d\d?)(?:[:_]?(\d\d))?", column):
        return f"UTC{offset[1].replace('−', '-')}{int(offset[2]):02}:{offset[3] or '00'}"
    if any(re.search("^(utc|gmt)|(utc|gmt)$", word) for word in words(column)):
        return "UTC"
    if said := re.search(
        r"(?:[(\[_ ])([A-Z][a-z]+/[\w/+-]+|[A-Z]{1,3}[SDE]T|[A-Z]{2}T(?=[)\]]))[)\]]?$", column
    ):
        if is_zone(said[1]):
            return said[1]
        if column[-1] in ")]":
            raise _which_zone(source, said[1])
    names = set(map(plain, source.columns))
    marked = any(marks <= names for each in IN_UTC.values() for marks in each) and "local" not in plain(
        column
    )
    return source.first.timezone or "UTC" * marked


def check_offset(source: Source, column: str, lon: Floats) -> None:
    """JavaScript counts an offset the other way round, so its sign must fit the longitude."""
    offset = zone_offset("".join(source.first_values(column)[:1].to_pylist()))
    sun = np.median(lon) / 15 * HOUR if len(lon) else 0
    if offset and abs(offset + sun) < 2 * HOUR < abs(offset - sun) / 2:
        raise _which_zone(source, f"{column}, whose sign does not fit the place")


def _which_zone(source: Source, said: str) -> NeedsSetting:
    return NeedsSetting(f"Which time zone does {source.name} mean by {said[:80]}?", "file_timezone", "ZONE")


def _day_first(source: Source, roles: Roles, params: ReadParams, tally: Tally) -> bool:
    """How to read 03/04/2024: as the first date that can only be read one way, however far down it is."""
    columns = {roles[role] for role in ("date", "time", "end_date", "end") if role in roles}
    dated = [name for name in sorted(columns) if source.share(name, DAY_AND_MONTH)]
    if params.date_order != AUTO or not dated:
        return params.date_order == "day-first"
    example, dotted = "", True
    for batch in source.batches(dated, Tally()):
        cells = pa.concat_arrays([encoded(batch[name])[1] for name in dated])
        cells = cells.filter(matches(cells, DAY_AND_MONTH))
        first, mark, second = pc.extract_regex(cells, DAY_AND_MONTH).flatten()
        a, b = numbers(first), numbers(second)
        days, months = cells.filter((a > 12) & (b <= 12)), cells.filter((b > 12) & (a <= 12))
        if len(days) and len(months):
            raise MobilensError(f"{source.name} mixes orders of day and month: {days[0]} and {months[0]}.")
        if len(days) or len(months):
            return bool(len(days))
        example = example or next(iter(cells.filter(a != b)[:1].to_pylist()), "")
        dotted &= bool(matches(mark, r"\.").all())
    if example and not dotted:
        question = f"In {source.name}, does {example} give the day or the month first?"
        answers = {f"the {first} first": {"date_order": f"{first}-first"} for first in ("day", "month")}
        raise NeedsSetting(question, "date_order", "", answers=answers)
    if example:
        tally.note(f"Dates with dots, such as {example}, were read day first.")
    return True


def duration_unit(source: Source, column: str, params: ReadParams) -> float | None:
    """In seconds, if the user, the column's name or its values state it."""
    if params.duration_unit != AUTO:
        return SECONDS_IN[params.duration_unit]
    last = re.sub(
        "^.*(duration|dwell|dwelltime|duracion)(in)?(?=..)", "", words(column)[-1] if words(column) else ""
    )
    for seconds, pattern in UNITS.items():
        if re.fullmatch(pattern, last):
            return seconds
    spelled = np.isfinite(clock_seconds(source.cells(column))).any()
    return 1 if spelled or pa.types.is_duration(source.sample[column].type) else None


def which_unit(source: Source, column: str) -> NeedsSetting:
    question = f"Is {column} in {source.name} in seconds, minutes or hours?"
    return NeedsSetting(
        question, "duration_unit", "", answers={unit: {"duration_unit": unit} for unit in SECONDS_IN}
    )
