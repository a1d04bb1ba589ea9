from dataclasses import replace

import pandas as pd
import pytest

from mobilens.core import AreaParams, MobilensError, Project, add_streets, open_project, read
from mobilens.core.cli import main
from mobilens.core.workshop.undo import undo
from tests.ground.extracts import Osm, town

PLACES = pd.DataFrame({"person": list("abcd"), "lat": [-33.46] * 3 + [-33.48], "lon": [-70.63] * 3 + [-66.0]})


@pytest.fixture
def project():
    return Project(read(PLACES.assign(weight=1)))


@pytest.fixture
def extract(tmp_path):
    return town().write(tmp_path / "town.osm")


def test_streets_are_cut_at_round_degrees_about_the_study_area(project, extract):
    assert add_streets(project, extract).features.total_bounds[2] == -70.5
    project.edit(lambda document: document.in_area(AreaParams(study_area="everything")))
    assert "Far away" in set(add_streets(project, extract).features["name"])


def test_a_second_extract_replaces_the_first_but_not_the_users_layers(project, extract, tmp_path):
    add_streets(project, extract)
    own = replace(project.document.layers[0], credit="")
    project.edit(lambda document: document.put(own))
    (osm := Osm()).way((0, 0), (1, 0), highway="motorway", ref="B2")
    for _ in range(2):
        add_streets(project, osm.write(tmp_path / "road.osm"))
        assert {layer.name: layer.labels for layer in project.document.layers} == {
            "Motorways": ["A1"],
            "Motorways (OpenStreetMap)": ["B2"],
        }
    document = project.document
    assert document.streets.name == "road.osm"
    for loss in document.losses[::-1]:
        document = undo(document, loss.id)
    assert document.streets.name == "town.osm"


def test_a_missing_file_is_named(project):
    with pytest.raises(MobilensError, match=r"nowhere\.pbf"):
        add_streets(project, "nowhere.pbf")


def test_the_command_saves_streets_with_their_credit(extract, tmp_path):
    PLACES.assign(weight=1).to_csv(places := tmp_path / "places.csv", index=False)
    saved = tmp_path / "city.mobilens"
    assert (
        main(list(map(str, ["centres", places, "--out", tmp_path, "--streets", extract, "--save", saved])))
        == 0
    )
    document = open_project(saved).document
    assert len(document.streets.features) == 10 and document.streets.covers[2] == -70.5
    assert {each.credit for each in (document.streets, *document.layers)} == {
        "© OpenStreetMap contributors, ODbL"
    }


@pytest.mark.parametrize("command", ["centres", "mobilicities"])
@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("town.osm", [], "Add --save"),
        ("city.mobilens", ["--save", "city"], "is an input"),
        ("{}.json", ["--save", "city"], "is an input"),
        ("town.osm", ["--save", "city", "--streets", "notes.txt"], "not an OpenStreetMap extract"),
    ],
)
def test_commands_refuse_before_they_read_the_data(
    tmp_path, monkeypatch, capsys, command, name, options, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Streets")
    extract = town().write(tmp_path / name.format(command))
    assert main([command, "absent.csv", "--out", ".", "--streets", extract.name, *options]) == 2
    assert cause in capsys.readouterr().err
