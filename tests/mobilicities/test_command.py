import json
import re

import numpy as np
import pandas as pd
import pytest

from mobilens.core.cli import main
from mobilens.core.ingest import read
from mobilens.core.workshop.studies import MobilicitiesStudy
from mobilens.sample_data import simulate_gps, simulate_log

COLUMNS = {
    "trips": ["person", "start", "end", "origin", "destination", "distance_km", "waypoints"],
    "mobilicities": ["mobilicity", "tower", "lat", "lon", "weight"],
    "memberships": ["person", "mobilicity", "weight"],
    "ranks": ["rank", "relative_error", "stability"],
}
ZONE = ["--timezone", "America/Santiago"]


@pytest.fixture(scope="module")
def files(city, tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    events = simulate_log(city, 150, 4).events
    events.to_csv(folder / "log.csv", index=False)
    events.sample(frac=1, random_state=0).to_csv(folder / "shuffled.csv", index=False)
    city.towers.to_csv(folder / "towers.csv", index=False)
    simulate_gps(city, 10, 4).fixes.to_csv(folder / "gps.csv", index=False)
    return folder


def run(out, *arguments):
    assert main(["mobilicities", "--out", str(out), *map(str, arguments)]) == 0
    return {path.stem: path.read_text() for path in out.glob("*.csv")}


def test_the_command_writes_what_python_computes(files, tmp_path):
    run(tmp_path, files / "log.csv", "--towers", files / "towers.csv", *ZONE, "--rank", 3, "--survey", "2-4")
    tables = {name: pd.read_csv(tmp_path / f"{name}.csv") for name in COLUMNS}
    for name, columns in COLUMNS.items():
        assert list(tables[name])[: len(columns)] == columns
    dataset = read(files / "log.csv", towers=files / "towers.csv", timezone=ZONE[1])
    model = MobilicitiesStudy().atlas(dataset, rank=3)
    np.testing.assert_allclose(tables["mobilicities"]["weight"], model.weights[model.weights > 0])
    assert tables["ranks"]["rank"].tolist() == [2, 3, 4]
    assert tables["memberships"]["person"].nunique() == len(model.matrix.people)
    assert sum(json.loads((tmp_path / "mobilicities.json").read_text())["events"].values()) == len(
        dataset.rows
    )


def test_row_order_and_parts_change_nothing(files, tmp_path):
    options = ["--towers", files / "towers.csv", *ZONE]
    whole = run(tmp_path / "a", files / "log.csv", *options)
    assert run(tmp_path / "b", files / "shuffled.csv", *options, "--parts", 3) == whole
    options = [files / "gps.csv", *ZONE, "--rank", 2]
    assert run(tmp_path / "c", *options) == run(tmp_path / "d", *options, "--parts", 3)


def test_no_waypoint_is_an_error_that_writes_nothing(files, tmp_path, capsys):
    arguments = [files / "log.csv", "--towers", files / "towers.csv", *ZONE, "--min-events", 10_000]
    assert main(["mobilicities", "--out", str(tmp_path), *map(str, arguments)]) == 2
    assert "No within-trip event" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_hangzhou_needs_only_its_time_zone(shared, tmp_path, capsys):
    run(tmp_path, shared / "towers" / "hangzhou_movr.csv", "--timezone", "Asia/Shanghai")
    assert re.search(r"sure of rank 8: 79 people.*pooled 2 km.*Stability is 0\.\d\d", capsys.readouterr().err)
    sums = pd.read_csv(tmp_path / "mobilicities.csv").groupby("mobilicity")["weight"].sum()
    np.testing.assert_allclose(sums, np.ones(8))
