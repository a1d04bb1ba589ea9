"""Batches to a dataset: in memory, or split by person on disk so that each part is checked alone."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa

from ..compute.cluster import map_parts
from ..compute.parallel import Progress
from ..compute.temporary import TemporaryFolder
from ..data.dataset import Dataset
from ..data.import_report import ImportReport
from ..data.stored import Packed, Part, StoredDataset, pack
from ..errors import MobilensError
from .batches import BatchReader
from .clean.checks import Context, clean_rows
from .parse.hashing import hashes

PART_BYTES = 150_000_000
"""Of input as text. Input up to three times this is not split."""


@dataclass(frozen=True)
class RawPart:
    """All the rows of some of the people, not yet checked."""

    path: Path
    context: Context

    def cleaned(self) -> tuple[Dataset | None, ImportReport]:
        if not os.access(self.path, os.R_OK):
            raise MobilensError(
                f"A worker cannot read {self.path}. Give --scratch a folder that all workers share."
            )
        batches = []
        with pa.OSFile(str(self.path)) as stream:
            while stream.tell() < stream.size():
                batches.append(pa.ipc.open_stream(stream).read_all())
        return clean_rows(batches, self.context)


def parts_needed(size: int, asked: int | Literal["auto"], *, clustered: bool) -> int:
    if asked == "auto":
        needed = -(-size // PART_BYTES)
        return max(needed, 8) if clustered else needed if needed > 3 else 1
    if not 1 <= asked <= 100_000:
        raise MobilensError(f"The number of parts must be from 1 to 100,000, not {asked}.")
    return asked


def in_memory(reader: BatchReader) -> Dataset:
    batches = list(reader.batches())
    dataset, report = clean_rows(batches, reader.context())
    if dataset is None:
        raise reader.nothing_usable(report)
    return replace(dataset, report=reader.tally.report + report)


def on_disk(
    reader: BatchReader,
    count: int,
    unpacked: Path,
    folder: TemporaryFolder,
    scheduler: str | None,
    progress: Progress,
) -> StoredDataset:
    """Workers hand their parts back, so that they need no right to write."""
    raw_parts, context = _split(reader, count, unpacked)
    parts: list[Part] = []
    report = ImportReport()
    with closing(map_parts(_packed, raw_parts, scheduler, progress)) as cleaned:
        for raw, (packed, found) in zip(raw_parts, cleaned, strict=True):
            raw.path.unlink()
            report += found
            if packed:
                parts.append(Part(folder.path, f"{len(parts)}.parquet", packed.roster))
                (folder.path / parts[-1].member).write_bytes(packed.content)
    if not parts:
        raise reader.nothing_usable(report)
    return StoredDataset(
        kind=context.kind,
        timezone=context.timezone,
        towers=context.sites.towers if context.sites else None,
        name=context.name,
        report=reader.tally.report + report,
        parts=tuple(parts),
        scheduler=scheduler,
        folder=folder,
    )


def _packed(raw: RawPart, progress: Progress) -> tuple[Packed | None, ImportReport]:
    dataset, report = raw.cleaned()
    progress(0.7)
    return None if dataset is None else pack(dataset), report


def _split(reader: BatchReader, count: int, folder: Path) -> tuple[list[RawPart], Context]:
    paths = [folder / f"part-{number}.arrows" for number in range(count)]
    for batch in reader.batches():
        for number, rows in _by_part(batch, count):
            with paths[number].open("ab") as file, pa.ipc.new_stream(file, rows.schema) as stream:
                stream.write_table(rows)
    context, paths = reader.context(), [path for path in paths if path.exists()]
    if context.kind == "fixes" and context.may_be_check_ins and paths:  # one part decides for all
        largest, _ = RawPart(max(paths, key=lambda path: path.stat().st_size), context).cleaned()
        context = replace(context, kind=largest.kind if largest else "fixes", may_be_check_ins=False)
    return [RawPart(path, context) for path in paths], context


def _by_part(batch: pa.Table, count: int) -> Iterator[tuple[int, pa.Table]]:
    """Each part's rows, in file order and with only its own people's ids."""
    if not len(batch):
        return
    person = batch["person"].combine_chunks()
    names = person.dictionary
    part_of = (hashes(names) % count).astype(np.min_scalar_type(count))
    by_part, name_edges = _grouped(part_of, count)
    local = np.empty(len(names), np.int32)
    local[by_part] = np.arange(len(names)) - name_edges[part_of[by_part]]
    order, edges = _grouped(part_of[person.indices.to_numpy()], count)
    codes, others = local[person.indices.to_numpy()[order]], batch.drop_columns("person").take(order)
    for number in np.flatnonzero(np.diff(edges)).tolist():
        own = names.take(by_part[name_edges[number] : name_edges[number + 1]])
        first, end = edges[number : number + 2]
        people = pa.DictionaryArray.from_arrays(codes[first:end], own, safe=False)
        yield number, others[first:end].append_column("person", people)


def _grouped(part: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(part, kind="stable")
    return order, np.append(
        np.searchsorted(part, np.arange(count, dtype=part.dtype), sorter=order), len(part)
    )
