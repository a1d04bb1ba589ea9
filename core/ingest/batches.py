"""The one path from inputs to typed batches: settle how they are read, then convert them."""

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
from .clean.checks import Context, Findings
from .clean.clashes import ENOUGH, TOO_MANY
from .infer.people import answer_for
from .infer.plan import Plan
from .infer.reading import Reading
from .limits import Answer, NeedsSetting, parsing
from .params import AUTO, ReadParams
from .parse.convert import Batch, convert, wanted_columns
from .parse.timezones import zone_at
from .parse.towers import merge_sites
from .parse.values import is_among
from .readers.sources import Input
from .readers.table import Tally

ZONE_NOTE = "The city's time zone was taken from the positions: "
SPOTS_A_BATCH = 500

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
        reading = Reading(params, scratch, self.tally)
        reading.settle(inputs, towers)
        self.plans, self.antennas = reading.plans, reading.antennas
        self._spots: list[pd.DataFrame] = []
        self._used_keys, self._has_lines = pa.array([], pa.string()), False
        settings = {name: str(getattr(params, name)) for name in params.specs()}
        self.tally.report = replace(self.tally.report, layouts=reading.layouts, settings=settings)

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
                for cells in plan.source.batches(wanted_columns(plan), self.tally):
                    waiting.append(pool.submit(self._convert, cells, plan))
                    while waiting and (len(waiting) > workers or waiting[0].done()):
                        yield self._noted(waiting.popleft().result())
            while waiting:
                yield self._noted(waiting.popleft().result())

    def _convert(self, cells: pa.Table, plan: Plan) -> Batch:
        with parsing(plan.source.name):
            return convert(cells, plan, self.params)

    def _noted(self, batch: Batch) -> pa.Table:
        rows = batch.rows
        self.tally.report += batch.report
        if self._on_rows:
            self._on_rows(len(rows))
        self._has_lines |= "line" in rows.column_names and rows["line"].null_count < len(rows)
        used = [] if batch.stops is None else [batch.stops]
        for keys in rows["tower"].chunks if "tower" in rows.column_names else ():
            seen = np.zeros(len(keys.dictionary), bool)
            seen[keys.indices.to_numpy()] = True
            used.append(keys.dictionary.filter(seen))
        self._used_keys = pa.concat_arrays([self._used_keys, *used]).unique()
        if batch.antennas is not None:
            self.antennas = pd.concat([self.antennas, batch.antennas]).drop_duplicates("key")
        some = np.linspace(0, len(rows) - 1, min(len(rows), SPOTS_A_BATCH)).astype(int)
        spots = rows.select(["tower"] if "tower" in rows.column_names else ["lat", "lon"]).take(some)
        self._spots.append(pd.DataFrame(spots.to_pydict()).assign(rows=len(rows) / max(len(some), 1)))
        return rows

    def context(self) -> Context:
        if not sum(map(len, self._spots)):
            raise self._nothing_usable(self.tally.report)
        spots, kind, sites = pd.concat(self._spots), self.plans[0].kind, None
        if self.antennas is not None:
            # A nation's tower table must give what the city's would. If none is used, the error needs all.
            used = self.antennas[is_among(self.antennas["key"], self._used_keys)]
            self.tally.report = replace(self.tally.report, towers_used=len(used))
            if kind == "events":
                sites = merge_sites(used if len(used) else self.antennas)
                spots = spots.merge(used, left_on="tower", right_on="key")
                spots = spots if len(spots) else sites.towers.assign(rows=1)
        timezone = self.params.timezone or zone_at(
            *(spots[name].to_numpy() for name in ("lat", "lon", "rows"))
        )
        if not self.params.timezone:
            self.tally.note(f"{ZONE_NOTE}{timezone}.")
        source, layouts = self.plans[0].source, self.tally.report.layouts
        local = {plan.source.name for plan in self.plans if not plan.zone and kind != "places"}
        layouts = [replace(each, zone=timezone) if each.name in local else each for each in layouts]
        self.tally.report = replace(self.tally.report, layouts=layouts)
        return Context(
            name=source.first.file.name.parts[0],
            kind=kind,
            timezone=timezone,
            params=replace(self.params, columns={}),
            sites=sites,
            may_be_check_ins=kind == "fixes" and self.params.kind == AUTO and source.is_tabular,
            has_lines=self._has_lines,
            tests_people=any(plan.people.tested and not plan.people.columns for plan in self.plans),
        )

    def final_report(self, found: Findings) -> ImportReport:
        """Once all rows are checked, unless they show that the reading was wrong."""
        report, plan = self.tally.report + found.tally.report, self.plans[0]
        if not report.rows_kept:
            raise self._nothing_usable(report)
        clashes, source = max(found.counts["clashes"], found.counts["jumps"]), plan.source
        share = clashes / (report.rows_kept + found.counts["jumps"])
        if plan.people.tested and clashes >= ENOUGH and share > TOO_MANY:
            raise self._asking(
                f"{share:.0%} of the rows of {source.name} put someone in two places at once."
                " What tells people apart?",
                f"{source.scope}person=NAME, or NAME+NAME"
                + ", or --person-from file" * (not plan.people.columns),
                {"the people as they were read": answer_for(source, plan.people)},
            )
        return report + ImportReport(notes=found.notes)

    def _nothing_usable(self, report: ImportReport) -> MobilensError:
        causes = [
            f"{reason} ({count:,}{''.join(f', such as “{row}”' for row in report.examples[reason][:1])})"
            for reason, count in report.dropped.items()
        ]
        name = self.plans[0].source.name
        if not causes:
            return MobilensError(f"{name} has no rows.")
        return self._asking(
            f"{name} has no usable row: {'; '.join(causes)}.", "ROLE=NAME if a column was mistaken", {}
        )

    def _asking(self, question: str, example: str, answers: dict[str, Answer]) -> NeedsSetting:
        error = NeedsSetting(question, "columns", example, answers=answers)
        error.layouts = self.tally.report.layouts
        return error
