"""A command overwrites nothing of the user's, and loses no results."""

import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

from mobilens.core.cli import centres, main
from mobilens.sample_data import simulate_city, simulate_gps
from tests.tables import commuters


def run(*arguments):
    return main([str(argument) for argument in arguments])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def stays(tmp_path):
    commuters("ab", days=4).rows.to_csv(path := tmp_path / "stays.csv", index=False)
    return path


@pytest.fixture
def unread(monkeypatch):
    monkeypatch.setattr(centres, "read_inputs", lambda _: pytest.fail("the work began"))


def test_a_file_inside_an_input_folder_is_not_overwritten(tmp_path, capsys):
    simulate_gps(simulate_city(towers=50), 3, 2).fixes.to_csv(tmp_path / "trips.csv", index=False)
    before = contents(tmp_path)
    assert run("mobilicities", tmp_path, "--out", tmp_path, "--rank", 1) == 2
    assert "trips.csv is an input" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_an_input_may_have_the_name_of_a_table_that_is_not_written(stays, tmp_path):
    before = stays.read_bytes()
    assert run("centres", stays, "--out", tmp_path) == run("centres", stays, "--out", tmp_path) == 0
    assert stays.read_bytes() == before


@pytest.mark.parametrize("name", ["people.csv", "centres.json"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_the_users_own_file_is_kept_and_found_before_the_work(
    stays, tmp_path, capsys, request, name, after_a_run
):
    (out := tmp_path / "out").mkdir()
    assert not after_a_run or run("centres", stays, "--out", out) == 0
    (out / name).write_text("mine")
    before = contents(out)
    request.getfixturevalue("unread")
    assert run("centres", stays, "--out", out) == 2
    assert f"{name} would be overwritten" in capsys.readouterr().err
    assert contents(out) == before


@pytest.mark.parametrize("option", ["--out", "--save"])
def test_an_unwritable_destination_is_found_before_the_work(stays, tmp_path, capsys, unread, option):
    assert run("centres", stays, "--out", tmp_path / "out", option, stays / "inside") == 2
    assert "Nothing can be written in" in capsys.readouterr().err


def test_a_locked_table_costs_neither_run_its_results(stays, tmp_path, capsys, monkeypatch):
    out, rename = tmp_path / "out", Path.rename
    assert (
        run("centres", stays, "--out", out)
        == run("centres", stays, "--out", tmp_path / "new", "--k-max", 1)
        == 0
    )
    before = contents(out)

    def as_on_windows(source, target):
        if out / "removed.csv" in (source, target):
            raise PermissionError(errno.EACCES, "It is in use", str(source))
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    assert run("centres", stays, "--out", out, "--k-max", 1, "--save", tmp_path / "kept") == 2
    (beside,) = out.glob("*/")
    assert (contents(out), contents(beside)) == (before, contents(tmp_path / "new"))
    assert str(beside) in capsys.readouterr().err
    assert (tmp_path / "kept.mobilens").is_file()


@pytest.mark.skipif(os.name == "nt", reason="POSIX rights")
def test_results_and_scratch_have_ordinary_rights_and_other_temporary_files_are_private(
    stays, tmp_path, monkeypatch
):
    def open_to_others(folder):
        return [stat.S_IMODE(each.stat().st_mode) & 0o4 != 0 for each in folder.glob("*")]

    seen, tell = [], centres.tell_report
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setattr(
        centres, "tell_report", lambda dataset: seen.append(open_to_others(scratch)) or tell(dataset)
    )
    earlier = os.umask(0o022)
    try:
        assert run("centres", stays, "--out", tmp_path / "out", "--parts", 2, "--scratch", scratch) == 0
        assert run("centres", stays, "--out", tmp_path / "out", "--parts", 2) == 0
    finally:
        os.umask(earlier)
    assert seen == [[True], [False]]
    assert all(open_to_others(tmp_path / "out")) and not list(scratch.iterdir())


def test_a_rooms_project_and_a_data_file_are_not_overwritten(stays, tmp_path, capsys):
    room = Path(shutil.copy(Path(__file__).parents[1] / "workshop/format_1.mobilens", tmp_path))
    before = contents(tmp_path)
    assert run("centres", stays, "--out", tmp_path / "out", "--save", room) == 2
    assert run("report", room, "--out", stays) == run("report", room, "--out", room) == 2
    assert capsys.readouterr().err.count("Choose another") == 3 and contents(tmp_path) == before
    for _ in range(2):
        assert run("centres", stays, "--out", tmp_path / "out", "--save", tmp_path / "plain") == 0
