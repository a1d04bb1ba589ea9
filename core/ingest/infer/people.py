"""How people are told apart: by a column, by several, by their files, or not at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.dataset import Kind
from ...data.geo import Ints
from ..clean.clashes import ENOUGH, TOO_MANY
from ..limits import Answer
from ..params import AUTO, LEVELS, ReadParams
from ..parse.values import is_blank, numbers
from ..readers.sources import FILE, Source
from ..readers.table import Table, Tally
from .choice import Proposal, Question, choose
from .names import at_ends, hinted, is_id_like, named
from .owners import distinct_names, owners
from .roles import Roles, is_filled, spare_ids
from .sample import Sample, together

NAMED, LIKELY, SHOWN, BY_PATH, RESCUE, BY_ROW = range(6)
"""Ranks: a name for people; a vaguer one; an id that the data speaks for; the path; and last resorts."""
FLAG = r"(?i)^([01](\.0)?|true|false|yes|no|[tfyn])$"
MAY_BE_NAMES = ("NA", "None")
SOME = 0.03
"""A share of clashes that is no fault in itself, but is one if another reading is rid of them."""


@dataclass(frozen=True)
class People:
    """Columns, or else a choice of `person_from`."""

    columns: tuple[str, ...] = ()
    rule: str = AUTO
    tested: bool = True
    """False if the user or the format said so, which the whole data then cannot overrule."""


@dataclass(frozen=True)
class Search:
    source: Source
    roles: Roles
    kind: Kind
    sample: Sample
    tables: list[Table]
    """Of the whole input."""

    def owners(self, rule: str) -> list[str]:
        names = dict(zip(map(id, self.tables), owners(self.tables, rule), strict=True))
        return [names[id(table)] for table in self.source.tables]

    def first_parts(self, people: People, *, apart: bool) -> tuple[str, ...]:
        """What each file gives of its people's ids. If they are `apart`, no two files share one."""
        if not people.columns and people.rule != "row":
            return tuple(self.owners(people.rule))
        if not apart and (people.columns or len(self.tables) == len(self.source.tables)):
            return ()
        files = distinct_names(self.tables)
        return tuple(name for name, table in zip(files, self.tables, strict=True) if id(table) in self._own)

    @cached_property
    def _own(self) -> set[int]:
        return set(map(id, self.source.tables))

    def no_ids(self, people: People) -> tuple[str, ...]:
        """`NA` and `None` are someone only among other initials and names, or alone."""
        ids = {each for name in people.columns for each in self.source.cells(name).unique().to_pylist()} - {
            "",
            *MAY_BE_NAMES,
        }
        return MAY_BE_NAMES if 2 * sum(each.isalpha() for each in ids) < len(ids) else ()

    def groups(self, people: People) -> Ints:
        """Devices count apart here, and so do files under a named id: those are checks of their own."""
        if people.rule == "row":
            return np.arange(len(self.sample))
        apart = [self.roles["device"]] if "device" in self.roles and self.kind == "fixes" else []
        if people.columns:
            apart += [FILE] * (self.roles.get("person") in people.columns)
            return self.sample.groups(self.source, *people.columns, *apart)
        files = self.source.sample[FILE].to_numpy()[self.sample.rows]
        return together(
            self.sample.groups(self.source, *apart),
            pd.factorize(pd.Index(self.owners(people.rule)))[0][files],
        )

    def clash(self, people: People) -> float:
        return self.sample.clashes(self.kind, self.groups(people)) / max(len(self.sample), 1)

    @cached_property
    def by_path(self) -> Ints:
        return self.groups(People())

    @cached_property
    def spare(self) -> list[str]:
        ends = {
            name
            for what in ("stop", "lat", "lon")
            for side in at_ends(what, self.source.columns)
            for name in side
        }
        return [name for name in spare_ids(self.source, self.roles) if name not in ends]

    def no_id(self, column: str, *, may_be_few: bool = False) -> str:
        """Why the column cannot name people, whatever it is called."""
        sample, groups = self.sample, self.sample.groups(self.source, column)
        counts_up = np.diff(numbers(self.source.cells(column))[sample.rows]) == 1
        rows, few = np.flatnonzero(counts_up), may_be_few and len(sample) < 20 and not counts_up.all()
        in_a_file = sample.groups(self.source, column, FILE)
        distinct_rows = together(in_a_file, *(pd.factorize(each)[0] for each in (sample.start, sample.lat)))
        if is_blank(self.source.cells(column)).mean() > 0.5:
            return "most rows have none"
        if not few and in_a_file.max(initial=0) >= 0.999 * distinct_rows.max(initial=0):
            return "no id repeats"
        if len(rows) > max(0.7 * len(sample), 5) and sample.km(rows, rows + 1).mean() <= sample.stride_km(
            groups
        ):
            return "the ids are row numbers"
        if self.source.share(column, FLAG) == 1 and groups.max() > 0 and not self._stands_alone(groups):
            return "the ids are a flag that switches on and off"
        if (
            len(sample) >= 20
            and groups.max() > 2
            and sample.are_places(groups)
            and self.clash(People()) <= SOME
        ):
            return "the ids name places"
        return ""

    def _stands_alone(self, groups: Ints) -> bool:
        """Whether the groups come in one block each, or their rows clash when taken together."""
        return (
            _in_blocks(groups)
            or self.sample.clashes(self.kind, groups) < len(groups) * self.clash(People()) / 4
        )

    def shows_people(self, column: str, within: Ints) -> bool:
        """Whether the data speaks for splitting `within` by the column."""
        sample, groups = self.sample, together(within, self.sample.groups(self.source, column))
        if (
            self.kind == "places"
            or len(sample) < 6
            or groups.max() == within.max()
            or groups.max() > len(sample) / 1.5
        ):
            return False
        if self.no_id(column) or not sample.are_concurrent(groups, within):
            return False
        before, after = (sample.clashes(self.kind, each) for each in (within, groups))
        cures = before > max(SOME * len(sample), 2) and after < before / 4
        if self.kind == "trips":
            return self.chain(groups) and after <= SOME * len(sample)
        untangles = sample.stride_km(groups) < sample.stride_km(within) / 2
        return untangles or _in_blocks(groups) or (cures and is_id_like(column))

    def chain(self, groups: Ints) -> bool:
        """Whether trips often begin where the one before ended."""
        km = self.sample.km(*self.sample.steps(groups))
        return len(km) < 10 or bool(np.mean(km < 0.3) >= 0.3)


