"""Splitting by person changes no row and no count, on threads or on a cluster."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from mobilens.core import open_project, project_tables
from mobilens.core.cli import main
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import read
from mobilens.core.ingest.parse.hashing import dictionary_encode, hashes
from mobilens.core.ingest.readers import sources
from mobilens.core.views.overview import overview_of
from mobilens.sample_data import simulate_city, simulate_log
from tests.workshop.example import assert_same

TOWERS = pd.DataFrame({"tower": range(18), "lat": 48 + np.arange(18) / 50, "lon": 2.35})


def table(kind):
    random = np.random.default_rng(0)
    minutes = pd.to_timedelta(random.integers(0, 60_000 if kind == "check-ins" else 200, 3000), "min")
    rows = pd.DataFrame({"user": random.integers(0, 40, 3000), "time": pd.Timestamp("2024-05-01") + minutes})
    tower = random.integers(0, 20, 3000)
    spot = {"lat": np.where(tower, 48 + tower / 500, np.nan), "lon": 2.35}
    if kind == "places":
        return rows[["user"]].assign(**spot, weight=tower % 3)
    extra = {
        "events": {"tower": tower},
        "inline": {"tower": tower, **spot},
        "stays": {"duration_s": tower * 40, **spot},
    }
    return rows.assign(**extra.get(kind, spot))


def merged(datasets):
    rows = pd.concat([each.rows.astype({"person": str}) for each in datasets])
    return rows.sort_values("person", kind="stable", ignore_index=True)


@pytest.mark.parametrize("kind", ["fixes", "check-ins", "stays", "places", "events", "inline"])
def test_parts_add_up_to_the_whole(monkeypatch, write, tmp_path, kind):
    path, towers = write("a.csv", table(kind).to_csv(index=False)), TOWERS if kind == "events" else None
    whole = read(path, towers=towers)
    monkeypatch.setattr(sources, "BATCH_ROWS", 1)
    pieces = [table(kind)[start : start + 700] for start in range(0, 3000, 700)]
    stored = read(*pieces, towers=towers, parts=5, scratch=tmp_path)
    parts, report = stored.map(lambda part, _: part), stored.report
    assert len(parts) == 5 and sum(len(part.people) for part in parts) == 40
    assert {(part.kind, part.timezone) for part in (stored, *parts)} == {
        (kind.replace("inline", "events"), "Europe/Paris")
    }
    pd.testing.assert_frame_equal(merged(parts), merged([whole]))
    pd.testing.assert_frame_equal(stored.person("17").rows, whole.person("17").rows)
    assert (stored.fingerprint, stored.row_count) == (whole.fingerprint, whole.row_count)
    assert stored.people.equals(whole.people)
    assert (report.dropped, report.missing_towers) == (whole.report.dropped, whole.report.missing_towers)
    assert report.rows_read == 3000 and report.dropped
    counted, expected = overview_of(stored), overview_of(whole)
    for name, counts in {"coverage": counted.coverage, **counted.counts}.items():
        pd.testing.assert_frame_equal(counts, expected.counts.get(name, expected.coverage))
    assert "_whole" not in vars(stored), "it was loaded whole"
    pd.testing.assert_frame_equal(stored.rows, whole.rows)
    del stored
    assert list(tmp_path.iterdir()) == [path]


def test_no_usable_row_in_any_part_is_an_error():
    with pytest.raises(MobilensError, match="not in the tower table"):
        read(table("events").assign(tower=99), towers=TOWERS, parts=3)


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        with distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet
        ) as cluster:
            yield cluster.scheduler_address


@pytest.mark.parametrize("command", ["centres", "mobilicities"])
def test_the_commands_write_the_same_files_from_a_cluster(scheduler, tmp_path, command):
    city = simulate_city(2, towers=150)
    simulate_log(city, 40, 3).events.to_csv(tmp_path / "log.csv", index=False)
    city.towers.to_csv(tmp_path / "towers.csv", index=False)
    written = []
    for name, options in (("here", []), ("there", ["--scheduler", scheduler])):
        inputs = [str(tmp_path / "log.csv"), "--towers", str(tmp_path / "towers.csv")]
        assert (
            main([command, *inputs, "--out", str(tmp_path / name), "--save", str(tmp_path / name), *options])
            == 0
        )
        written.append({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()})
    assert len(written[0]) >= 5
    assert written[0] == written[1]
    here, there = (open_project(tmp_path / f"{name}.mobilens") for name in ("here", "there"))
    assert here.dataset.fingerprint == there.dataset.fingerprint
    assert_same(project_tables(here, individuals=True), project_tables(there, individuals=True))


def test_a_cluster_gives_the_same_result_even_when_a_worker_dies(scheduler, tmp_path):
    fatal = tmp_path / "died"

    def work(part, _):
        if "7" in part.people and not fatal.exists():
            fatal.write_text(str(os.getpid()))
            os._exit(1)
        return os.getpid(), part

    stored = read(table("events"), towers=TOWERS, parts="auto", scheduler=scheduler)
    results, report = stored.map(work), stored.report
    whole = read(table("events"), towers=TOWERS)
    assert os.getpid() not in {int(fatal.read_text()), *(pid for pid, _ in results)}
    pd.testing.assert_frame_equal(merged([part for _, part in results]), merged([whole]))
    assert report.dropped == whole.report.dropped


def test_the_quick_encoder_is_exact_when_hashes_collide():
    ids = pa.array(np.random.default_rng(0).integers(0, 2**60, 300_000)).cast(pa.string())
    cells = pa.concat_arrays([ids, pa.array(["", "é"]), ids])[5:]
    coded = dictionary_encode(cells)
    assert len(set(hashes(ids))) < len(ids)
    assert coded.dictionary_decode().equals(cells) and len(coded.dictionary) == len(ids) + 2
