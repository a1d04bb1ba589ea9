"""What the sample says of a column as an id of people, whatever the column is called."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.dataset import Kind
from ...data.geo import Ints
from ..clean.clashes import AIRLINER_KMH, TOWN_KMH
from ..params import AUTO
from ..parse.values import is_blank, numbers
from ..readers.sources import FILE, Source
from ..readers.table import Table
from .names import at_ends, is_id_like
from .owners import distinct_names, owners
from .roles import Roles, spare_ids
from .sample import Sample, together

FLAG = r"(?i)^([01](\.0)?|true|false|yes|no|[tfyn])$"
MAY_BE_NAMES = ("NA", "None")
NONE, FAINT, CLEAR = range(3)
SOME = 0.03
"""A share of clashes that is no fault in itself, but is one if another reading is rid of them."""


@dataclass(frozen=True)
class People:
    """Columns, or else a choice of `person_from`."""

    columns: tuple[str, ...] = ()
    rule: str = AUTO
    tested: bool = True
    """False if the user or the format said so, which the data then cannot overrule."""


@dataclass(frozen=True)
class Ids:
    source: Source
    roles: Roles
    kind: Kind
    sample: Sample
    tables: list[Table]
    """Of the whole input, since a file's person depends on the paths of the others."""

    def owners(self, rule: str) -> list[str]:
        return self._own(owners(self.tables, rule))

    def _own(self, names: list[str]) -> list[str]:
        by_table = dict(zip(map(id, self.tables), names, strict=True))
        return [by_table[id(table)] for table in self.source.tables]

    def first_parts(self, people: People, *, apart: bool) -> tuple[str, ...]:
        """What each file gives of its people's ids. If they are `apart`, no two files share one."""
        if not people.columns and people.rule != "row":
            return tuple(self.owners(people.rule))
        rows_recur = not people.columns and len(self.tables) > len(self.source.tables)
        return tuple(self._own(distinct_names(self.tables))) if apart or rows_recur else ()

    def blanks(self, people: People) -> tuple[str, ...]:
        """`NA` and `None` are someone only among other initials and names, or alone."""
        ids = {each for name in people.columns for each in self.source.cells(name).unique().to_pylist()}
        ids -= {"", *MAY_BE_NAMES}
        return MAY_BE_NAMES if 2 * sum(map(str.isalpha, ids)) < len(ids) else ()

    def groups(self, people: People) -> Ints:
        """Devices count apart here, and so do files under a named id: each has a check of its own."""
        if people.rule == "row":
            return np.arange(len(self.sample))
        apart = [self.roles["device"]] if "device" in self.roles and self.kind == "fixes" else []
        apart += [FILE] * (self.roles.get("person") in people.columns)
        groups = self.sample.groups(self.source, *people.columns, *apart)
        if people.columns:
            return groups
        files = self.source.sample[FILE].to_numpy()[self.sample.rows]
        return together(groups, pd.factorize(pd.Index(self.owners(people.rule)))[0][files])

    def clash(self, groups: Ints, kmh: int = AIRLINER_KMH) -> float:
        """The share of rows that put someone in two places at once."""
        return self.sample.clashes(self.kind, groups, kmh) / max(len(self.sample), 1)

    @cached_property
    def by_path(self) -> Ints:
        return self.groups(People())

    @cached_property
    def spare(self) -> list[str]:
        columns = self.source.columns
        ends = {name for what in ("stop", "lat", "lon") for side in at_ends(what, columns) for name in side}
        return [
            name for name in spare_ids(self.source, self.roles) if name not in ends or self.kind != "trips"
        ]

    def counts_up(self, column: str) -> bool:
        steps = np.diff(numbers(self.source.first_values(column)))
        return bool((steps == 1).sum() > 0.7 * len(steps))

    def may_be_id(self, column: str) -> bool:
        """Most rows have one, it repeats, and it is no flag that switches on and off."""
        sample, groups = self.sample, self.sample.groups(self.source, column)
        in_a_file = sample.groups(self.source, column, FILE)
        rows = together(in_a_file, *(pd.factorize(each)[0] for each in (sample.start, sample.lat)))
        if is_blank(self.source.cells(column)).mean() > 0.5 or in_a_file.max() >= 0.999 * rows.max():
            return False
        return (
            self.source.share(column, FLAG) < 1 or _in_blocks(groups) or self.untangles(groups, self.by_path)
        )

    def names_places(self, *columns: str) -> bool:
        """Whether the rows of each value lie at one spot."""
        _, firsts, groups = np.unique(
            self.sample.groups(self.source, *columns), return_index=True, return_inverse=True
        )
        later = np.flatnonzero(firsts[groups] != np.arange(len(groups)))
        near = self.sample.km(firsts[groups[later]], later) < 0.15
        return self.kind != "trips" and len(later) >= 10 and bool(near.mean() > 0.95)

    def untangles(self, groups: Ints, within: Ints) -> bool:
        """Any split thins the rows, and their leaps too. People must do far better than a random one."""
        leaps, chance = self.clash(within, TOWN_KMH), self.clash(_shuffled(groups, within), TOWN_KMH)
        return leaps > SOME and self.clash(together(within, groups), TOWN_KMH) < chance / 4

    def evidence(self, within: Ints, *columns: str) -> int:
        """For splitting `within` by the columns. It is `FAINT` where they could as well describe places."""
        sample, groups = self.sample, together(within, self.sample.groups(self.source, *columns))
        if len(sample) < 4 or not within.max() < groups.max() < len(sample) / 1.5:
            return NONE
        if (len(columns) == 1 and not self.may_be_id(columns[0])) or self.names_places(*columns):
            return NONE
        if self.kind != "places" and not sample.are_concurrent(groups, within):
            return NONE
        if self.kind == "trips" and not (self.trips_chain(groups) and self.clash(groups) <= SOME):
            return NONE
        own, chance, shared = (
            together(each, sample.spots).max() + 1 for each in (groups, _shuffled(groups, within), within)
        )
        by_place = own < 1.05 * shared and shared < 0.9 * len(sample)
        if self.kind == "trips":
            return FAINT if by_place and not is_id_like(columns[0]) else CLEAR
        if _in_blocks(groups) or (self.untangles(groups, within) and not self.counts_up(columns[0])):
            return CLEAR
        keeps_apart = own < 0.7 * chance or sample.stride_km(groups) < sample.stride_km(within) / 2
        return NONE if not keeps_apart else FAINT if by_place else CLEAR

    def devices_travel_apart(self, person: str) -> bool:
        """As a fleet's do, and a phone and a tablet at home do not."""
        if "device" not in self.roles or self.kind != "fixes":
            return False
        people, devices = self.sample.groups(self.source, person, FILE), self.groups(People((person,)))
        spots = pd.DataFrame({"lat": self.sample.lat, "lon": self.sample.lon}).groupby([people, devices])
        travels = (spots.quantile(0.95) - spots.quantile(0.05)).sum(axis=1) > 0.01
        return self.untangles(devices, people) and travels.groupby(level=0).sum().max() > 1

    def starts_anew_in_each_file(self, column: str) -> bool:
        """As the numbers of a person's tracks do."""
        files, groups = self.by_path, self.sample.groups(self.source, column)
        recurs = files.any() and together(files, groups).max() > max(files.max(), groups.max())
        return bool(recurs) and self.kind != "places" and not self.sample.are_concurrent(groups, files)

    def trips_chain(self, groups: Ints) -> bool:
        """Whether trips often begin where the one before ended."""
        km = self.sample.km(*self.sample.steps(groups))
        return len(km) < 10 or bool(np.mean(km < 0.3) >= 0.3)


def _shuffled(groups: Ints, within: Ints) -> Ints:
    """The same groups, dealt out at random within each of `within`."""
    dealt = np.empty_like(groups)
    dealt[np.argsort(within, kind="stable")] = groups[
        np.lexsort((np.random.default_rng(0).random(len(groups)), within))
    ]
    return together(within, dealt)


def _in_blocks(groups: Ints) -> bool:
    return bool(np.count_nonzero(np.diff(groups)) <= groups.max())