def _in_blocks(groups: Ints) -> bool:
    return bool(np.count_nonzero(np.diff(groups)) <= groups.max())


def people_of(search: Search, params: ReadParams, tally: Tally) -> People:
    source, lead = search.source, search.roles.get("person")
    if "person" in source.chosen or (not lead and params.person_from != AUTO) or source.first.person:
        return People(tuple(source.parts(lead)) if lead else (), params.person_from, tested=False)
    if lead and search.clash(People((lead,))) <= SOME:
        return People((lead,))
    ranks, faults = _beside(search, lead) if lead else _without_name(search)
    clash = {people: search.clash(people) for people in ranks if people not in faults}
    cures = [clash[each] for each in clash if ranks[each] < BY_ROW and all(map(is_id_like, each.columns[:1]))]
    for people, share in clash.items():
        count = share * len(search.sample)
        if (share > TOO_MANY and (count >= ENOUGH or min(clash.values()) < share / 4)) or (
            share > SOME and count > 2 and min(cures, default=1) < share / 4
        ):
            faults[people] = f"{share:.0%} of rows put someone in two places at once"
    proposals = [
        Proposal(people, _words(search, people), _answer(source, people), rank, faults.get(people, ""))
        for people, rank in _coarsest(search, ranks, faults).items()
    ]
    subject, asked = f"In {source.name}, a person is", f"What tells people apart in {source.name}?"
    why = Tally()
    people = choose(
        proposals, Question(subject, asked, example=f"{source.scope}person=NAME, or NAME+NAME"), why
    )
    if people == People() and not why.report.notes:
        names = sorted(set(search.owners(AUTO)))
        whom = f"one person, {names[0]}" if len(names) == 1 else f"{len(names):,} people, by file or folder"
        tally.note(f"There is no person column, so the rows are {whom}.")
    elif people.columns != (lead,):
        tally.note(next(iter(why.report.notes), f"{subject} {_words(search, people)}."))
    return people


