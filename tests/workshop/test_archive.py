import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from mobilens.core.centres import study as centres_study
from mobilens.core.errors import MobilensError
from mobilens.core.mobilicities import study as mobilicities_study
from mobilens.core.workshop import archive
from mobilens.core.workshop.archive import open_project, save_project
from mobilens.core.workshop.exports import project_tables
from mobilens.core.workshop.report import report_html
from tests.workshop.example import HOSTILE, IDS, assert_same


@pytest.fixture(scope="module")
def saved(project, tmp_path_factory):
    save_project(project, path := tmp_path_factory.mktemp("projects") / "week.mobilens")
    return path


def edited(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == "project.json" else old.read(name))
    return target


def test_a_project_reopens_equal_and_recomputes_nothing(project, saved, monkeypatch):
    monkeypatch.delattr(centres_study, "fit_cohort")
    for name in ("detect_trips", "factorise"):
        monkeypatch.delattr(mobilicities_study, name)
    opened = open_project(saved)
    assert_same(project, opened)
    assert opened.centres.cohort(opened.dataset, validate=True) is opened.centres.last_cohort
    assert_same(project_tables(project, individuals=True), project_tables(opened, individuals=True))


def test_it_holds_only_open_formats(saved):
    with zipfile.ZipFile(saved) as opened:
        assert {Path(name).suffix for name in opened.namelist()} == {".txt", ".json", ".parquet"}
        assert json.loads(opened.read("project.json"))["format"] == 1


def test_format_1_still_opens_whole():
    old = open_project(Path(__file__).with_name("format_1.mobilens"))
    assert old.dataset.people.tolist() == sorted(IDS)
    assert (old.centres.centres.trim, old.centres.choices["007"].note) == (0.85, HOSTILE)
    assert old.mobilicities.atlas(old.dataset).name(0) == HOSTILE
    assert (len(old.scenes), len(old.layers), old.decisions[0].reason) == (4, 1, HOSTILE)
    assert {"people", "stays", "validation", "comparisons", "trips", "ranks"} <= project_tables(
        old, individuals=True
    ).keys()
    assert report_html(old).count("<section") >= 6


def test_a_newer_format_is_named(saved, tmp_path):
    newer = edited(
        saved, tmp_path / "newer.mobilens", lambda text: text.replace('"format": 1', '"format": 2')
    )
    with pytest.raises(MobilensError, match="newer Mobilens"):
        open_project(newer)


def test_damage_gives_a_message_or_changes_nothing(project, saved, tmp_path):
    whole, random, path, refused = (
        saved.read_bytes(),
        np.random.default_rng(0),
        tmp_path / "damaged.mobilens",
        0,
    )
    for trial in range(16):
        at = random.integers(len(whole))
        path.write_bytes(whole[:at] if trial % 2 else whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :])
        try:
            assert_same(project, open_project(path))
        except MobilensError as error:
            refused += "damaged" in str(error)
    assert refused >= 12


def test_a_chart_in_a_project_cannot_fetch(saved, tmp_path):
    linked = edited(
        saved,
        tmp_path / "linked.mobilens",
        lambda text: text.replace(r"\"name\": \"counts\"", r"\"url\": \"elsewhere.json\""),
    )
    with pytest.raises(MobilensError):
        open_project(linked)


def test_a_file_that_unpacks_hugely_is_refused(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_DOCUMENT", 10**6)
    with pytest.raises(MobilensError, match="unpacks"):
        open_project(edited(saved, tmp_path / "padded.mobilens", lambda text: text + " " * 10**7))


def test_a_failed_save_leaves_the_old_file(project, tmp_path, monkeypatch):
    def run_out_of_disk(_, file):
        file.write(b"half")
        raise OSError

    (path := tmp_path / "week.mobilens").write_bytes(b"last week")
    monkeypatch.setattr(archive, "write_project", run_out_of_disk)
    with pytest.raises(OSError):
        save_project(project, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"last week"]


def test_rereading_keeps_the_work_and_drops_the_results(project):
    again = project.reread(project.dataset)
    assert again.centres.current_cohort is None
    assert not again.mobilicities.has_trips
    assert (again.centres.choices, again.mobilicities.names, again.scenes) == (
        project.centres.choices,
        project.mobilicities.names,
        project.scenes,
    )
