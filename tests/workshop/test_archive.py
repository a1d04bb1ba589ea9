import errno
import json
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mobilens.core import CentreParams, Project, open_project, project_tables, report_html, save_project
from mobilens.core.centres import cohort
from mobilens.core.data import stored
from mobilens.core.errors import MobilensError
from mobilens.core.mobilicities import factors, trips
from mobilens.core.views.colours import painted
from mobilens.core.views.figure import Seen
from mobilens.core.workshop.items import ChosenK
from mobilens.core.workshop.storage import archive, data
from mobilens.core.workshop.storage.library import Library
from mobilens.core.workshop.undo import undo
from tests.workshop.example import HOSTILE, IDS, assert_same, changed

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def saved(project, tmp_path_factory):
    save_project(project, path := tmp_path_factory.mktemp("projects") / "week.mobilens")
    return path


@pytest.fixture
def no_computing(monkeypatch):
    slow = (cohort, "_fit_part"), (trips, "_detect_in_part"), (trips, "given_travel"), (factors, "_one_start")
    for module, name in slow:
        monkeypatch.delattr(module, name)


def edited(source, target, change=lambda contents: None, keep=lambda name: True):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        change(contents := json.loads(old.read("project.json")))
        for name in filter(keep, old.namelist()):
            new.writestr(name, json.dumps(contents) if name == "project.json" else old.read(name))
    return target


def tables(project):
    return project_tables(project, individuals=True)


def test_a_project_reopens_equal_and_recomputes_nothing(project, saved, no_computing):
    opened = open_project(saved)
    assert_same(project, opened)
    assert opened.dataset.fingerprint == project.dataset.fingerprint
    assert_same(tables(project), tables(opened))


def test_results_can_be_discarded(project, saved, tmp_path):
    bare = open_project(
        edited(saved, tmp_path / "bare.mobilens", keep=lambda name: not name.startswith("results"))
    )
    assert bare.results.values() == []
    assert_same(tables(project), tables(bare))


def test_results_of_other_data_are_not_saved_as_the_projects_own(project, tmp_path):
    own, other = Project(project.dataset), project.dataset.people_between(0, 2)
    own.centres.cohort(other), own.mobilicities.atlas(other, rank=1)
    save_project(own, tmp_path / "own.mobilens")
    assert open_project(tmp_path / "own.mobilens").results.values() == []


def test_it_holds_only_open_formats_a_small_document_and_nothing_deleted(project, tmp_path):
    other = changed(project)
    other.edit(lambda document: document.put(ChosenK("secret-1", 2, "regretted")))
    other.edit(lambda document: document.remove(ChosenK, "secret-1"))
    save_project(other, tmp_path / "week.mobilens")
    with zipfile.ZipFile(tmp_path / "week.mobilens") as opened:
        assert {Path(name).suffix for name in opened.namelist()} == {".txt", ".json", ".parquet"}
        assert len(set(opened.namelist())) == len(opened.namelist())
        text = opened.read("project.json").decode()
    assert json.loads(text)["format"] == 4
    assert len(text) < 30_000 and "regretted" not in text and "POLYGON" not in text


def test_large_data_stays_in_the_file_which_can_be_saved_over(project, tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "PART_ROWS", 2000)
    monkeypatch.setattr(data, "IN_MEMORY_ROWS", 5000)
    save_project(project, path := tmp_path / "large.mobilens")
    opened = open_project(path)
    assert len(opened.dataset.parts) >= 4
    opened.centres.centres = CentreParams(trim=0.7)
    save_project(opened, path)
    assert_same(opened.centres.cohort(opened.dataset), opened.centres.cohort(project.dataset))
    assert_same(trips.detect_trips(opened.dataset), trips.detect_trips(project.dataset))
    assert "<section" in report_html(opened) and "_whole" not in vars(opened.dataset)
    path.unlink()
    with pytest.raises(MobilensError, match="no longer in large"):
        opened.dataset.person("007")


# As the release that wrote each file gave them: sums of k and of scores, trips, error, people led, colours.
FIXTURES = {
    "format_1": (26, 11.219513731922543, 195, 0.7420779520798914, [1, 1], [0, 1]),
    "format_1_tower_log": (78, 33.28113003056729, 321, 0.7863962605569693, [6, 5, 3], [2, 0, 1]),
    "format_2": (26, 11.219513731922572, 195, 0.7420779520798914, [1, 1], [0, 1]),
    "format_3": (25, 11.408551531953062, 201, 0.6987782449473254, [10, 4], [0, 1]),
    "format_3_trips": (12, 4.804714355662749, 72, 0.2833308453944199, [6, 6], [0, 1]),
    "format_4": (25, 11.408551531953062, 201, 0.6987782449473254, [10, 4], [0, 1]),
}