Proposed = tuple[dict[People, float], dict[People, str]]


def _beside(search: Search, lead: str) -> Proposed:
    """A member's number may need the household's beside it."""
    source, within = search.source, search.groups(People((lead,)))
    others = [name for name in named("person", source.columns) if name != lead and is_filled(source, name)]
    ranks: dict[People, float] = {People((lead,)): NAMED}
    for name in dict.fromkeys([*others, *search.spare]):
        if search.shows_people(name, within):
            ranks[People((name, lead))] = SHOWN if is_id_like(name) or name in others else RESCUE
    return ranks, {}


def _without_name(search: Search) -> Proposed:
    source, sample = search.source, search.sample
    likely = [*named("maybe_person", search.spare), *hinted("maybe_person", search.spare)]
    likely = (likely if source.has_header else source.columns[:1]) if source.is_tabular else []
    ranks: dict[People, float] = {}
    faults: dict[People, str] = {}
    for place, name in enumerate(dict.fromkeys(each for each in likely if each in search.spare)):
        people, groups = People((name,)), sample.groups(source, name)
        numbered_by_file = search.by_path.any() and together(search.by_path, groups).max() > max(
            search.by_path.max(), groups.max()
        )
        if numbered_by_file and search.kind != "places" and not sample.are_concurrent(groups, search.by_path):
            continue
        if not search.no_id(name, may_be_few=not source.has_header):
            ranks[people] = LIKELY + place / 100
    for name in search.spare:
        if People((name,)) not in ranks and search.shows_people(name, search.by_path):
            ranks[People((name,))] = SHOWN if is_id_like(name) or not source.has_header else BY_PATH
    ranks[People()] = BY_PATH
    if len(source.tables) > 1 and search.clash(People()) > SOME:
        ranks |= {People(rule=rule): RESCUE for rule in ("folder", *LEVELS, "file")}
    if search.kind == "trips":
        ranks[People(rule="row")] = BY_ROW
        if not search.chain(search.by_path):
            faults[People()] = "trips do not begin where the one before ended"
    return ranks, faults


def _coarsest(search: Search, ranks: dict[People, float], faults: dict[People, str]) -> dict[People, float]:
    """Of equals that pass, one that only cuts another's people into pieces, as a trip's id does, goes."""
    groups = {people: search.groups(people) for people in ranks if people not in faults}
    kept: list[People] = []
    for people in sorted(groups, key=lambda each: groups[each].max(initial=0)):
        own = groups[people]
        rivals = (
            each
            for each in kept
            if ranks[each] == ranks[people] and bool(each.columns) == bool(people.columns)
        )
        if not any(together(own, groups[each]).max(initial=0) == own.max(initial=0) for each in rivals):
            kept.append(people)
    return {people: rank for people, rank in ranks.items() if people in kept or people in faults}


def _words(search: Search, people: People) -> str:
    if people.columns or people.rule == "row":
        return f"each {' and '.join(people.columns) or 'row'}"
    if (count := len(set(search.owners(people.rule)))) == 1:
        return "all rows together"
    return f"each of {count:,} {'files' if count == len(search.source.tables) else 'folders'}"


def _answer(source: Source, people: People) -> Answer:
    by_path = {"person_from": people.rule} if people.rule != AUTO else {}
    return {"columns": {f"{source.scope}person": "+".join(people.columns)}} | by_path
