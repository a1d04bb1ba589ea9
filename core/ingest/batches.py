"""The one path from inputs to typed batches: open, recognise, convert."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..compute.parallel import THREADS
from ..data.import_report import ImportReport
from ..errors import MobilensError
from .clean.checks import Context
from .infer.plan import Plan, layout_of, make_plan
from .infer.recognise import TOWER_KEY
from .limits import NeedsSetting, parsing
from .params import AUTO, ReadParams
from .parse.convert import Batch, convert
from .parse.timezones import zone_at
from .parse.towers import is_tower_table, merge_sites, read_antennas, tower_roles, without_conflicts
from .readers.sources import OWNER, Input, Source, open_sources
from .readers.table import Tally

ZONE_NOTE = "The city's time zone was taken from the positions: "

RowCounter = Callable[[int], object]
"""Told the size of each batch as it is read; how many there will be is not known."""


class BatchReader:
    """Settles how the inputs are read. Take all `batches()`, and then the `context()`."""

    def __init__(
        self,
        inputs: Sequence[Input],
        towers: Input | None,
        params: ReadParams,
        scratch: Path,
        on_rows: RowCounter | None = None,
    ) -> None:
        self.params, self.tally, self._on_rows = params, Tally(), on_rows
        self.antennas: list[pd.DataFrame] = []
        self.spots: list[np.ndarray] = []
        self.used_antennas = pa.array([], pa.string())
        sources = open_sources(inputs, params, scratch, self.tally)
        if towers is not None:
            (scratch / "towers").mkdir()
            tower_sources = open_sources([towers], params, scratch / "towers", self.tally)
        else:
            tower_sources = [each for each in sources if len(sources) > 1 and is_tower_table(each)]
            sources = [
                each for each in sources if all(each is not other for other in tower_sources)
            ] or sources
        self.plans = self._one_kind(self._plans(sources, bool(tower_sources)))
        layouts = [layout_of(plan.source, plan.roles) for plan in self.plans]
        settings = {name: str(getattr(params, name)) for name in params.specs()}
        self.tally.report = replace(self.tally.report, layouts=layouts, settings=settings)
        self._read_towers(tower_sources)

    def _plans(self, sources: list[Source], has_towers: bool) -> list[Plan]:
        """A table inside a folder or an archive may be something else, such as a list of participants."""
        plans, refusals = [], []
        for source in sources:
            try:
                with parsing(source.name):
                    plans.append(make_plan(source, self.params, has_towers, self.tally))
            except NeedsSetting as error:
                if error.setting != "columns" or source.first.file.named_by_user:
                    raise
                refusals.append(error)
                self.tally.note(f"Not read: {error.question}")
        if not plans:
            raise refusals[0]
        return plans

    def _one_kind(self, plans: list[Plan]) -> list[Plan]:
        google = [plan for plan in plans if plan.source.first.format.startswith("Google")]
        if {"stays", "fixes"} <= {plan.kind for plan in google}:
            self.tally.note(
                "Not read: Google's fixes, which overlap its visits. Give their file alone to use them."
            )
            plans = [
                plan for plan in plans if plan.kind == "stays" or all(plan is not each for each in google)
            ]
        kinds = {plan.kind: plan.source.name for plan in plans}
        if len(kinds) > 1:
            listed = "; ".join(f"{name} holds {kind}" for kind, name in kinds.items())
            raise MobilensError(f"One dataset holds one kind of table, but {listed}. Open them apart.")
        return plans

    def _read_towers(self, sources: list[Source]) -> None:
        unplaced = [plan for plan in self.plans if not plan.placed]
        if unplaced and not sources:
            log = unplaced[0]
            question = f"{log.source.name} needs a tower table to place the ids in {log.roles['tower']}."
            raise NeedsSetting(question, "towers", "FILE")
        for source in sources:
            if not unplaced:
                self.tally.note(f"Not read: {source.name}, because no table here needs a tower table.")
                continue
            with parsing(source.name):
                roles = tower_roles(source, unplaced[0].roles["tower"])
                for role in TOWER_KEY[:3]:  # a key has only the parts that both tables give
                    if role not in roles or any(role not in plan.roles for plan in unplaced):
                        for each in (roles, *(plan.roles for plan in unplaced)):
                            each.pop(role, None)
                self.antennas.append(read_antennas(source, roles, self.params, self.tally))
            self.tally.report.layouts.append(layout_of(source, roles, "tower table"))
        if self.antennas:
            self.antennas = [without_conflicts(pd.concat(self.antennas), self.tally)]

    @property
    def size(self) -> int:
        """Roughly the input's bytes, were it plain text."""
        tables = [table for plan in self.plans for table in plan.source.tables]
        files = [(table.file, table.format == "Parquet") for table in tables if table.file.path.is_file()]
        return sum(file.path.stat().st_size * (5 if dense or file.packed else 1) for file, dense in files)

    def batches(self) -> Iterator[pa.Table]:
        """Typed rows in file order. This thread parses while others convert, a few batches ahead."""
        waiting: deque[Future[Batch]] = deque()
        workers = min(THREADS, 4)
        with ThreadPoolExecutor(workers) as pool:
            for plan in self.plans:
                wanted = [*plan.roles.values(), plan.roles.get("person", OWNER), *plan.outlier_columns]
                columns = list(dict.fromkeys(wanted))
                for cells in plan.source.batches(columns, self.tally):
                    waiting.append(pool.submit(self._convert, cells, plan))
                    while waiting and (len(waiting) > workers or waiting[0].done()):
                        yield self._noted(waiting.popleft().result())
            while waiting:
                yield self._noted(waiting.popleft().result())

    def _convert(self, cells: pa.Table, plan: Plan) -> Batch:
        with parsing(plan.source.name):
            return convert(cells, plan, self.params)

    def _noted(self, batch: Batch) -> pa.Table:
        self.tally.report += batch.report
        if self._on_rows:
            self._on_rows(len(batch.rows))
        for keys in batch.rows["tower"].chunks if "tower" in batch.rows.column_names else ():
            used = np.zeros(len(keys.dictionary), bool)
            used[keys.indices.to_numpy()] = True
            self.used_antennas = pa.concat_arrays([self.used_antennas, keys.dictionary.filter(used)]).unique()
        if batch.antennas is not None:
            self.antennas = [pd.concat([*self.antennas, batch.antennas]).drop_duplicates("key")]
        elif "lat" in batch.rows.column_names:
            step = 1 if len(batch.rows) < 5000 else 499
            self.spots.append(
                np.column_stack([batch.rows[name].to_numpy()[::step] for name in ("lat", "lon")])
            )
        return batch.rows

    def _antennas_in_use(self) -> pd.DataFrame:
        """A nation's tower table must give what the city's would. If none is used, the error needs all."""
        antennas = self.antennas[0]
        used = antennas["key"].isin(self.used_antennas.to_pandas())
        return antennas[used] if used.any() else antennas

    def context(self) -> Context:
        sites = merge_sites(self._antennas_in_use()) if self.antennas else None
        spots = (
            sites.towers[["lat", "lon"]].to_numpy()
            if sites
            else np.concatenate([*self.spots, np.empty((0, 2))])
        )
        if not len(spots):
            raise self.nothing_usable(ImportReport())
        timezone = self.params.timezone or zone_at(spots[:, 0], spots[:, 1])
        if not self.params.timezone:
            self.tally.note(f"{ZONE_NOTE}{timezone}.")
        first = self.plans[0].source.first.file
        return Context(
            name=first.name.parts[0],
            kind=self.plans[0].kind,
            timezone=timezone,
            params=replace(self.params, columns={}),
            sites=sites,
            may_be_check_ins=self.params.kind == AUTO and self.plans[0].source.first.format in TABULAR,
        )

    def nothing_usable(self, later: ImportReport) -> MobilensError:
        report = self.tally.report + later
        causes = [
            f"{reason} ({count:,}{''.join(f', such as “{row}”' for row in report.examples[reason][:1])})"
            for reason, count in report.dropped.items()
        ]
        return MobilensError(
            f"{self.plans[0].source.name} has no usable row: {'; '.join(causes) or 'it is empty'}."
        )


TABULAR = ("text", "Excel", "Parquet", "data frame", "GeoJSON", "GeoPackage", "shapefile")
"""Formats that can hold check-ins; the others come from loggers."""
