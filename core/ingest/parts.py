"""Input beyond memory: split by person once, on disk, and work on each part alone."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from ..compute.parallel import THREADS, Progress
from ..data.dataset import Dataset
from ..data.import_report import ImportReport
from ..errors import MobilensError
from .batches import BatchReader, RowCounter
from .clean.checks import Context, clean_rows
from .params import ReadParams
from .parse.hashing import hashes
from .readers.sources import Input

R = TypeVar("R")

PART_BYTES = 150_000_000
"""Of input as text. Input up to three times this is not split."""
MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Part:
    """All the rows of some of the people."""

    path: Path
    context: Context

    def load(self) -> tuple[Dataset | None, ImportReport]:
        if not self.path.is_file():
            raise MobilensError(
                f"A worker cannot see {self.path}. Give --scratch a folder that all workers share."
            )
        batches = []
        with pa.OSFile(str(self.path)) as stream:
            while stream.tell() < stream.size():
                batches.append(pa.ipc.open_stream(stream).read_all())
        return clean_rows(batches, self.context)


def map_people(
    work: Callable[[Dataset], R],
    inputs: Sequence[Input],
    params: ReadParams | None = None,
    *,
    towers: Input | None = None,
    parts: int | None = None,
    scheduler: str | None = None,
    scratch: Path | None = None,
    progress: Progress | None = None,
    on_rows: RowCounter | None = None,
) -> tuple[list[R], ImportReport]:
    """`work` of each part of the input, and the report of the whole. Small input is one part, in memory."""
    if parts is not None and not 1 <= parts <= 100_000:
        raise MobilensError(f"The number of parts must be from 1 to 100,000, not {parts}.")
    with tempfile.TemporaryDirectory(prefix="mobilens-", dir=scratch) as name:
        folder = Path(name).resolve()
        reader = BatchReader(inputs, towers, params or ReadParams(), folder, on_rows)
        needed = -(-reader.size // PART_BYTES)
        count = parts or (max(needed, 8) if scheduler else needed if needed > 3 else 1)
        if count == 1 and not scheduler:
            dataset = whole(reader)
            return [work(dataset)], dataset.report or ImportReport()
        outcomes = map_parts(work, split(reader, count, folder), scheduler, progress)
    results = [result for found, _ in outcomes for result in found]
    report = sum((each for _, each in outcomes), ImportReport())
    if not results:
        raise reader.nothing_usable(report)
    return results, reader.tally.report + report


def whole(reader: BatchReader) -> Dataset:
    batches = list(reader.batches())
    dataset, report = clean_rows(batches, reader.context())
    if dataset is None:
        raise reader.nothing_usable(report)
    return replace(dataset, report=reader.tally.report + report)


def split(reader: BatchReader, count: int, folder: Path) -> list[Part]:
    paths = [folder / f"part-{number}.arrows" for number in range(count)]
    for batch in reader.batches():
        for number, rows in _by_part(batch, count):
            with paths[number].open("ab") as file, pa.ipc.new_stream(file, rows.schema) as stream:
                stream.write_table(rows)
    context, paths = reader.context(), [path for path in paths if path.exists()]
    if context.kind == "fixes" and context.may_be_check_ins and paths:  # one part decides for all
        largest, _ = Part(max(paths, key=lambda path: path.stat().st_size), context).load()
        context = replace(context, kind=largest.kind if largest else "fixes", may_be_check_ins=False)
    return [Part(path, context) for path in paths]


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


def _work_on(work: Callable[[Dataset], R], part: Part) -> tuple[list[R], ImportReport]:
    dataset, report = part.load()
    return [] if dataset is None else [work(dataset)], report


def map_parts(
    work: Callable[[Dataset], R],
    parts: list[Part],
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[tuple[list[R], ImportReport]]:
    """For each part, its result (none if no row was left) and its report; on threads or on a Dask cluster."""
    outcomes = []
    for outcome in (partial(_on_dask, scheduler) if scheduler else _on_threads)(
        partial(_work_on, work), parts
    ):
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes), len(parts))
    return outcomes


def _on_threads(task: Callable[[Part], R], parts: list[Part]) -> Iterator[R]:
    with ThreadPoolExecutor(min(THREADS, MOST_AT_ONCE)) as pool:
        yield from pool.map(task, parts)


def _on_dask(scheduler: str, task: Callable[[Part], Any], parts: list[Part]) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise MobilensError("--scheduler needs Dask: pip install '.[cluster]'.") from error
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MobilensError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        for future in [client.submit(task, part, pure=False) for part in parts]:
            try:
                yield future.result()
            except KilledWorker as error:
                raise MobilensError("Workers keep dying on one part. Use more --parts.") from error
