import base64
import gzip
import json
import re
import subprocess
import sys
import zipfile
from codecs import BOM_UTF8
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pytest
import shapely
from PIL import Image

from mobilens.core import CentreParams, Project, Settings, read
from mobilens.core.data.geo import distance_km
from mobilens.core.views import marks
from mobilens.core.views.data import preview_map
from mobilens.core.views.figure import NOBODY, Key, Map
from mobilens.core.views.overview import overview_of
from mobilens.core.views.render.ground import Ground
from mobilens.core.views.render.picture import to_png, to_svg
from mobilens.core.workshop import exports
from mobilens.core.workshop.privacy import hide_small_groups
from mobilens.core.workshop.report import report_html
from mobilens.core.workshop.slides import slides
from tests.tables import dataset_of
from tests.workshop.example import HOSTILE, IDS, changed


def slides_of(project):
    return slides(project, project.document)


def positions(figure):
    return shapely.get_coordinates(
        np.concatenate([layer.rows.geometry[layer.rows["frame"] < 0].to_numpy() for layer in figure.layers])
    )


def test_small_groups_are_absent_and_counted():
    lat, lon = [1, 2, 3, 40, 5], [0, 1, 2, 30, 4]
    layer = marks.points("dots", lat, lon, people=[10, 9, 50, 1, NOBODY], key="someone")
    shared = hide_small_groups(
        Map(title="", alt="one at 40 N", layers=(layer,), bounds=marks.bounds_of(lat, lon)), 10
    )
    assert positions(shared.figure)[:, 1].tolist() == [1, 3, 5]
    assert shared.note.startswith("2 of 4 marks are hidden")
    assert shared.figure.bounds[3] <= 3.1
    assert shared.figure.alt == ""
    assert set(shared.figure.layers[0].rows["key"]) == {""}


def test_no_home_shows_through_a_dot_a_frame_a_legend_or_a_count_of_zero():
    random = np.random.default_rng(0)
    east, north = np.concatenate(
        [random.uniform(0, 0.3, (2, 12)), random.uniform(-300, 300, (2, 12))], axis=1
    )
    rows = np.repeat(np.arange(24), [40] + [1] * 11 + [40] * 12)
    crowd = dataset_of(
        "places", person=rows.astype(str), east_km=east[rows], north_km=north[rows], weight=1.0
    )
    homes = crowd.rows[["lon", "lat"]].drop_duplicates().to_numpy()
    (dot,) = positions(hide_small_groups(preview_map(crowd, overview_of(crowd)), 10).figure)
    assert distance_km(*dot[::-1], *homes.T[::-1]).min() > 0.1

    exact = (*homes.min(axis=0), *homes.max(axis=0))
    cell = marks.points("cells", [55.7], [12.5], people=24)
    shared = hide_small_groups(Map(title="", alt="", layers=(cell,), bounds=exact), 10)
    assert shared.note.startswith("Nothing")
    assert not np.isclose(shared.figure.bounds, exact, atol=1e-4, rtol=0).any()

    legend = (Key("few", "#000000", people=2), Key("many", "#000000", people=20))
    unvisited = marks.points("cells", [1, 2], [1, 2], people=[0, 20])
    shared = hide_small_groups(
        Map(title="", alt="", layers=(unvisited,), bounds=(0, 0, 3, 3), legend=legend), 10
    )
    assert (positions(shared.figure).tolist(), shared.figure.legend) == ([[2, 2]], legend[1:])


def test_a_log_too_thin_to_factorise_still_makes_a_report_that_says_so():
    log = pd.DataFrame(
        {"person": "a", "time": 1.7e9 + 3600 * np.arange(3), "tower": "t", "lat": 50.1, "lon": 8.1}
    )
    made = slides_of(Project(dataset=read(log, kind="events")))
    assert [slide.figure.alt for slide in made] == ["Too few people to show"]


def test_default_scenes_of_older_settings_say_so(project):
    moved_on = changed(project, scenes=(), centres=Settings(centres=CentreParams(trim=0.6)))
    older = [slide for slide in slides_of(moved_on) if "t = 0.85" in slide.footnote]
    assert older
    assert all(slide.caption.startswith("Out of date") for slide in older)


def test_a_pinned_person_keeps_their_shape_but_not_their_place(project):
    true, shown = project.document.scenes[0].figure, slides_of(project)[0]
    assert (shown.figure.person, shown.figure.located) == ("Person A", False)
    before, after = positions(true), positions(shown.figure)
    assert np.abs(after).max() < 2 < np.abs(before).min()
    np.testing.assert_allclose(
        distance_km(*after[0, ::-1], *after.T[::-1]),
        distance_km(*before[0, ::-1], *before.T[::-1]),
        atol=0.01,
    )
    opted_in = changed(project, scenes=(replace(project.document.scenes[0], true_positions=True),))
    np.testing.assert_array_equal(positions(slides_of(opted_in)[0].figure), before)


