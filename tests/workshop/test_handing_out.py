import base64
import re
import zipfile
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

from core.geo import distance_km
from core.views import marks
from core.views.figure import NOBODY, Map
from core.views.picture import to_png, to_svg
from core.workshop import exports
from core.workshop.privacy import hide_small_groups
from core.workshop.report import report_html
from core.workshop.slides import slides
from tests.workshop.example import HOSTILE, IDS


def positions(figure):
    return shapely.get_coordinates(
        np.concatenate([layer.rows.geometry.to_numpy() for layer in figure.layers])
    )


def test_small_groups_are_absent_and_counted():
    lat, lon = [1, 2, 3, 40, 5], [0, 1, 2, 30, 4]
    layer = marks.points("dots", lat, lon, people=[10, 9, 50, 1, NOBODY], key="someone")
    shared = hide_small_groups(
        Map(title="", alt="one at 40 N", layers=(layer,), bounds=marks.bounds_of(lat, lon)), 10
    )
    assert positions(shared.figure)[:, 1].tolist() == [1, 3, 5]
    assert shared.note.startswith("2 of 4 marks are hidden")
    assert shared.figure.bounds[3] <= 3
    assert shared.figure.alt == ""
    assert set(shared.figure.layers[0].rows["key"]) == {""}


def test_a_pinned_person_keeps_their_shape_but_not_their_place(project):
    true, shown = project.scenes[0].figure, slides(project)[0]
    assert (shown.figure.person, shown.figure.located) == ("Person A", False)
    before, after = positions(true), positions(shown.figure)
    assert np.abs(after).max() < 2 < np.abs(before).min()
    np.testing.assert_allclose(
        distance_km(*after[0, ::-1], *after.T[::-1]),
        distance_km(*before[0, ::-1], *before.T[::-1]),
        atol=0.01,
    )
    opted_in = replace(project, scenes=[replace(project.scenes[0], true_positions=True)])
    np.testing.assert_array_equal(positions(slides(opted_in)[0].figure), before)


@pytest.mark.parametrize("pinned", [True, False])
def test_the_report_holds_no_id_no_markup_and_no_link(project, pinned):
    html = report_html(project if pinned else replace(project, scenes=[]))
    charts = [base64.b64decode(chart).decode() for chart in re.findall(r"base64,([^\"]+)", html)]
    assert charts
    assert not any("secret" in part for part in [html, *charts])
    assert "<img src=x" not in html
    assert html.count("</script>") == 1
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
    for scene in project.scenes:
        figure = replace(scene.figure, title=HOSTILE + "\x07")
        assert Image.open(BytesIO(to_png(figure, project.layers))).size == (1920, 1080)
        words = " ".join(ElementTree.fromstring(to_svg(figure, project.layers)).itertext())
        assert HOSTILE in words
        if isinstance(figure, Map):
            assert re.search(r"\b[125]0* k?m\b", words)
            assert figure.legend[0].label in words


def test_default_tables_hold_no_individual(project):
    tables = exports.project_tables(project, individuals=False)
    assert "left out" in tables.pop("about")["note"][0]
    assert not any("person" in table or table["people"].between(1, 9).any() for table in tables.values())
    assert len(tables) >= 5


def test_text_stays_text_and_numbers_stay_numbers(project):
    tables = exports.project_tables(project, individuals=True)
    sheet = openpyxl.load_workbook(BytesIO(exports.to_xlsx(tables)))["people"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(name, "s") for name in sorted(IDS)]
    assert {cell.data_type for cell in sheet["D"][1:]} == {"n"}
    with zipfile.ZipFile(BytesIO(exports.to_csv_zip(tables))) as packed:
        for name in packed.namelist():
            table = pd.read_csv(packed.open(name), dtype={"person": str})
            assert not any(table[column].str.match(r"[=+\-@]").any() for column in table.select_dtypes("str"))
        centres = pd.read_csv(packed.open("centres.csv"), dtype={"person": str})
    assert {"007", "'=secret()"} <= set(centres["person"])
    np.testing.assert_allclose(centres["lat"], tables["centres"]["lat"])


def test_geometry_opens_in_a_gis(project, tmp_path):
    tables = exports.project_tables(project, individuals=True)
    (package := tmp_path / "all.gpkg").write_bytes(exports.to_geopackage(tables))
    zipfile.ZipFile(BytesIO(exports.to_geojson_zip(tables))).extractall(tmp_path)
    for centres in (gpd.read_file(package, layer="centres"), gpd.read_file(tmp_path / "centres.geojson")):
        assert centres.crs.to_epsg() == 4326
        np.testing.assert_allclose(centres.geometry.x, tables["centres"]["lon"], atol=1e-6)
        assert centres["person"].tolist() == tables["centres"]["person"].tolist()
    circles = gpd.read_file(package, layer="centre_circles").to_crs(32719)
    np.testing.assert_allclose(circles.area / 1e6, np.pi * circles["radius_km"] ** 2, rtol=0.01)