def numbers(project):
    found, model = tables(project), project.mobilicities.atlas(project.dataset)
    scores = found["people"][["k", "cover_score"]].sum()
    return (*scores, len(found["trips"]), model.factors.relative_error, model.led.tolist(), model.colours)


@pytest.mark.parametrize("name", FIXTURES)
def test_every_format_opens_with_its_numbers_and_keeps_them_when_saved_again(name, tmp_path, no_computing):
    old = open_project(HERE / f"{name}.mobilens")
    save_project(old, tmp_path / "again.mobilens")
    assert numbers(old) == numbers(open_project(tmp_path / "again.mobilens")) == FIXTURES[name]
    assert report_html(old).count("<section") >= 5


@pytest.mark.parametrize("name", FIXTURES)
def test_the_settings_that_a_file_opens_with_give_its_numbers_again(name):
    old = open_project(HERE / f"{name}.mobilens")
    old.results.clear()
    assert numbers(old)[:4] == pytest.approx(FIXTURES[name][:4], rel=1e-3)


def test_format_1_opens_whole():
    old = open_project(HERE / "format_1.mobilens")
    document = old.document
    assert old.dataset.people.tolist() == sorted(IDS)
    assert (document.title, old.centres.centres.trim, document.chosen_k) == (
        HOSTILE,
        0.85,
        (ChosenK("007", 3, HOSTILE),),
    )
    assert old.mobilicities.atlas(old.dataset).name(0) == HOSTILE
    assert (len(document.scenes), len(document.layers), document.decisions[0].reason) == (4, 1, HOSTILE)
    assert (document.decisions[0].settings, document.attributes.edges) == (document.centres, {"age": (30.0,)})
    assert {"people", "stays", "validation", "comparisons", "trips", "ranks"} <= tables(old).keys()


def test_format_2_opens_whole_as_a_file_and_as_an_autosave(home):
    library = Library(home)
    zipfile.ZipFile(HERE / "format_2.mobilens").extractall(folder := library.new_folder())
    assert [(each.keeper, each.contents) for each in library.entries()] == [
        ("keeper", "3 scenes, 1 name, 1 layer")
    ]
    assert library.source(folder).params.columns == {"person": "who"}
    opened = open_project(HERE / "format_2.mobilens")
    assert_same(opened, archive.open_folder(folder, "it")[0])
    document = opened.document
    assert opened.dataset.people.tolist() == sorted(IDS)
    assert (document.title, document.chosen_k, document.names[0].note) == (
        HOSTILE,
        (ChosenK("007", 3, HOSTILE),),
        HOSTILE,
    )
    assert (document.selection.tabs, document.selection.trip_draft.hop_km) == ({"person": "How sure"}, 0.5)
    assert [each.settings for each in document.decisions] == [document.mobilicities, document.centres]
    assert document.centres.filters.area_wkt.startswith("POLYGON") and document.attributes.edges == {
        "age": (30.0,)
    }
    scene = document.scenes[0]
    assert (scene.settings, scene.chosen_k.k, scene.data) == (document.centres, 2, opened.dataset.fingerprint)
    for loss in document.losses[::-1]:
        document = undo(document, loss.id)
    assert [scene.title for scene in document.scenes] == [HOSTILE] * 4


def test_format_3_opens_with_its_area_its_region_and_the_values_under_the_switch():
    document = open_project(HERE / "format_3.mobilens").document
    assert document.mobilicities.area.area_wkt == document.centres.filters.area_wkt != ""
    assert (document.mobilicities.matrix.weighting, document.centres.stays.silence_m) == ("balanced", 200)
    assert (document.selection.person, document.selection.region) == ("007", 1)
    assert document.as_published(False).centres.stays.silence_m == 150


def test_format_4_opens_with_its_streets_and_its_maps_as_they_were_seen():
    document = open_project(HERE / "format_4.mobilens").document
    streets, person, seen = document.streets, document.scenes[0].figure, document.scenes[4].figure
    assert (streets.credit, streets.covers, document.layers[0].credit) == (
        HOSTILE,
        (-71, -34, -70, -33),
        "Simulated",
    )
    assert set(streets.features["kind"]) == {"park"}
    assert seen.seen == Seen((-70.8, -33.6, -70.5, -33.3), ("context-x",), 0)
    assert (seen.layers[0].mark, seen.layers[0].metres, seen.film.label) == ("field", 800, "Play the day")
    assert (person.growth.percent, len(person.growth.inside)) == (100, 101) and len(person.film.frames) >= 5


