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
from ..data.stored import Packed, Part, StoredDataset, pack
from ..errors import MobilensError
from .batches import BatchReader
from .clean.checks import Context, Findings, clean_rows
from .parse.hashing import hashes

PART_BYTES = 150_000_000
"""Of input as text. Input up to three times this is not split."""


@dataclass(frozen=True)
class RawPart:
    """All the rows of some of the people, not yet checked."""

    path: Path
    context: Context

    def cleaned(self) -> tuple[Dataset | None, Findings]:
        if not os.access(self.path, os.R_OK):
            raise MobilensError(
                f"A worker cannot read {self.path}. Give --scratch a folder that all workers share."
            )
        batches = []
        with pa.OSFile(str(self.path)) as stream:
            while stream.tell() < stream.size():
                batches.append(pa.ipc.open_stream(stream).read_all())
        return clean_rows(batches, self.context, whole=False)


def parts_needed(size: int, asked: int | Literal["auto"], *, clustered: bool) -> int:
    if asked == "auto":
        needed = -(-size // PART_BYTES)
        return max(needed, 8) if clustered else needed if needed > 3 else 1
    if not 1 <= asked <= 100_000:
        raise MobilensError(f"The number of parts must be from 1 to 100,000, not {asked}.")
    return asked


def in_memory(reader: BatchReader) -> Dataset:
    batches = list(reader.batches())
    dataset, found = clean_rows(batches, reader.context(), whole=True)
    report = reader.final_report(found)
    assert dataset is not None
    return replace(dataset, report=report)


def on_disk(
    reader: BatchReader,
    count: int,
    unpacked: Path,
    folder: TemporaryFolder,
    scheduler: str | None,
    progress: Progress,
) -> StoredDataset:
    """Workers hand their parts back, so that they need no right to write."""
    paths, context = _split(reader, count, unpacked), reader.context()

    def cleaned(context: Context) -> tuple[list[Part], Findings]:
        parts, found = list[Part](), Findings()
        with closing(
            map_parts(_packed, [RawPart(path, context) for path in paths], scheduler, progress)
        ) as done:
            for path, (packed, own) in zip(paths, done, strict=True):
                if not context.may_be_check_ins:
                    path.unlink()
                found += own
                if packed:
                    parts.append(Part(folder.path, f"{len(parts)}.parquet", packed.roster))
                    (folder.path / parts[-1].member).write_bytes(packed.content)
        return parts, found

    parts, found = cleaned(context)
    if found.are_check_ins:  # which only all parts together can tell
        parts, found = cleaned(context := replace(context, kind="check-ins"))
    return StoredDataset(
        kind=context.kind,
        timezone=context.timezone,
        towers=context.sites.towers if context.sites else None,
        name=context.name,
        report=reader.final_report(found),
        parts=tuple(parts),
        scheduler=scheduler,
        folder=folder,
    )


def _packed(raw: RawPart, progress: Progress) -> tuple[Packed | None, Findings]:
    dataset, found = raw.cleaned()
    progress(0.7)
    return None if dataset is None else pack(dataset), found


def _split(reader: BatchReader, count: int, folder: Path) -> list[Path]:
    paths = [folder / f"part-{number}.arrows" for number in range(count)]
    for batch in reader.batches():
        for number, rows in _by_part(batch, count):
            with paths[number].open("ab") as file, pa.ipc.new_stream(file, rows.schema) as stream:
                stream.write_table(rows)
    return [path for path in paths if path.exists()]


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
