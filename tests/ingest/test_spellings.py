"""One table, saved in the ways that people save it, always reads the same."""

import bz2
import gzip
import shutil
import unicodedata

import numpy as np
import pandas as pd
import pytest

from mobilens.core.errors import MobilensError
from mobilens.core.ingest import NeedsSetting, read, read_table
from mobilens.core.ingest.readers import delimited

LOCAL = pd.to_datetime(["2024-04-12 08:05:09", "2024-04-13 20:15:00", "2024-04-13 00:30:00"])
PEOPLE, LAT, LON = ["007", "7", "José"], [-33.45, -33.5, -33.125], [-70.65, -70.6, -70.75]
UTC = (LOCAL + pd.Timedelta(hours=4)).tz_localize("UTC")
FIXES = pd.DataFrame({"person": PEOPLE, "time": LOCAL, "lat": LAT, "lon": LON})
TOWERS = pd.DataFrame({"tower": ["1", "2", "3"], "lat": LAT, "lon": LON})
TABLES = {
    "fixes": FIXES,
    "stays": FIXES.rename(columns={"time": "start"}).assign(end=LOCAL + pd.Timedelta(hours=1)),
    "log": FIXES[["person", "time"]].assign(tower=TOWERS["tower"]),
    "towers": TOWERS,
}


def csv(table, **options):
    return table.to_csv(index=False, **options)


SAVES = {
    "semicolons": lambda table: csv(table, sep=";", decimal=",").encode(),
    "tabs in UTF-16": lambda table: csv(table, sep="\t").encode("utf-16"),
    "Windows": lambda table: csv(table, lineterminator="\r\n").encode("cp1252"),
    "old Mac": lambda table: csv(table, lineterminator="\r").encode(),
    "marked UTF-8": lambda table: csv(table).encode("utf-8-sig"),
    "loose accents": lambda table: unicodedata.normalize("NFD", csv(table)).encode(),
    "capitals": lambda table: csv(table.rename(columns=lambda name: f" {name.upper()} ")).encode(),
    "title": lambda table: f"Survey, wave 2\n\n{csv(table)}".encode(),
    "empty rows": lambda table: csv(table).replace("\n", "\n\n,,\n").encode(),
    "quoted commas": lambda table: csv(table, decimal=",").encode(),
    "trailing cells": lambda table: csv(table).replace("5\n", "5,,\n").encode(),
    "no header": lambda table: csv(table, header=False).encode(),
    "shuffled": lambda table: csv(table.iloc[::-1, ::-1]).encode(),
}


def check(dataset):
    rows = dataset.rows
    placed = rows if dataset.towers is None else dataset.towers.iloc[rows["tower"].cat.codes]
    assert rows["person"].tolist() == PEOPLE
    assert rows.iloc[:, 1].tolist() == UTC.tolist()
    assert np.allclose(placed[["lat", "lon"]].T, [LAT, LON], rtol=0, atol=1e-7)
    assert dataset.report.dropped == {}


def opened(name, path):
    others = {"log": ([path], TOWERS), "towers": ([TABLES["log"]], path)}
    inputs, towers = others.get(name, ([path], None))
    return read(*inputs, towers=towers)


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", TABLES)
def test_text_variants(write, name, save):
    check(opened(name, write("a.csv", SAVES[save](TABLES[name]))))


@pytest.mark.parametrize("name", TABLES)
def test_workbooks_with_a_title_and_a_sheet_of_notes(tmp_path, name):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"About": ["Wave 2"]}).to_excel(book, sheet_name="Notes", index=False)
        TABLES[name].to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"].write(0, 0, "Survey")
    check(opened(name, tmp_path / "a.xlsx"))


@pytest.mark.parametrize(
    "times",
    [
        *(
            LOCAL.strftime(form)
            for form in (
                *("%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%y %H:%M:%S", "%Y/%m/%d %H:%M:%S.%f"),
                *("%d-%b-%Y %H:%M:%S", "%B %d, %Y %H:%M:%S", "%a %b %d %H:%M:%S %Y", "%Y%m%d%H%M%S"),
                *("%Y%m%dT%H%M%S", "%Y-%m-%dT%H:%M:%S-04:00", "%d abril 2024 %H:%M:%S"),
            )
        ),
        UTC.strftime("%Y-%m-%d %H:%M:%S UTC"),
        *(UTC.as_unit(unit).asi8 for unit in ("s", "ms", "us", "ns")),
        (LOCAL - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1),
    ],
    ids=lambda times: str(times[0]),
)
def test_spellings_of_a_time(write, times):
    check(read(write("a.csv", csv(FIXES.assign(time=times)))))


