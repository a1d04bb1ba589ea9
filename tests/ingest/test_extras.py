"""Context layers and attributes: each guess can be changed, and nothing goes without a word."""

import argparse
import re

import geopandas as gpd
import pandas as pd
import pytest
import shapely

from mobilens.core.centres.groups import join_attributes
from mobilens.core.cli import main
from mobilens.core.cli.scope import add_scope_arguments, area_fields
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import NeedsSetting, ReadParams, dropped_note, read_layer, read_table
from mobilens.core.ingest.extras import Guesses, attributes_in

IDS = [f"p{number}" for number in range(30)]
PEOPLE = pd.DataFrame({"who": IDS, "age": range(20, 50), "bike": ["yes", "no"] * 15})
SQUARE = shapely.box(7, 9, 7.5, 9.5)


def workbook(path, **sheets):
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    return path


def area(*options):
    add_scope_arguments(parser := argparse.ArgumentParser())
    return shapely.from_wkt(area_fields(parser.parse_args(["--area", *map(str, options)]))["area_wkt"])


def test_an_odd_cell_is_one_missing_value_but_classes_and_codes_stay_text():
    odd = {"age": ["declined", "90+", *map(str, range(22, 50))], "cars": ["0", "1", "2+"] * 10}
    table = read_table(PEOPLE.assign(**odd, zip=["04103", *["10115"] * 29]))
    assert table["age"].isna().sum() == 2 and table["age"].max() == 49
    assert (table["cars"][2], table["zip"][0]) == ("2+", "04103")
    assert dropped_note(table) == "2 cells of age are not numbers, and count as missing: “declined”, “90+”."


def test_every_attribute_is_compared_or_explained():
    table = read_table(PEOPLE.assign(town="Jos", street=[f"{each} Road" for each in IDS], pet=None))
    joined = join_attributes(pd.DataFrame({"person": IDS, "k": 1}), table)
    assert joined.comparable == ["age", "bike"]
    assert re.search("town is the same.*street has 30 different.*pet has no value", joined.not_compared())


def test_the_sheet_and_column_are_those_with_the_people(tmp_path):
    about = pd.DataFrame({"name": ["wave 2"], "date": ["March"]})
    path = workbook(tmp_path / "a.xlsx", About=about, Answers=PEOPLE[["age", "who"]], Blank=pd.DataFrame())
    assert attributes_in(path, ReadParams(), guesses := Guesses(), IDS)["person"].tolist() == IDS
    assert (guesses.layer, guesses.layers, guesses.roles) == (
        "Answers",
        ["About", "Answers"],
        {"person": "who"},
    )
    assert read_table(path, layer="Answers", id_column="who")["person"].tolist() == IDS
    named = PEOPLE.rename(columns={"who": "user"})
    assert len(read_table(workbook(path, About=about, Answers=named))) == 30
    for layer in ("", "Third"):
        with pytest.raises(NeedsSetting) as asked:
            read_table(workbook(path, About=about, First=named, Second=named), layer=layer)
        assert asked.value.setting == "layer" and asked.value.options[-2:] == ["First", "Second"]


def test_the_advice_for_an_area_names_its_own_options_and_works(tmp_path, write):
    squares = gpd.GeoSeries([SQUARE], crs=4326)
    for layer, shapes in {"stops": squares.boundary, "town": squares}.items():
        shapes.to_file(layers := tmp_path / "a.gpkg", layer=layer)
    assert area(layers).equals(SQUARE)
    squares.translate(1).to_file(layers, layer="next town")
    metres = write("a.csv", f'name,outline\ntown,"{squares.to_crs(32632)[0].wkt}"')
    for path, option, value in ((layers, "--area-layer", "town"), (metres, "--area-crs", "EPSG:32632")):
        with pytest.raises(MobilensError, match=f"Use {option} "):
            area(path)
        assert area(path, option, value).bounds == pytest.approx(SQUARE.bounds)


def test_a_vertex_that_is_no_number(write):
    def kml(*corners):
        rings = (
            f"<LinearRing><coordinates>7,9 8,9 {each} 7,9</coordinates></LinearRing>" for each in corners
        )
        marks = (f"<Placemark><name>n</name><Polygon>{ring}</Polygon></Placemark>" for ring in rings)
        return write("a.kml", f"<kml>{''.join(marks)}</kml>")

    with pytest.raises(MobilensError, match="all numbers"):
        area(kml("8,nan"))
    wkt = write("a.csv", f"name;wkt\nn;{SQUARE.wkt}\nm;POLYGON ((7 9, 8 9, 8 nan, 7 10, 7 9))")
    for path in (kml("8,10", "inf,10"), wkt):
        assert len(layer := read_layer(path)) == 1 and "1 row" in dropped_note(layer)


def test_the_command_says_what_became_of_the_attributes(tmp_path, capsys):
    pd.DataFrame({"person": IDS[:6], "lat": 9.5, "lon": 7.25, "weight": 50}).to_csv(
        data := tmp_path / "a.csv"
    )
    people = PEOPLE.assign(age=["?", *range(21, 50)], town="Jos")
    book = workbook(tmp_path / "a.xlsx", First=people, Second=people)
    command = ["centres", str(data), "--out", str(tmp_path / "out"), "--attributes", str(book)]
    assert main(command) == 2 and "Use --attributes-layer NAME" in capsys.readouterr().err
    assert main([*command, "--attributes-layer", "Second", "--attributes-id", "who"]) == 0
    said = capsys.readouterr().out
    assert "1 cell of age is not a number" in said and "Not compared: town" in said
