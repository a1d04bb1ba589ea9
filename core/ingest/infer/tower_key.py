"""Which columns join a log to its table of towers or stops. A key must match, and give plausible moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import MobilensError
from ..params import ReadParams
from ..parse.positions import faults, positions, wrapped
from ..parse.towers import Key, without_conflicts
from ..parse.values import flat, is_among, is_true, text
from ..readers.sources import FILE, Source
from ..readers.table import Tally
from .choice import Proposal, Question, choose
from .names import TOWER_KEY, TOWER_ROLES, named, plain, words
from .place import Frame, frame_of, is_placed, position_roles
from .plan import Plan, likely_person, sample_of
from .roles import Roles, missing, proposed_roles, spare_ids, stop_columns

IN_PARTS = r"^\w+([-_:./ ]\w+)+$"
SAME_NAME, TOWER_NAME, ANY_NAME = range(3)


@dataclass(frozen=True)
class TowerTable:
    source: Source
    roles: Roles
    frame: Frame
    rows: pa.Table
    unreadable: int

    @cached_property
    def spots(self) -> pd.DataFrame:
        lat, lon = positions(self.rows, self.roles, self.frame.crs, self.frame.swap)
        unplaced = np.logical_or.reduce(list(faults(lat, lon).values()))
        return pd.DataFrame({"lat": lat, "lon": wrapped(lon)}).mask(pd.Series(unplaced), axis=0)

    def antennas(self, key: Key, tally: Tally) -> pd.DataFrame:
        """Columns key, tower, lat and lon, and name and indoor where the table has them."""
        ids = text(key.ids(self.rows)).to_pandas()
        frame = self.spots.assign(key=ids, tower=ids)
        if "name" in self.roles:
            frame["name"] = text(self.rows[self.roles["name"]]).to_pandas()
        if "indoor" in self.roles:
            frame["indoor"] = is_true(self.rows[self.roles["indoor"]])
        frame = frame[ids != ""]
        if unusable := frame["lat"].isna().sum() + self.unreadable:
            tally.note(f"Rows of the tower table without a usable position: {unusable:,}.")
        if frame["lat"].isna().all():
            raise MobilensError(f"The tower table {self.source.name} has no tower with an id and a position.")
        return frame.dropna(subset="lat")

    def listed(self, key: Key, wanted: pa.Array) -> pd.DataFrame:
        """The rows of just some ids."""
        ids = flat(key.ids(self.rows))
        rows = is_among(ids, wanted)
        return self.spots[rows].assign(key=ids.filter(rows).to_pandas().array)


def tower_roles(source: Source) -> Roles:
    roles = proposed_roles(source)
    if {"tower_lat", "tower_lon"} <= roles.keys():
        roles = {"lat": roles["tower_lat"], "lon": roles["tower_lon"]} | roles
    return {role: name for role, name in position_roles(source, roles).items() if role in TOWER_ROLES}


def tower_table(source: Source, params: ReadParams, tally: Tally) -> TowerTable:
    if not is_placed(roles := tower_roles(source)):
        raise missing(source, "latitude and longitude for its towers", "lat")
    frame, own = frame_of(source, roles, params, tally), Tally()
    columns = {part for name in roles.values() for part in source.parts(name)} | {*_ids(source, roles)}
    if not (batches := list(source.batches(sorted(columns), own))):
        raise MobilensError(f"The tower table {source.name} has no rows.")
    rows = pa.concat_tables(batches, promote_options="permissive")
    return TowerTable(source, roles, frame, rows, sum(own.report.dropped.values()))


def _ids(source: Source, roles: Roles) -> list[str]:
    return spare_ids(source, {role: name for role, name in roles.items() if role not in TOWER_KEY})


@dataclass(frozen=True)
class Join:
    log: Key
    table: Key


@dataclass(frozen=True)
class Fit:
    """Of the sample's rows, the shares that the table lists and places; and the mean move that results."""

    listed: float
    placed: float
    km: float
    spots: pd.Series
    """Of the rows that it places."""

    def covers(self, other: "Fit") -> bool:
        """Whether it places as many rows, and nearly all where the other does."""
        same = self.spots.reindex(other.spots.index) == other.spots
        return self.placed >= other.placed > 0 and same.mean() > 0.98