@pytest.mark.parametrize("clocks", [LOCAL.strftime("%H:%M:%S"), [80509, 201500, 3000]])
def test_date_and_time_in_two_columns(write, clocks):
    check(read(write("a.csv", csv(FIXES.assign(time=clocks, date=LOCAL.strftime("%d/%m/%Y"))))))


def test_positions_with_hemispheres_and_minutes():
    check(read(FIXES.assign(lat=["33°27'S", "33.5 S", "33°07'30\"S"], lon=["−70.65", "W70.6", "70,75° W"])))


def test_packed_files_folders_and_one_person_in_several_files(write, tmp_path):
    check(read(write("a.csv.gz", gzip.compress(csv(FIXES).encode()))))
    write("in/a [1].tsv.bz2", bz2.compress(csv(FIXES[:1], sep="\t").encode()))
    FIXES[1:].to_parquet(tmp_path / "in/it's*.parquet")
    write("in/.DS_Store", b"\0")
    check(read(tmp_path / "in"))
    for format in ("zip", "gztar"):
        check(read(shutil.make_archive(tmp_path / "all", format, tmp_path / "in")))
    later = FIXES.assign(time=LOCAL + pd.Timedelta(minutes=1))
    assert read(FIXES, later).rows["person"].tolist() == sorted(PEOPLE * 2)


def test_rows_survive_being_cut_into_blocks(write, monkeypatch):
    monkeypatch.setattr(delimited, "HEAD_BYTES", 400)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 97)
    times = pd.date_range("2024-01-01", periods=200, freq="min")
    table = pd.DataFrame({"user": "é", "time": times, "lat": 1.5, "lon": 2.5, "note": 'a,\n"b"'})
    for encoding in ("utf-8", "utf-16", "cp1252"):
        dataset = read(write("a.csv", csv(table), encoding), timezone="UTC")
        assert dataset.rows["time"].dt.tz_localize(None).tolist() == times.tolist()
        assert (dataset.people.tolist(), dataset.report.dropped) == (["é"], {})


@pytest.mark.parametrize("text", ['lat,lon,weight\n1.5,2.5,"1,200"\n', "lat;lon;weight\n1,5;2,5;1.200\n"])
def test_thousands_follow_the_tables_decimal_mark(write, text):
    assert read(write("a.csv", text)).rows["weight"].tolist() == [1200]


def test_a_duration_needs_its_unit():
    with pytest.raises(NeedsSetting, match="--duration-unit"):
        read(FIXES.assign(duration=90))
    for dataset in (
        read(FIXES.assign(duration=90), duration_unit="minutes"),
        read(FIXES.assign(duration_s=5400)),
        read(FIXES.assign(duration="1:30:00")),
    ):
        assert dataset.rows["end"].tolist() == (UTC + pd.Timedelta(minutes=90)).tolist()


def test_the_kind_and_every_column_can_be_overruled():
    odd = FIXES.set_axis(["who", 'x"; DROP TABLE t', "a", "b"], axis="columns")
    with pytest.raises(MobilensError, match="Its columns are: who"):
        read(odd)
    check(read(odd, columns=dict(zip(FIXES.columns, odd.columns, strict=True))))
    assert read(FIXES, kind="check-ins").kind == "check-ins"
    assert read(FIXES, columns={"person": ""}).people.tolist() == ["data"]


def test_an_attribute_table_keeps_ids_as_text_and_numbers_as_numbers(write):
    table = read_table(write("a.csv", "age;User ID;income;zip\n31;007;1,5;01234\n;7;2,25;20001\n"))
    assert table["person"].tolist() == ["007", "7"] and table["zip"].tolist() == ["01234", "20001"]
    assert table["income"].tolist() == [1.5, 2.25] and table["age"].isna().tolist() == [False, True]
