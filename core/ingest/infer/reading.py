"""From the inputs to a plan for each source: which tables are data, which places them, and who is who."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ...data.import_report import Layout
from ...errors import MobilensError
from ..limits import NeedsSetting, parsing
from ..params import AUTO, ReadParams
from ..parse.towers import Key, without_conflicts
from ..readers.sources import Input, Source, open_sources
from ..readers.table import Tally
from .ids import Ids
from .people import people_of
from .place import is_placed
from .plan import Plan, found_roles, layout_of, make_plan, sample_of
from .roles import Roles, proposed_roles, with_choices
from .together import check_together
from .tower_key import TowerTable, best_join, tower_roles, tower_table, with_key

TOWERS = "towers:"


class Reading:
    """A question that arises carries `layouts`, so that it can be answered with all columns in view."""

    def __init__(self, params: ReadParams, scratch: Path, tally: Tally) -> None:
        self.params, self.scratch, self.tally = params, scratch, tally
        self.plans: list[Plan] = []
        self.antennas: pd.DataFrame | None = None
        self._layouts: dict[tuple[str, str], Callable[[], Layout]] = {}

    @property
    def layouts(self) -> list[Layout]:
        return [describe() for describe in self._layouts.values()]

    def settle(self, inputs: Sequence[Input], towers: Input | None) -> None:
        try:
            sources = open_sources(inputs, self.params, self.scratch, self.tally)
            beside = [] if towers is not None else self._tower_tables_among(sources)
            data = [each for each in sources if all(each is not other for other in beside)]
            has_towers = towers is not None or bool(beside or self.params.tower_layer)
            self.plans = self._of_one_kind(self._plans(with_choices(data, self.params.columns), has_towers))
            self._join(self._tower_sources(inputs, towers, beside))
            self._tell_people_apart()
        except NeedsSetting as error:
            error.layouts = self.layouts
            raise

    def _show(self, source: Source, roles: Roles, **facts: str) -> None:
        self._layouts[source.scope, source.name] = lambda: layout_of(source, roles, **facts)

    def _show_plan(self, plan: Plan) -> None:
        self._show(plan.source, plan.used, crs=plan.frame.words * plan.placed, zone=plan.zone)

    def _tower_tables_among(self, sources: list[Source]) -> list[Source]:
        """Tables of positions with no times and no people. Beside a log of ids, only named times count."""
        found = [found_roles(each, self.params, Tally()) if len(sources) > 1 else {} for each in sources]
        has_log = any("time" in roles and not is_placed(roles) for roles in found)
        tables = []
        for source, roles in zip(sources, found, strict=True):
            said = proposed_roles(source) if has_log and roles else roles
            placed = is_placed(roles) and ("lat" not in roles or source.share(roles["lat"], r"\d") > 0.5)
            if placed and not said.keys() & {"person", "time", "start", "weight", "end_lat"}:
                tables.append(source)
        return tables if len(tables) < len(sources) else []

    def _plans(self, sources: list[Source], has_towers: bool) -> list[Plan]:
        """A table in a folder, archive or workbook may be something else, such as a list of people."""
        plans, refusals = [], []
        for source in sources:
            with parsing(source.name):
                self._show(source, proposed_roles(source))
                self._show(source, roles := found_roles(source, self.params, self.tally))
                try:
                    plans.append(self._plan(source, roles, has_towers, several=len(sources) > 1))
                    self._show_plan(plans[-1])
                except NeedsSetting as error:
                    if error.setting != "columns" or (
                        source.first.file.named_by_user and not source.first.layer
                    ):
                        raise
                    refusals.append((len(source.tables), len(roles), error))
                    self.tally.pass_over(error.question)
        sheets = [each.source.first for each in plans if each.source.first.layer]
        if len(names := list(dict.fromkeys(each.layer for each in sheets))) > 1:
            raise NeedsSetting(
                f"{sheets[0].file.name} holds several tables: {', '.join(names)}.", "layer", "NAME", names
            )
        if not plans:
            raise max(refusals, key=lambda each: each[:2])[2]
        return plans

    def _plan(self, source: Source, roles: Roles, has_towers: bool, *, several: bool) -> Plan:
        """Among several layouts, an answer about positions is for those that raise the question."""
        params = self.params
        if several and (params.crs or params.swap_lat_lon) and "lat" in roles:
            try:
                return make_plan(
                    source, roles, replace(params, crs="", swap_lat_lon=False), has_towers, self.tally
                )
            except NeedsSetting:
                pass
        return make_plan(source, roles, params, has_towers, self.tally)

    def _of_one_kind(self, plans: list[Plan]) -> list[Plan]:
        google = [plan for plan in plans if plan.source.first.format.startswith("Google")]
        if {"stays", "fixes"} <= {plan.kind for plan in google}:
            self.tally.pass_over(
                "Google's fixes, which overlap its visits. Give their file alone to use them."
            )
            plans = [
                plan for plan in plans if plan.kind == "stays" or all(plan is not each for each in google)
            ]
        kinds = {plan.kind: plan.source.name for plan in plans}
        if len(kinds) > 1:
            listed = "; ".join(f"{name} holds {kind}" for kind, name in kinds.items())
            raise MobilensError(f"One dataset holds one kind of table, but {listed}. Open them apart.")
        return plans

    def _tower_sources(
        self, inputs: Sequence[Input], towers: Input | None, beside: list[Source]
    ) -> list[Source]:
        """A workbook is opened again for its towers if the choice of the log's sheet hid the others."""
        params, unplaced = self.params, any(not plan.placed for plan in self.plans)
        if towers is not None or (unplaced and (params.layer or params.tower_layer)):
            (folder := self.scratch / "towers").mkdir()
            opened = open_sources(
                inputs if towers is None else [towers],
                replace(params, layer=params.tower_layer),
                folder,
                self.tally,
            )
            placed = [each for each in opened if is_placed(tower_roles(each))]
            beside = placed if towers is None or (placed and len(opened) > 1) else opened
        return with_choices(beside, params.columns, TOWERS)

    def _join(self, sources: list[Source]) -> None:
        logs = [number for number, plan in enumerate(self.plans) if not plan.placed]
        if not logs:
            for source in sources:
                self.tally.pass_over(f"{source.name}, because no table here needs a tower table.")
            return
        if not sources:
            log = self.plans[logs[0]]
            needed, ids = (
                ("a table of stops", "origin") if log.kind == "trips" else ("a tower table", "tower")
            )
            where = f" in {log.roles[ids]}" if ids in log.roles else ""
            raise NeedsSetting(f"{log.source.name} needs {needed} to place the ids{where}.", "towers", "FILE")
        matched, unmatched = list[pd.DataFrame](), list[tuple[TowerTable, Key]]()
        for source in sources:
            with parsing(source.name):
                self._show(source, tower_roles(source), format="tower table")
                table = tower_table(source, self.params, self.tally)
                joins = {number: best_join(self.plans[number], table, self.tally) for number in logs}
                fits = any(fit for _, fit in joins.values())
                for number, (join, fit) in joins.items():
                    if fit or not self.plans[number].key:
                        plan = self.plans[number]
                        self.plans[number] = replace(plan, key=join.log, roles=with_key(plan.roles, join.log))
                        self._show_plan(self.plans[number])
                for key in dict.fromkeys(join.table for join, _ in joins.values()):
                    self._show(
                        source, with_key(table.roles, key), format="tower table", crs=table.frame.words
                    )
                    if fits:
                        matched.append(table.antennas(key, self.tally))
                    else:
                        unmatched.append((table, key))
        for table, _ in unmatched if matched else ():
            self.tally.pass_over(f"{table.source.name}, because none of its ids is in the data.")
        listed = pd.concat(matched or [table.antennas(key, self.tally) for table, key in unmatched])
        self.antennas = without_conflicts(listed, self.tally)
        self.tally.report = replace(self.tally.report, towers_read=listed["key"].nunique())

    def _tell_people_apart(self) -> None:
        tables = [table for plan in self.plans for table in plan.source.tables]
        spots = None if self.antennas is None else self.antennas.set_index("key")[["lat", "lon"]]
        samples = []
        for number, plan in enumerate(self.plans):
            with parsing(plan.source.name):
                samples.append(sample_of(plan, spots))
                ids = Ids(plan.source, plan.roles, plan.kind, samples[-1], tables)
                people = people_of(ids, self.params, self.tally)
                apart = self.params.files_hold == "different-people"
                named = {"person": "+".join(people.columns)} if people.columns else {}
                self.plans[number] = plan = replace(
                    plan,
                    people=people,
                    roles=plan.roles | named,
                    owners=ids.first_parts(people, apart=apart),
                    blanks=ids.blanks(people),
                    stops=spots if plan.kind == "trips" else None,
                )
                self._show_plan(plan)
        if self.params.files_hold == AUTO and len(tables) > 1:
            check_together(self.plans, samples)
