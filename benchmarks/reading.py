"""Each reader, awkward shapes, and a whole operator's log from CSV to mobilicities. All data is simulated."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pandas as pd

from mobilens.core.ingest import read

from . import parsers
from . import reading_files as files
from .harness import Result, Size, command, timed, timed_alone

SCALE = {"small": 0.02, "medium": 0.2, "paper": 1}


def _scan(path: Path) -> None:
    """The least that DuckDB can do with the file: count its rows."""
    duckdb.execute("SELECT count(*) FROM read_csv(?)", [str(path)]).fetchall()


def _pandas(path: Path) -> None:
    """What a script does before any analysis, with no checks."""
    table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, dtype={"person": str})
    if "time" in table:
        table["time"] = pd.to_datetime(table["time"], utc=True)
    table.drop_duplicates().sort_values([name for name in ("person", "time") if name in table])


def _read(path: Path, towers: Path | None = None) -> None:
    read(path, towers=towers)


def _split(log: Path, towers: Path) -> None:
    read(log, towers=towers, parts="auto")


def _formats(folder: Path, scale: float) -> Iterator[Result]:
    for name, rows, make in files.FORMATS:
        path, count = folder / name, int(rows * scale)
        make(path, count)
        work = f"Read {name}, {count:,} rows, {path.stat().st_size / 1e6:,.0f} MB"
        if name in ("fixes.csv", "fixes.csv.gz", "fixes.parquet", "places.csv"):
            yield Result(work, timed_alone(_read, path), "pandas", timed_alone(_pandas, path))
        else:
            yield Result(work, timed_alone(_read, path))
        path.unlink()


def _shapes(folder: Path, scale: float) -> Iterator[Result]:
    people, events = int(1_000_000 * scale), int(5_000_000 * scale)
    for work, shape in (
        (f"{people:,} people with five events each", (people, 1000)),
        (f"{events:,} events at 30,000 towers", (events // 500, 30_000)),
    ):
        yield Result(f"Read {work}", timed_alone(_read, *files.random_log(folder, events, *shape)))


def _operator(folder: Path, scale: float) -> Iterator[Result]:
    log, towers, events = files.operator_log(folder, int(124_000 * scale))
    scan, size = (
        timed(lambda: _scan(log), 2),
        f"{events:,} unsorted events, {log.stat().st_size / 1e9:.1f} GB",
    )
    yield Result(f"Read, split and check {size}", timed_alone(_split, log, towers), "DuckDB's scan", scan)
    whole = timed_alone(command, "mobilicities", log, "--towers", towers, "--out", folder / "out")
    note = f"{whole.seconds / scan.seconds:.1f} times the scan"
    yield Result("The same, to mobilicities and all tables", whole, "DuckDB's scan", scan, note)


def run(size: Size) -> Iterator[Result]:
    duckdb.execute("SET enable_progress_bar = false")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files.fixes_csv(folder / "compile.csv", 1000)
        read(folder / "compile.csv", parts=2)
        log, towers, _ = files.operator_log(folder, 3000)
        command("mobilicities", log, "--towers", towers, "--out", folder / "out")
        for stage in (_formats, _shapes, _operator):
            yield from stage(folder, SCALE[size])
    yield from parsers.run(SCALE[size])
