"""A dataset on disk: Parquet files that each hold all the rows of some people, in a folder or a zip."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ..compute.cluster import map_parts
from ..compute.parallel import Progress, batches, unwatched
from ..compute.temporary import TemporaryFolder
from ..errors import MobilensError
from .columns import codes, merge_by_person, person_number, person_offsets
from .dataset import Dataset, Kind
from .fingerprint import roster_of

R = TypeVar("R")

PART_ROWS = 3_000_000


@dataclass(frozen=True, eq=False)
class Packed:
    """A part's file, and its `roster_of`, which says whose each row is."""

    content: bytes
    roster: pd.DataFrame


def pack(part: Dataset) -> Packed:
    """Towers are written as row numbers in the tower table, and people only in the roster."""
    rows, sink = part.rows, pa.BufferOutputStream()
    columns = {
        name: codes(rows[name]) if name == "tower" else rows[name] for name in rows.columns.drop("person")
    }
    as_steps = dict.fromkeys(rows.select_dtypes("datetimetz"), "DELTA_BINARY_PACKED")
    pa.parquet.write_table(
        pa.table(columns),
        sink,
        row_group_size=len(rows),
        compression="lz4",
        use_dictionary=False,
        column_encoding=as_steps or None,
        write_statistics=False,
    )
    return Packed(sink.getvalue().to_pybytes(), roster_of(rows))


def read_member(location: Path, member: str) -> bytes:
    if location.is_dir():
        return (location / member).read_bytes()
    with zipfile.ZipFile(location) as archive:
        return archive.read(member)


@dataclass(frozen=True, eq=False)
class Part:
    location: Path
    member: str
    roster: pd.DataFrame

    def packed(self) -> Packed:
        try:
            return Packed(read_member(self.location, self.member), self.roster)
        except (FileNotFoundError, KeyError) as error:
            raise MobilensError(f"The data is no longer in {self.location.name}. Open it again.") from error
        except zipfile.BadZipFile as error:
            raise MobilensError(f"{self.location.name} is damaged.") from error

    def load(self, kind: Kind, timezone: str, towers: pd.DataFrame | None) -> Dataset:
        table = pa.parquet.ParquetFile(pa.BufferReader(self.packed().content)).read(use_threads=False)
        rows = table.to_pandas(split_blocks=True, use_threads=False)
        person = np.arange(len(self.roster), dtype=np.int32).repeat(self.roster["rows"])
        ids = pd.Index(self.roster["person"].array)
        rows.insert(0, "person", pd.Categorical.from_codes(person, ids, validate=False))
        if towers is not None:
            rows["tower"] = pd.Categorical.from_codes(
                rows["tower"].to_numpy(), pd.Index(towers["tower"].array)
            )
        return Dataset(kind=kind, rows=rows, timezone=timezone, towers=towers)


def _all_rows(dataset: "StoredDataset") -> pd.DataFrame:
    return dataset.in_memory().rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StoredDataset(Dataset):
    """Only the parts in hand are in memory, unless `rows` is asked for."""

    rows: pd.DataFrame = field(init=False, default=property(_all_rows))
    parts: tuple[Part, ...]
    scheduler: str | None = None
    """The Dask cluster on which `map` works."""
    folder: TemporaryFolder | None = None
    """Holds the parts for as long as this dataset lives."""

    @cached_property
    def people(self) -> pd.Index:
        return pd.Index(self._roster()["person"].array)

    @cached_property
    def row_count(self) -> int:
        return sum(int(part.roster["rows"].sum()) for part in self.parts)

    def _roster(self) -> pd.DataFrame:
        return pd.concat(part.roster for part in self.parts).sort_values("person", ignore_index=True)

    def map(self, work: Callable[[Dataset, Progress], R], progress: Progress = unwatched) -> list[R]:
        task = partial(_load_and, work, self.kind, self.timezone, self.towers)
        return list(map_parts(task, self.parts, self.scheduler, progress))

    def person(self, person: str) -> Dataset:
        person_number(self.people, person)
        part = next(part for part in self.parts if (part.roster["person"] == person).any())
        alone = part.load(self.kind, self.timezone, self.towers).person(person)
        return self._with(alone.rows.copy())  # a slice would keep the whole part

    def in_memory(self) -> Dataset:
        return self._whole

    @cached_property
    def _whole(self) -> Dataset:
        tables = self.map(_rows)
        return self._with(merge_by_person(tables) if len(tables) > 1 else tables[0])

    def _with(self, rows: pd.DataFrame) -> Dataset:
        others = {each.name: getattr(self, each.name) for each in fields(Dataset) if each.name != "rows"}
        return Dataset(rows=rows, **others)


def _rows(part: Dataset, _: Progress) -> pd.DataFrame:
    return part.rows


def _load_and(
    work: Callable[[Dataset, Progress], R],
    kind: Kind,
    timezone: str,
    towers: pd.DataFrame | None,
    part: Part,
    progress: Progress,
) -> R:
    return work(part.load(kind, timezone, towers), progress)


def map_packed(work: Callable[[Packed], R], dataset: Dataset, progress: Progress) -> list[R]:
    """`work` of a dataset's files, a few at a time. Those that are on disk are not encoded again."""
    if isinstance(dataset, StoredDataset):
        return list(map_parts(lambda part, _: work(part.packed()), dataset.parts, None, progress))
    edges = np.cumsum([0, *(len(run) - 1 for run in batches(person_offsets(dataset.rows), PART_ROWS))])
    spans = list(pairwise(edges))
    return list(map_parts(lambda span, _: work(pack(dataset.people_between(*span))), spans, None, progress))
