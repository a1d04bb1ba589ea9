"""How people are told apart: by a column, by several, by their files, or not at all."""

from itertools import combinations

from ..clean.clashes import ENOUGH, TOO_MANY
from ..limits import Answer
from ..params import AUTO, LEVELS, ReadParams
from ..readers.sources import SAMPLE_ROWS, Source
from ..readers.table import Tally
from .choice import Proposal, Question, choose
from .ids import CLEAR, FLAG, SOME, Ids, People
from .names import hinted, is_id_like, named, plain
from .roles import is_filled
from .sample import together

NAMED, LIKELY, SHOWN, BY_PATH, RESCUE, BY_ROW = range(6)
"""Ranks: a name for people; a vaguer one; an id that the data speaks for; the path; and last resorts."""
FEW_ROWS, MOST_PARTS = 20, 8


def people_of(ids: Ids, params: ReadParams, tally: Tally) -> People:
    source, lead = ids.source, ids.roles.get("person")
    if "person" in source.chosen or (not lead and params.person_from != AUTO) or source.first.person:
        return People(tuple(source.parts(lead)) if lead else (), params.person_from, tested=False)
    if not len(ids.sample):
        return People((lead,) if lead else ())
    ranks = _beside(ids, lead) if lead else _without_name(ids)
    if list(ranks) == [People((str(lead),))] and ids.clash(ids.groups(next(iter(ranks)))) <= SOME:
        return next(iter(ranks))
    faults = _faults(ids, ranks)
    proposals = [
        Proposal(
            people, _words(ids, people), answer_for(source, people), ranks[people], faults.get(people, "")
        )
        for people in [*_distinct(ids, {each: ranks[each] for each in ranks if each not in faults}), *faults]
    ]
    subject, asked = f"{source.name} is read with", f"What tells people apart in {source.name}?"
    question = Question(subject, asked, example=f"{source.scope}person=NAME, or NAME+NAME")
    people = choose(proposals, question, why := Tally())
    if people == People() and not why.report.notes:
        names = sorted(set(ids.owners(AUTO)))
        whom = f"one person, {names[0]}" if len(names) == 1 else f"{len(names):,} people, by file or folder"
        tally.note(f"There is no person column, so the rows are {whom}.")
    elif people.columns != (lead,):
        tally.note(next(iter(why.report.notes), f"{subject} {_words(ids, people)}."))
    return people


def _beside(ids: Ids, lead: str) -> dict[People, int]:
    """A member's number may need the household's beside it, and `uid` may only number the rows."""
    source, within = ids.source, ids.groups(People((lead,)))
    others = [name for name in named("person", source.columns) if name != lead and is_filled(source, name)]
    if others and len(ids.sample) >= FEW_ROWS and ids.counts_up(lead) and not ids.may_be_id(lead):
        return {People(([*filter(ids.may_be_id, others), lead][0],)): NAMED}
    ranks = {People((lead,)): NAMED}
    if ids.devices_travel_apart(lead):
        return ranks | {People((lead, ids.roles["device"])): NAMED}
    for name in dict.fromkeys([*others, *ids.spare]) if ids.clash(within) > SOME else ():
        if ids.evidence(within, name) == CLEAR:
            ranks[People((name, lead))] = SHOWN if is_id_like(name) or name in others else RESCUE
    return ranks


def _without_name(ids: Ids) -> dict[People, int]:
    """A column that the data speaks for is taken if it is also named like an id, and else asked about."""
    source, ranks = ids.source, dict[People, int]()
    for name in ids.spare * source.is_tabular:
        if _is_likely(ids, name):
            ranks |= {} if ids.starts_anew_in_each_file(name) else {People((name,)): LIKELY}
        elif (
            merit := ids.evidence(ids.by_path, name) + (is_id_like(name) or not source.has_header)
        ) >= CLEAR:
            ranks[People((name,))] = SHOWN if merit > CLEAR else BY_PATH
    ranks[People()] = BY_PATH
    if len(source.tables) > 1:
        by_paths = (People(rule=rule) for rule in ("folder", *LEVELS, "file"))
        ranks |= {each: SHOWN for each in by_paths if ids.untangles(ids.groups(each), ids.by_path)}
    if ranks.keys() == _faults(ids, ranks).keys():
        parts = [name for name in ids.spare if source.distinct(name) < len(source.sample) / 2][:MOST_PARTS]
        pairs = (pair for pair in combinations(parts, 2) if ids.evidence(ids.by_path, *pair))
        ranks |= {People(pair): RESCUE for pair in pairs}
    return ranks | ({People(rule="row"): BY_ROW} if ids.kind == "trips" else {})


def _is_likely(ids: Ids, column: str) -> bool:
    """`card_no` is an id unless it counts the rows. `id`, or a first column with no name, must repeat."""
    source, few = ids.source, len(ids.sample) < FEW_ROWS
    if source.has_header:
        sure = bool(hinted("maybe_person", [column])) and source.share(column, FLAG) < 1
        vague = named("maybe_person", [column]) and not (plain(column) == "name" and ids.names_places(column))
    else:
        vague = column == source.columns[0]
        sure = (few and ids.spare == [column]) or (vague and (few or len(source.sample) >= SAMPLE_ROWS))
    return bool(sure or (vague and ids.may_be_id(column))) and not ids.counts_up(column)


def _faults(ids: Ids, ranks: dict[People, int]) -> dict[People, str]:
    """Many clashes are a fault. So are a few, if an id or a path is rid of them."""
    clash = {people: ids.clash(ids.groups(people)) for people in ranks}
    cures = [clash[each] for each in clash if ranks[each] < BY_ROW and all(map(is_id_like, each.columns[:1]))]
    faults = {}
    if ids.kind == "trips" and People() in ranks and not ids.trips_chain(ids.by_path):
        faults[People()] = "trips do not begin where the one before ended"
    for people, share in clash.items():
        count = share * len(ids.sample)
        many = share > TOO_MANY and (count >= ENOUGH or min(clash.values()) < share / 4)
        if many or (share > SOME and count > 2 and min(cures, default=1) < share / 4):
            faults[people] = f"{share:.0%} of rows put someone in two places at once"
    return faults


def _distinct(ids: Ids, ranks: dict[People, int]) -> list[People]:
    """Of two equals, one may cut the other's people further: into real people, or only into their trips."""
    groups = {people: ids.groups(people) for people in ranks}
    kept: list[People] = []
    for people in sorted(groups, key=lambda each: groups[each].max(initial=0)):
        own = groups[people]
        alike = [
            each
            for each in kept
            if (ranks[each], bool(each.columns)) == (ranks[people], bool(people.columns))
        ]
        coarser = [each for each in alike if together(own, groups[each]).max(initial=0) == own.max(initial=0)]
        if coarser and ids.roles.get("device") in people.columns[1:]:
            coarser = []
        elif coarser and people.columns:
            within = groups[coarser[0]]
            if (own.any() and not within.any()) or ids.evidence(within, *people.columns):
                kept.remove(coarser.pop(0))
        kept += [people] * (not coarser)
    return kept


def _words(ids: Ids, people: People) -> str:
    if people.columns or people.rule == "row":
        return f"people by {' and '.join(people.columns) or 'row'}"
    if (count := len(set(ids.owners(people.rule)))) == 1:
        return "one person only"
    return f"{count:,} people by {'file' if count == len(ids.source.tables) else 'folder'}"


def answer_for(source: Source, people: People) -> Answer:
    by_path = {"person_from": people.rule} if people.rule != AUTO else {}
    return {"columns": {f"{source.scope}person": "+".join(people.columns)}} | by_path