@dataclass(frozen=True)
class _Side:
    source: Source
    roles: Roles
    ids: list[str]
    role: str = "tower"

    @property
    def keys(self) -> list[tuple[str, ...]]:
        if name := self.source.chosen.get(self.role):
            return [tuple(self.source.parts(name))]
        return [(name,) for name in self.ids if name not in map(self.roles.get, TOWER_KEY[:3])]

    def widened(self, key: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The key with what may stand before it in a joined id."""
        parts = [self.roles[role] for role in TOWER_KEY[:3] if role in self.roles]
        before = [tuple(parts[first:]) for first in range(len(parts))] + [(name,) for name in self.ids]
        return [key] * (len(key) > 1) or [
            (*each, *key) for each in dict.fromkeys(before) if key[0] not in each
        ]

    def is_in_parts(self, key: tuple[str, ...]) -> bool:
        return len(key) == 1 and self.source.share(key[0], IN_PARTS) > 0.5


class _Search:
    def __init__(self, plan: Plan, table: TowerTable) -> None:
        self.plan, self.table, self.fits = plan, table, dict[Join, Fit]()
        ids = _ids(plan.source, plan.roles)
        ids = [name for name in ids if name not in likely_person(plan)] or ids
        self.log = _Side(plan.source, plan.roles, ids)
        self.towers = _Side(table.source, table.roles, _ids(table.source, table.roles))

    def fit(self, join: Join) -> Fit:
        if join not in self.fits:
            self.fits[join] = self._tested(join)
        return self.fits[join]

    def _tested(self, join: Join) -> Fit:
        source, key = self.plan.source, join.log
        ids = pa.concat_arrays(
            [flat(key.ids(source.sample, far=far)) for far in {False, bool(key.far_columns)}]
        )
        ids = ids.filter(pc.not_equal(ids, ""))
        if (listed := self.table.listed(join.table, ids.unique())).empty:
            return Fit(0, 0, np.inf, pd.Series(dtype=complex))
        spots = without_conflicts(listed.dropna(), Tally()).set_index("key")
        sample = sample_of(replace(self.plan, key=key), spots)
        rows, people = np.arange(len(sample)), likely_person(self.plan) or [FILE]
        km = np.inf
        if len(sample) >= 30:
            km = (
                sample.km(rows, rows).mean()
                if key.far_columns
                else sample.stride_km(sample.groups(source, *people))
            )
        listed_share, placed_share = (is_among(ids, each).mean() for each in (listed["key"], spots.index))
        return Fit(listed_share, placed_share, km, pd.Series(sample.lat + 1j * sample.lon, sample.rows))

    def joins(self) -> Iterator[tuple[Join, int]]:
        """With their ranks. Once the columns of one name match, no other needs trying."""
        roles, chosen = self.plan.roles, "tower" in self.plan.source.chosen
        if self.plan.kind == "trips":
            others = stop_columns(self.plan.source) * (
                not self.plan.source.chosen.keys() & {"origin", "destination"}
            )
            pairs = dict.fromkeys([(roles["origin"], roles["destination"]), *others])
            log_keys = [Key((origin,), (destination,)) for origin, destination in pairs]
        else:
            own = [
                (name,)
                for name in self.log.ids
                if name in named("tower", self.log.ids) or name == roles.get("tower")
            ]
            log_keys = [Key(each) for each in (self.log.keys if chosen else own or self.log.keys)]
        ranked = []
        for log in log_keys:
            alike = tuple(filter(None, map(self._namesake, log.columns)))
            same = [alike] * (len(alike) == len(log.columns) > 1 and "tower" not in self.table.source.chosen)
            ranked += [(self._rank(log.columns[-1], each[-1]), log, each) for each in same + self.towers.keys]
        for rank, log, table in sorted(ranked, key=lambda each: each[0]):
            for join in self._variants(log, table):
                yield join, rank
                if (
                    rank == SAME_NAME
                    and plain(log.columns[-1]) == plain(table[-1])
                    and self.fit(join).placed > 0.9
                ):
                    return

    def _namesake(self, column: str) -> str:
        return next((name for name in self.towers.ids if plain(name) == plain(column)), "")

    @staticmethod
    def _rank(log: str, table: str) -> int:
        if plain(log) == plain(table) or set(words(log)) & set(words(table)) - {
            "id",
            "column",
            "name",
            *"123456789",
        }:
            return SAME_NAME
        return TOWER_NAME if named("tower", [table]) else ANY_NAME

    def _variants(self, log: Key, table: tuple[str, ...]) -> Iterator[Join]:
        if len(log.columns) == len(table):
            yield self._narrowed(Join(log, Key(table)))
        if self.towers.is_in_parts(table) and not log.far_columns and not self.log.is_in_parts(log.columns):
            yield from (Join(Key(each), Key(table, in_parts=True)) for each in self.log.widened(log.columns))
        if self.log.is_in_parts(log.columns):
            for each in [table] if self.towers.is_in_parts(table) else self.towers.widened(table):
                yield Join(replace(log, in_parts=True), Key(each, in_parts=True))

    def _narrowed(self, join: Join) -> Join:
        """With each further pair of columns that matches, and that has a role or tells towers apart."""
        if join.log.far_columns or len(join.log.columns) > 1 or not self.fit(join).listed:
            return join
        log, table = self.log.roles, self.towers.roles
        stated = [(log[role], table[role]) for role in TOWER_KEY[2::-1] if role in log and role in table]
        others = sorted(product(self.log.ids, self.towers.ids), key=lambda pair: self._rank(*pair))
        for ours, theirs in stated + others[:40]:
            now, has_role = self.fit(join), (ours, theirs) in stated
            if (
                ours in join.log.columns
                or theirs in join.table.columns
                or (not has_role and now.placed > 0.9 * now.listed)
            ):
                continue
            longer = Join(Key((ours, *join.log.columns)), Key((theirs, *join.table.columns)))
            then = self.fit(longer)
            if then.listed >= (0.5 if has_role else 0.8) * now.listed and (
                has_role or then.placed > now.placed
            ):
                join = longer
        return join


def with_key(roles: Roles, key: Key) -> Roles:
    if key.far_columns:
        return roles | {"origin": key.columns[0], "destination": key.far_columns[0]}
    return {role: name for role, name in roles.items() if role not in TOWER_KEY} | {
        "tower": "+".join(key.columns)
    }


def best_join(plan: Plan, table: TowerTable, tally: Tally) -> tuple[Join, bool]:
    """And whether it matches at all. If none does, the likeliest is taken: later rows may match."""
    search, log, towers = _Search(plan, table), plan.source, table.source
    ranks: dict[Join, int] = {}
    for join, rank in search.joins():
        ranks.setdefault(join, rank)
    if not ranks:
        has_ids = search.log.keys or plan.kind == "trips"
        raise missing(towers, "id for its towers", "tower") if has_ids else missing(log, "tower id", "tower")
    fits = {join: search.fit(join) for join in ranks}
    if not any(fit.placed for fit in fits.values()):
        return max(ranks, key=lambda join: fits[join].listed), False
    faults, proposals = _faults(fits, ranks, towers), list[Proposal[Join]]()
    for join, fit in sorted(fits.items(), key=lambda item: -item[1].placed):
        if any(fits[each.reading].covers(fit) for each in proposals) or (
            not fit.placed and ranks[join] == ANY_NAME
        ):
            continue
        theirs = "+".join(join.table.columns)
        answer = {log.scope + role: name for role, name in with_key({}, join.log).items()}
        answer[f"{towers.scope}tower"] = theirs
        rank = min(ranks[each] for each in fits if each == join or fit.covers(fits[each]))
        said = f"{'+'.join(join.log.columns)} as {theirs}"
        proposals.append(Proposal(join, said, {"columns": answer}, rank, faults.get(join, "")))
    subject, asked = (
        f"{log.name} is joined to {towers.name} by",
        f"Which columns join {log.name} to {towers.name}?",
    )
    return choose(proposals, Question(subject, asked), tally), True


def _faults(fits: dict[Join, Fit], ranks: dict[Join, int], towers: Source) -> dict[Join, str]:
    """Each test is against the best of those that passed the ones before."""
    faults: dict[Join, str] = {}

    def passing() -> dict[Join, Fit]:
        return {join: fit for join, fit in fits.items() if join not in faults}

    most = max(fit.placed for fit in fits.values())
    for join, fit in fits.items():
        if fit.placed < most * (0.9 if ranks[join] == ANY_NAME else 0.2):
            faults[join] = f"{fit.placed:.0%} of rows match"
    widest = max(fit.spots.nunique() for fit in passing().values())
    for join, fit in passing().items():
        if (used := fit.spots.nunique()) < widest / 4:
            faults[join] = f"only {used:,} of the towers are used"
    shortest = min(fit.km for fit in passing().values())
    namesakes_fail = any(plain(each.log.columns[-1]) == plain(each.table.columns[-1]) for each in faults)
    for join, fit in passing().items():
        if 2 * shortest + 0.1 < fit.km < np.inf:
            faults[join] = f"people move {fit.km:.1f} km a step, not {shortest:.1f}"
        elif (
            namesakes_fail
            and ranks[join] == ANY_NAME
            and towers.share(join.table.columns[-1], r"^\d{1,4}$") > 0.9
        ):
            faults[join] = "such small numbers can match by chance"
    return faults