def test_a_map_pinned_in_an_earlier_format_keeps_its_colours():
    with zipfile.ZipFile(HERE / "format_3.mobilens") as old:
        scenes = json.loads(old.read("project.json"))["document"]["scenes"]
        saved = [
            pd.read_parquet(BytesIO(old.read(layer["rows"]["file"])), columns=["colour"])["colour"].tolist()
            for scene in scenes
            for layer in scene["figure"].get("layers", ())
        ]
    figures = (scene.figure for scene in open_project(HERE / "format_3.mobilens").document.scenes)
    layers = [layer for figure in figures for layer in getattr(figure, "layers", ())]
    assert [painted(layer.rows["value"], layer.scale) for layer in layers] == saved
    assert max(len(set(colours)) for colours in saved) > 1


def test_format_1s_words_become_settings_where_they_tell_all():
    document = open_project(HERE / "format_1_tower_log.mobilens").document
    settings = document.mobilicities
    assert (settings.trips.hop_km, settings.matrix.indoor_words, settings.factors.seed) == (
        0.8,
        "mall, gym",
        7,
    )
    words = "t = 0.9, k from 1 to 3; keep far trips: True; a study area"
    assert [scene.settings for scene in document.scenes] == [settings.at(rank=2), settings, words]
    assert [each.settings for each in document.decisions] == [settings.at(rank=2), settings, settings, words]


def test_a_format_1_fit_that_is_not_of_its_trips_is_made_again(tmp_path):
    def mix_up(contents):
        first, second = (fit["factors"] for fit in contents["project"]["mobilicities"]["fits"])
        second["memberships"] = first["memberships"] | {"shape": first["memberships"]["shape"][::-1]}

    mixed = open_project(edited(HERE / "format_1_tower_log.mobilens", tmp_path / "mixed.mobilens", mix_up))
    assert numbers(mixed)[3] == pytest.approx(FIXTURES["format_1_tower_log"][3], rel=1e-3)


@pytest.mark.parametrize(
    ("old", "where", "unknown"),
    [
        (False, "", {"format": 5}),
        (False, "", {"votes": []}),
        (False, "document", {"votes": []}),
        (False, "document centres stays", {"votes": 1}),
        (False, "document scenes 0", {"votes": 1}),
        (False, "data", {"votes": 1}),
        (True, "project", {"votes": []}),
        (True, "project mobilicities", {"votes": []}),
    ],
)
def test_a_newer_file_is_called_newer(saved, tmp_path, old, where, unknown):
    def extend(contents):
        for step in where.split():
            contents = contents[int(step) if step.isdigit() else step]
        contents.update(unknown)

    with pytest.raises(MobilensError, match=r"newer Mobilens.*(format 5|'votes')"):
        open_project(
            edited(HERE / "format_1.mobilens" if old else saved, tmp_path / "newer.mobilens", extend)
        )


def test_a_missing_setting_never_takes_todays_default(saved, tmp_path):
    with pytest.raises(MobilensError):
        open_project(
            edited(
                saved,
                tmp_path / "less.mobilens",
                lambda all: all["document"]["centres"]["centres"].pop("trim"),
            )
        )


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
            opened = open_project(path)
        except MobilensError as error:
            refused += "damaged" in str(error)
        else:  # the damage fell on a result, or on nothing
            assert_same((project, tables(project)), (opened, tables(opened)))
    assert refused >= 10


def test_a_chart_in_a_project_cannot_fetch(saved, tmp_path):
    def link(contents):
        contents["document"]["scenes"][-1]["figure"]["spec"] = json.dumps({"data": {"url": "elsewhere.json"}})

    with pytest.raises(MobilensError, match="outside address"):
        open_project(edited(saved, tmp_path / "linked.mobilens", link))


def test_a_file_that_unpacks_hugely_is_refused(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_TEXT", 10**6)
    with pytest.raises(MobilensError, match="unpacks"):
        open_project(
            edited(saved, tmp_path / "padded.mobilens", lambda all: all.update(mobilens=" " * 10**7))
        )


def test_a_failed_save_leaves_the_old_file(project, tmp_path):
    def run_out_of_disk(_):
        raise OSError(errno.ENOSPC, "No space")

    (path := tmp_path / "week.mobilens").write_bytes(b"last week")
    with pytest.raises(OSError, match="No space"):
        save_project(project, path, run_out_of_disk)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"last week"]
