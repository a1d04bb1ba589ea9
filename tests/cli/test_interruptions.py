"""However a command ends, it leaves no location data behind, and says why in one line."""

import os
import signal
import subprocess
import sys
import time

import pytest

from benchmarks.people import simulated_places
from mobilens.core.compute.temporary import TemporaryFolder, sweep

pytestmark = pytest.mark.skipif(os.name == "nt", reason="POSIX signals and limits")


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    """Half a minute's work."""
    simulated_places(5000, 60, 80).to_csv(
        path := tmp_path_factory.mktemp("input") / "places.csv", index=False
    )
    return path


def started(places, tmp_path, *options, **how):
    (temporary := tmp_path / "tmp").mkdir()
    command = [
        sys.executable,
        "-m",
        "mobilens.core.cli",
        "centres",
        places,
        "--out",
        tmp_path / "out",
        "--parts",
        "2",
    ]
    environment = os.environ | {"TMPDIR": str(temporary)}
    return subprocess.Popen(
        [*command, *options], env=environment, stderr=subprocess.PIPE, text=True, **how
    ), temporary


def at_work(process, temporary):
    assert "Every row was kept" in process.stderr.readline()
    time.sleep(0.5)
    assert list(temporary.rglob("*.parquet"))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_it_long_before_its_parts_and_leaves_nothing(places, tmp_path, name):
    number = getattr(signal, name)
    process, temporary = started(
        places, tmp_path, "--validate", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    )
    at_work(process, temporary)
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + number
    assert not [*temporary.iterdir(), *(tmp_path / "out").iterdir()]


def test_what_a_crash_leaves_is_swept_and_what_is_in_use_is_not(places, tmp_path, monkeypatch):
    process, temporary = started(places, tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    (temporary / "mobilens-of-the-user").mkdir()
    at_work(process, temporary)
    sweep()
    assert list(temporary.rglob("*.parquet"))
    process.kill()
    process.communicate()
    with TemporaryFolder() as own:
        sweep()
        assert set(temporary.iterdir()) == {own.parent, temporary / "mobilens-of-the-user"}


@pytest.mark.parametrize("stage", ["unpacking", "splitting", "writing"])
def test_a_full_disk_is_called_that(tmp_path, stage):
    import resource

    source = tmp_path / ("places.csv.zip" if stage == "unpacking" else "places.csv")
    simulated_places(60, 20, 20).to_csv(source, index=False)
    process, temporary = started(
        source,
        tmp_path,
        *["--parts", "1"] * (stage == "writing"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert process.communicate()[1].splitlines()[-1].startswith("mobilens: The disk is full")
    assert process.returncode == 2
    assert not [*temporary.iterdir(), *(tmp_path / "out").iterdir()]


def test_a_lost_scheduler_is_called_that(places, tmp_path):
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", processes=True, **quiet) as cluster:
        process, temporary = started(places, tmp_path, "--scheduler", cluster.scheduler_address)
        while not cluster.scheduler.tasks:
            assert process.poll() is None
            time.sleep(0.05)
    said = process.communicate()[1]
    assert "was lost" in said.splitlines()[-1] and "Traceback" not in said
    assert process.returncode == 2 and not list(temporary.iterdir())
