"""The reader's own hash table and date grammar, beside the library calls that could replace them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mobilens.core.ingest.parse.hashing import dictionary_encode
from mobilens.core.ingest.parse.times import parse_times
from mobilens.core.ingest.readers.sources import BATCH_ROWS

from .harness import Result, timed

SPELLINGS = ("%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d-%b-%Y %H:%M:%S")


def _ids(random: np.random.Generator) -> Iterator[Result]:
    for people in (1_000, 124_000, 1_000_000):
        names = pa.array([f"{each:016x}" for each in random.integers(2**63, size=people).tolist()])
        ids = names.take(random.integers(people, size=BATCH_ROWS))
        ours, theirs = timed(partial(dictionary_encode, ids), 4), timed(ids.dictionary_encode, 4)
        yield Result(f"Number {len(ids):,} shuffled ids of {people:,} people", ours, "Arrow", theirs)


def _times(random: np.random.Generator, rows: int) -> Iterator[Result]:
    stamps = pa.array(1_714_521_600 + random.integers(30 * 86_400, size=rows), pa.timestamp("s"))
    for form in SPELLINGS:
        cells = pc.strftime(stamps, form)
        ours = timed(partial(parse_times, cells, form.startswith("%d")), 2)
        peers = {
            "Arrow, told the format": partial(pc.strptime, cells, form, "us"),
            "pandas, told the format": partial(pd.to_datetime, cells.to_pandas(), format=form),
        }
        for peer, parse in peers.items():
            yield Result(f"Parse {rows:,} times such as {cells[0]}", ours, peer, timed(parse))


def run(scale: float) -> Iterator[Result]:
    random = np.random.default_rng(0)
    yield from _ids(random)
    yield from _times(random, max(int(BATCH_ROWS * scale), 100_000))