@pytest.mark.parametrize("pinned", [True, False])
def test_the_report_holds_no_id_no_markup_and_no_link(project, pinned):
    html = report_html(project if pinned else changed(project, scenes=()))
    charts = [base64.b64decode(chart).decode() for chart in re.findall(r"base64,([^\"]+)", html)]
    packs = json.loads(re.search(r'id="maps">(.*?)</script>', html)[1])["packs"].values()
    layers = [gzip.decompress(base64.b64decode(pack)).decode() for pack in packs]
    assert charts and layers
    assert not any("secret" in part for part in [html, *charts, *layers])
    assert "<img src=x" not in html
    assert html.count("</script>") == 2
    assert not re.search(r"(src|href)=\"(?!data:)", html)
    assert "fewer than 10 people" in html
    for words in (
        "Simulated data",
        "Trimming t</th><td>0.85",
        "Sahasrabuddhe",
        "Graells-Garrido",
        "Mobilens 0.",
    ):
        assert words in html


def test_pictures_are_slide_sized_with_legend_and_scale(project):
    for scene in project.document.scenes:
        figure = replace(scene.figure, title=HOSTILE + "\x07")
        assert Image.open(BytesIO(to_png(figure, Ground(layers=project.document.layers)))).size == (
            1920,
            1080,
        )
        words = " ".join(
            ElementTree.fromstring(to_svg(figure, Ground(layers=project.document.layers))).itertext()
        )
        assert HOSTILE in words
        if isinstance(figure, Map):
            assert re.search(r"\b[125]0* k?m\b", words)
            assert figure.legend[0].label in words


def test_default_tables_hold_no_individual(project):
    tables = exports.project_tables(project, individuals=False)
    assert "left out" in tables.pop("about")["note"][0]
    assert not any("person" in table or table["people"].between(1, 9).any() for table in tables.values())
    assert len(tables) >= 5


def test_text_stays_text_and_numbers_stay_numbers(project, tmp_path):
    tables = exports.project_tables(project, individuals=True)
    exports.write_xlsx(tables, tmp_path / "all.xlsx")
    exports.write_csv_zip(tables, tmp_path / "all.zip")
    sheet = openpyxl.load_workbook(tmp_path / "all.xlsx")["people"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(name, "s") for name in sorted(IDS)]
    assert {cell.data_type for cell in sheet["D"][1:]} == {"n"}
    with zipfile.ZipFile(tmp_path / "all.zip") as packed:
        for name in packed.namelist():
            assert packed.read(name).startswith(BOM_UTF8)
            table = pd.read_csv(packed.open(name), dtype={"person": str})
            assert not any(table[column].str.match(r"[=+\-@]").any() for column in table.select_dtypes("str"))
        centres = pd.read_csv(packed.open("centres.csv"), dtype={"person": str})
    assert {"007", "'=secret()"} <= set(centres["person"])
    np.testing.assert_allclose(centres["lat"], tables["centres"]["lat"])


def test_geometry_opens_in_a_gis(project, tmp_path):
    tables = exports.project_tables(project, individuals=True)
    exports.write_geopackage(tables, package := tmp_path / "all.gpkg")
    exports.write_geojson_zip(tables, tmp_path / "all.zip")
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path)
    for centres in (gpd.read_file(package, layer="centres"), gpd.read_file(tmp_path / "centres.geojson")):
        assert centres.crs.to_epsg() == 4326
        np.testing.assert_allclose(centres.geometry.x, tables["centres"]["lon"], atol=1e-6)
        assert centres["person"].tolist() == tables["centres"]["person"].tolist()
    circles = gpd.read_file(package, layer="centre_circles").to_crs(32719)
    np.testing.assert_allclose(circles.area / 1e6, np.pi * circles["radius_km"] ** 2, rtol=0.01)


def test_mobilicities_that_cannot_be_fitted_do_not_block_the_centres(project):
    tables = exports.project_tables(
        changed(project, mobilicities=project.document.mobilicities.at(rank=24)), individuals=True
    )
    assert "people" in tables and "mobilicities" not in tables
    assert "Rank 24 is too high" in tables["about"]["note"][0]


def test_a_scene_of_data_that_was_read_again_says_so(project):
    reread = Project(replace(project.dataset, timezone="UTC"), project.document)
    assert all("before the data was read again" in slide.footnote for slide in slides_of(reread))
    assert not any("read again" in slide.footnote for slide in slides_of(project))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
@pytest.mark.parametrize(("hard", "said"), [("-1", "<svg"), ("2**35", "limit on address space")])
def test_a_limit_on_address_space_does_not_kill_the_process_that_draws(hard, said):
    program = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**35, {hard}))
from mobilens.core.views.render.picture import to_svg
from mobilens.core.views.vega import notice
try:
    print(to_svg(notice("Title", "Words")))
except ValueError as error:
    print(error)
"""
    assert said in subprocess.check_output([sys.executable, "-c", program], text=True)
