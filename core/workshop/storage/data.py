"""A project's dataset as files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...compute.parallel import Progress
from ...data.dataset import Dataset, Kind
from ...data.fingerprint import fingerprint_of
from ...data.import_report import ImportReport
from ...data.stored import Packed, Part, StoredDataset, map_packed

FOLDER = "data"
IN_MEMORY_ROWS = 12_000_000
"""A larger dataset stays on disk when its project opens."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedData:
    fingerprint: str
    name: str
    kind: Kind
    timezone: str
    simulated: bool
    report: ImportReport | None
    towers: pd.DataFrame | None
    parts: tuple[str, ...]
    roster: pd.DataFrame
    """person, rows, digest and part: each part's people, in the order of their rows."""

    def dataset(self, location: Path) -> Dataset:
        rosters = [
            rows.drop(columns="part").reset_index(drop=True) for _, rows in self.roster.groupby("part")
        ]
        stored = StoredDataset(
            kind=self.kind,
            timezone=self.timezone,
            towers=self.towers,
            name=self.name,
            simulated=self.simulated,
            report=self.report,
            parts=tuple(Part(location, *each) for each in zip(self.parts, rosters, strict=True)),
        )
        return stored if stored.row_count > IN_MEMORY_ROWS else stored.in_memory()


def write_data(dataset: Dataset, write: Callable[[str, bytes], object], progress: Progress) -> SavedData:
    """`write` is called from several threads."""

    def written(packed: Packed) -> tuple[str, pd.DataFrame]:
        # Named by its people's digests, so that a name never stands for two different files.
        write(member := f"{FOLDER}/{fingerprint_of(packed.roster)}.parquet", packed.content)
        return member, packed.roster

    members, rosters = zip(*map_packed(written, dataset, progress), strict=True)
    return SavedData(
        fingerprint=dataset.fingerprint,
        name=dataset.name,
        kind=dataset.kind,
        timezone=dataset.timezone,
        simulated=dataset.simulated,
        report=dataset.report,
        towers=dataset.towers,
        parts=tuple(members),
        roster=pd.concat(
            [each.assign(part=number) for number, each in enumerate(rosters)], ignore_index=True
        ),
    )
