"""The manual's examples run, and its lists are true."""

import doctest
import re
import shlex
import shutil
from pathlib import Path
from typing import get_type_hints

import pytest

from mobilens import core
from mobilens.core.cli import main
from mobilens.core.ingest.params import ReadOptions, ReadParams

ROOT = Path(__file__).resolve().parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(name, language):
    found = re.findall(rf"```{language}\n(.*?)```", page(name), flags=re.S)
    assert found
    return found


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_python_examples_run(clone):
    for example in blocks("python.md", "python") + blocks("samples.md", "python"):
        exec(example, {})
    assert "The busiest" in (clone / "report.html").read_text("utf-8")


def test_the_commands_run_and_write_the_columns_listed(clone):
    for line in blocks("commands.md", "sh")[0].splitlines():
        assert main(shlex.split(line)[1:]) == 0
    listed = dict(re.findall(r"^\| (\w+\.csv).*? \| (.*) \|$", page("commands.md"), flags=re.M))
    written = {
        path.name: path.read_text("utf-8").partition("\n")[0] for path in (clone / "results").glob("*.csv")
    }
    assert written == {name: re.sub(r" \(.*?\)| ", "", columns) for name, columns in listed.items()}


def test_the_public_names_are_those_listed():
    table = page("python.md").partition("| for |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) - {"ValueError"} == set(core.__all__)
    assert all(callable(getattr(core, name)) for name in core.__all__)


def test_links_between_pages_lead_somewhere():
    for source in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", source.read_text("utf-8")):
            assert (source.parent / target).exists(), f"{source.name}: {target}"


def test_each_public_name_has_an_example_that_runs(clone):
    names = {name: getattr(core, name) for name in core.__all__}
    for name, each in names.items():
        examples = doctest.DocTestParser().get_doctest(each.__doc__, dict(names), name, None, None)
        failed, tried = doctest.DocTestRunner().run(examples)
        assert tried and not failed, name


def test_editors_see_every_reading_option():
    assert get_type_hints(ReadOptions) == get_type_hints(ReadParams)
