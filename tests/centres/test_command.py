import io
import json

import geopandas as gpd
import pandas as pd
import pytest

from mobilens.core import CentreParams, Settings, fit_cohort, open_project, project_tables, read, read_table
from mobilens.core.centres.groups import compare_groups, join_attributes
from mobilens.core.cli import main
from mobilens.core.views.marks import circle
from mobilens.sample_data import SAMPLES
from tests.tables import ORIGIN, commuters

GPS = SAMPLES["gps"]


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture
def stays(tmp_path):
    commuters(["007", "7", "=cmd"], days=8).rows.to_csv(tmp_path / "visits.csv", index=False)
    return tmp_path / "visits.csv"


def test_the_command_and_python_give_the_same_numbers(tmp_path):
    options = ["--trim", 0.8, "--k-max", 4, "--seed", 3, "--validate", "--attributes", GPS.attributes]
    assert run("centres", *GPS.files, "--out", tmp_path, *options, "--parts", 3) == 0
    cohort = fit_cohort(
        read(*GPS.files), Settings(centres=CentreParams(trim=0.8, k_max=4, seed=3)), validate=True
    )
    expected = cohort.tables() | {
        "comparisons": compare_groups(join_attributes(cohort.counted, read_table(GPS.attributes)))
    }
    for name in ("people", "centres", "scores", "stays", "validation", "comparisons"):
        numbers = expected[name].select_dtypes("number")
        pd.testing.assert_frame_equal(
            pd.read_csv(tmp_path / f"{name}.csv")[numbers.columns], numbers, check_dtype=False, rtol=1e-12
        )
    assert json.loads((tmp_path / "centres.json").read_text())["centres"]["trim"] == 0.8


def test_ids_stay_text_and_a_saved_run_makes_a_report(stays, tmp_path):
    assert run("centres", stays, "--out", tmp_path / "out", "--save", tmp_path / "run.mobilens") == 0
    assert pd.read_csv(tmp_path / "out/people.csv", dtype=str)["person"].tolist() == ["007", "7", "'=cmd"]
    assert project_tables(open_project(tmp_path / "run.mobilens"), individuals=True)["people"][
        "k"
    ].tolist() == [2, 2, 2]
    assert run("report", tmp_path / "run.mobilens", "--out", tmp_path / "report.html") == 0
    assert "marks are hidden" in (tmp_path / "report.html").read_text("utf-8")


def test_a_folder_never_mixes_two_runs_or_loses_another_file(stays, tmp_path):
    assert run("centres", stays, "--out", tmp_path, "--validate") == 0
    assert run("centres", stays, "--out", tmp_path) == 0
    assert not (tmp_path / "validation.csv").exists()
    assert stays.exists()


def test_an_input_is_never_overwritten(stays, tmp_path, capsys):
    before = (people := stays.rename(tmp_path / "people.csv")).read_bytes()
    assert run("centres", people, "--out", tmp_path) == 2
    assert "is an input" in capsys.readouterr().err
    assert people.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--trim", "1.5"], "Trimming t"),
        (["--min-days", "99"], "Nobody has a place"),
        (["--first-date", "May"], "YYYY-MM-DD"),
        (["--attributes", "none.csv"], "none.csv"),
    ],
)
def test_bad_input_exits_2_with_its_cause(stays, tmp_path, capsys, options, cause):
    assert run("centres", stays, "--out", tmp_path / "out", *options) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert not list(tmp_path.glob("out/*"))


def test_an_interrupted_run_leaves_the_last_one_whole(stays, tmp_path, monkeypatch):
    def interrupted(table, path):
        path.write_text("half")
        if path.name == "scores.csv":
            raise KeyboardInterrupt

    assert run("centres", stays, "--out", tmp_path / "out") == 0
    before = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    monkeypatch.setattr("mobilens.core.workshop.destination.write_csv", interrupted)
    assert run("centres", stays, "--out", tmp_path / "out", "--trim", 0.7) == 130
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_rows_left_out_of_an_attribute_table_or_an_area_are_counted(stays, tmp_path, capsys):
    (people := tmp_path / "who.csv").write_text("id,car\n007,yes\n7,no\n,yes\n,\n")
    area = gpd.GeoDataFrame({"name": ["town", "lost"]}, geometry=[circle(*ORIGIN, 5), None], crs=4326)
    area.to_file(zones := tmp_path / "area.geojson")
    assert run("centres", stays, "--out", tmp_path / "out", "--attributes", people, "--area", zones) == 0
    said = capsys.readouterr().out
    assert "1 row of who.csv with no id" in said
    assert "1 row of area.geojson with no position" in said
    assert pd.read_csv(tmp_path / "out/people.csv")["radius_of_gyration_km"].max() < 1


def test_a_name_that_the_terminal_cannot_show_does_not_crash_it(stays, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdout", narrow := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert run("centres", stays, "--out", tmp_path / "北京") == 0
    assert rb"\u5317\u4eac" in narrow.buffer.getvalue()
