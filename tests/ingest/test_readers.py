"""Each reader gives or counts everything that its file holds."""

import csv
import gzip
import io
import json
import sqlite3
import struct
import tarfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import shapely

from mobilens.core.errors import MobilensError
from mobilens.core.ingest import NeedsSetting, ReadParams, read, read_layer
from mobilens.core.ingest.parse.times import NO_TIME, parse_times
from mobilens.core.ingest.readers import delimited
from mobilens.core.ingest.readers.sources import open_sources
from mobilens.core.ingest.readers.table import Tally

T0, T1, T2 = (f"2023-03-09T{hour}:00:00Z" for hour in (10, 11, 12))
HEADER = "user,time,lat,lon"


def scanned(path, **settings):
    """The file's one table, its rows as lists, and what was dropped."""
    (scratch := path.parent / "scratch").mkdir(exist_ok=True)
    (source,) = open_sources([path], ReadParams(**settings), scratch, tally := Tally())
    rows = [list(row.values()) for each in source.batches(source.columns, tally) for row in each.to_pylist()]
    return source.first, rows, tally.report.dropped


@pytest.mark.parametrize("seed", range(30))
def test_no_quote_swallows_a_row(write, monkeypatch, seed):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(delimited, "HEAD_BYTES", int(random.choice([500, 10**6])))
    monkeypatch.setattr(delimited, "BLOCK_BYTES", int(random.integers(50, 900)))
    mark, end = str(random.choice(list(",;\t"))), str(random.choice(["\n", "\r\n", "\r"]))
    strays = ['"Old mill', 'nail 3"', '"', 'the "Oak" inn', '"Oak" inn', '""half', '"""']
    whole = ["two\nlines", f"a{mark}b{mark}c{mark}d{mark}e{mark}f{mark}g\n\n# h", 'said "no"\nthen']
    lines, kept = [], {}
    for number in range(40):
        notes = ["x", "y"]
        if (chance := random.random()) < 0.25:
            notes = [str(random.choice([*strays, "x"])) for _ in notes]
        elif chance < 0.35:
            kept[str(number)] = note = str(random.choice(whole))
            notes[1] = '"' + note.replace('"', '""') + '"'
        lines.append(mark.join([str(number), T0, notes[0], "9.5", "7.25", notes[1]]))
    header = mark.join(["user", "time", "venue", "lat", "lon", "note"])
    _, rows, dropped = scanned(write("a.csv", end.join([header, *lines])))
    assert (sorted(int(row[0]) for row in rows), dropped) == (list(range(40)), {})
    assert {row[0]: row[5] for row in rows if row[0] in kept} == kept


@pytest.mark.parametrize(
    "text",
    [
        f"user,time,lat,lon,cells\na,{T0},9.5,7.25,1;2;3;4;5;6;7\nb,{T1},9.5,7.25,1;2;3;4;5;6;7",
        f"user;time;lat;lon;cells\na;{T0};9.5;7.25;1,2,3,4,5,6,7\nb;{T1};9.5;7.25;1,2,3,4,5,6,7",
        f"a,{T0},9.5,7.25,p;q;r\nb,{T1},9.5,7.25,p;q;r",
        f"  user   time  lat    lon\n a  {T0}    9.5  7.25 \r\nb {T1}  9.5   7.25",
        f'# by "me, in, a, hurry\n#\n{HEADER}\na,{T0},9.5,7.25\n# pause\nb,{T1},9.5,7.25\n#end',
        f'"user", "time", "lat", "lon"\n"a", "{T0}", "9.5", "7.25"\n"b", "{T1}", "9.5", "7.25"',
        f"# user time lat lon\na {T0} 9.5 7.25\nb {T1} 9.5 7.25",
        f'user,time,"lat\n(deg)",lon\na,{T0},9.5,7.25\nb,{T1},9.5,7.25',
    ],
)
def test_separators_and_comments(write, text):
    table, rows, dropped = scanned(write("a.txt", text))
    assert ([row[:4] for row in rows], dropped) == ([["a", T0, "9.5", "7.25"], ["b", T1, "9.5", "7.25"]], {})
    assert table.columns[0] == ("user" if "user" in text else "column 1")


def test_a_time_that_spaces_part_in_two(write):
    path = write("a.txt", "user   time                 lat  lon\na      2023-03-09 10:00:00  9.5  7.25")
    assert read(path, timezone="UTC").rows.to_numpy().tolist() == [["a", pd.Timestamp(T0), 9.5, 7.25]]


def test_quotes_in_rows_of_unlike_length(write):
    lines = [HEADER + ",note", f'a,{T0},9.5,7.25,"n', f'b,{T0},9.5,7.25"', f"c,{T0},9.5,7.25,n"]
    assert sorted(row[0] for row in scanned(write("a.csv", "\n".join(lines)))[1]) == ["a", "b", "c"]


def test_an_id_may_start_with_a_hash_and_a_row_commented_out_is_counted(write):
    _, rows, dropped = scanned(write("a.csv", f"#,time,lat,lon\n#1,{T0},9.5,7\n# 2,{T0},9.5,7\n3,{T0},9.5,7"))
    assert ([row[0] for row in rows], dropped) == (["#1", "3"], {"commented out with #": 1})


@pytest.mark.parametrize(
    ("text", "first_name", "count"),
    [
        ("1\t12\t-8\n2\t13\t-9", "column 1", 2),
        ("LTE,214,7,31,52\nUMTS,214,7,31,53", "column 1", 2),
        ("mill;POINT (7 9)\nford;POINT (7 8)", "column 1", 2),
        ("a,08:00,\nb,09:00,T4\nc,09:10,T5", "column 1", 3),
        ("P01,tram\nP02,bus\nP03,bus", "column 1", 3),
        ("zone,2019,2020\nnorth,5,6\nsouth,7,8", "zone", 2),
        ("person,1,2\nann,5,6\nbo,7,8", "person", 2),
        (",este,norte\n0,5.5,6.5\n1,7.5,8.5", "unnamed 1", 2),
        (f"Exported,{T0},by Ann\nuser,time,cell\na,{T0},4", "user", 1),
    ],
)
def test_a_first_line_is_a_header_only_if_it_is_unlike_the_rest(write, text, first_name, count):
    table, rows, _ = scanned(write("a.csv", text))
    assert (table.columns[0], len(rows)) == (first_name, count)


def test_a_cell_may_be_very_long(write):
    ring = shapely.Point(7, 9).buffer(1, quad_segs=1500)
    csv.writer(text := io.StringIO()).writerows([["name", "outline"], ["round", ring.wkt]])
    assert read_layer(write("a.csv", text.getvalue())).count_coordinates().tolist() == [6001]


def test_the_first_accent_settles_the_encoding_however_deep(write, monkeypatch):
    monkeypatch.setattr(delimited, "HEAD_BYTES", 200)
    text = f"{HEADER}\n" + f"a,{T0},9.5,7.25\n" * 50 + f"Iñaki,{T0},9.5,7.25\n"
    for encoding in ("cp1252", "utf-8"):
        assert scanned(write("a.csv", text, encoding))[1][-1][0] == "Iñaki"


def test_every_answer_about_the_encoding_opens_the_file(write):
    path = write("a.csv", f"{HEADER}\n".encode() + b"\x81\x8d\xff" + f",{T0},9.5,7.25\n".encode())
    for given in ("", "no such", "hex"):
        with pytest.raises(NeedsSetting) as asked:
            scanned(path, encoding=given)
        assert asked.value.setting == "encoding"
    for answer in ("utf-8", "cp1252", "gb18030"):
        assert scanned(path, encoding=answer)[1][0][1:] == [T0, "9.5", "7.25"]


def test_full_width_digits(write):
    rows = read(
        write("a.csv", f"{HEADER}\na,２０２３/０３/０９ １０：００,－９．５,７．２５"), timezone="UTC"
    ).rows
    assert rows.to_numpy().tolist() == [["a", pd.Timestamp(T0), -9.5, 7.25]]


def test_oziexplorer_counts_days_in_utc(write):
    track = "OziExplorer\nWGS 84\nFeet\nReserved\n0,2,255,Тропа\n1\n"
    track += "  9.5,  7.25,0,-777,44994.5, 09-мар-23, 12:00\n"
    assert read(write("a.plt", track, "cp1251")).rows.to_numpy().tolist() == [
        ["a", pd.Timestamp(T2), 9.5, 7.25]
    ]


def test_a_zone_after_the_time():
    cells = {
        "2023-07-01 08:00:00.000 America/Los_Angeles": "15:00",
        "2023-07-01T08:00[Asia/Kolkata]": "02:30",
        "01/07/2023 8:00 PM Etc/GMT-3": "17:00",
        "2023-07-01T08:00:00+02:00[Europe/Rome]": "06:00",
        "2023-07-01T08:00:00Z[UTC]": "08:00",
        "2023-07-01 08:00:00 +0800 CST": "00:00",
        "2023-07-01 08:00 CEST": "06:00",
        "2023-07-01 18:00:00 JST": "09:00",
        "Sat Jul 01 08:00:00 EDT 2023": "12:00",
        "Sat Jul 01 2023 08:00:00 GMT+0100 (British Summer Time)": "07:00",
    }
    values, naive = parse_times(
        pa.array([*cells, "2023-07-01 08:00 Mars/Gale", "2023-07-01 08:00 IST"]), True
    )
    assert pd.to_datetime(values[:-2], unit="us").strftime("%d %H:%M").tolist() == [
        f"01 {clock}" for clock in cells.values()
    ]
    assert values[-2] == NO_TIME and not naive[:-2].any() and naive[-1]


def test_int96_is_utc(tmp_path):
    rows = pa.table({"time": [pd.Timestamp(T0).tz_localize(None)], "lat": [35.7], "lon": [139.7]})
    pa.parquet.write_table(
        rows, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False
    )
    assert read(tmp_path / "a.parquet").rows["time"].tolist() == [pd.Timestamp(T0)]


def test_the_main_geometry_is_the_position_whatever_its_name(tmp_path):
    spot, other = (gpd.GeoSeries([shapely.Point(x, 9)], crs=4326) for x in (7, 8))
    columns = {"time": [T0], "spot": spot.to_crs(32632), "geometry": other.to_crs(32632), "geom": other}
    frame = gpd.GeoDataFrame(columns, geometry="spot")
    frame.to_parquet(tmp_path / "a.parquet")
    for given in (frame, tmp_path / "a.parquet"):
        assert np.allclose(read(given).rows[["lon", "lat"]], [7, 9])


def test_a_cut_tar_is_noticed(write):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name in "ab":
            archive.add(write(f"{name}.csv", f"{HEADER}\n{name},{T0},9.5,7.25"), f"{name}.csv")
            if name == "a":
                first_ends = archive.offset
    packed = gzip.compress(whole := buffer.getvalue())
    assert len(read(write("all.tar.gz", packed)).people) == 2
    cuts = [("c.tar", whole[: first_ends + more]) for more in (-500, 0, 100)]
    for name, content in [*cuts, ("c.tgz", packed[:-4]), ("c.tgz", gzip.compress(whole[:first_ends]))]:
        with pytest.raises(MobilensError, match="damaged"):
            read(write(name, content))


def test_timeline_entries_are_read_or_counted(write):
    def visit(start, end, level):
        place = {"topCandidate": {"placeLocation": {"latLng": f"9.{level}°, 7.25°"}}}
        return {"startTime": start, "endTime": end, "visit": place | {"hierarchyLevel": level}}

    position = {"position": {"LatLng": "9.75°, 7.25°", "accuracyMeters": 14, "timestamp": T1}}
    segments = [visit(T0, T1, 0), visit(T0, T1, 1), visit(T1, T2, 1), visit(T1, T2, 2)]
    history = {"semanticSegments": segments, "rawSignals": [position, {"wifiScan": {}}]}
    path = write("Timeline.json", json.dumps(history))
    _, stays, dropped = scanned(path)
    assert stays == [[T0, T1, "9.0", "7.25"], [T1, T2, "9.1", "7.25"]] and sum(dropped.values()) == 4
    _, fixes, dropped = scanned(path, kind="fixes")
    assert fixes == [[T1, "9.75", "7.25", "14"]] and sum(dropped.values()) == 5


def test_records_name_their_device(write):
    fix = {"timestamp": T0, "latitudeE7": 95000000, "longitudeE7": 72500000}
    table, rows, _ = scanned(
        write("Records.json", json.dumps({"locations": [fix, fix | {"deviceTag": -41}]}))
    )
    assert [row[table.columns.index("deviceTag")] for row in rows] == [None, "-41"]


def test_kml_times_are_inherited_and_other_placemarks_counted(write):
    point = "<Point><coordinates>7.25,9.5</coordinates></Point>"
    span, stamp = f"<TimeSpan><begin>{T0}</begin><end>{T1}</end></TimeSpan>", f"<when>{T2}</when>"
    marks = f"<Placemark><name>inn</name>{point}</Placemark>"
    folder = f"<Folder>{span}<Folder>{marks * 2}</Folder></Folder>"
    stamped = f"<Placemark><TimeStamp>{stamp}</TimeStamp>{point}</Placemark>"
    path = write("a.kml", f"<kml><Document>{folder}{marks}{stamped}<Placemark/></Document></kml>")
    _, stays, dropped = scanned(path)
    assert stays == [[T0, T1, "7.25", "9.5"]] * 2 and sum(dropped.values()) == 3
    _, fixes, dropped = scanned(path, kind="fixes")
    assert fixes == [[T2, "7.25", "9.5"]] and sum(dropped.values()) == 4
    assert read_layer(path)["name"].tolist()[:3] == ["inn"] * 3


@pytest.mark.parametrize(("encoding", "stated"), [("cp1252", ""), ("utf-8", ""), ("cp1252", "UTF-8")])
def test_a_shapefile_that_does_not_state_its_encoding_or_states_it_wrongly(tmp_path, encoding, stated):
    frame = gpd.GeoDataFrame({"name": ["Peñón"]}, geometry=[shapely.Point(7, 9)], crs=4326)
    frame.to_file(path := tmp_path / "a.shp", encoding=encoding)
    (tmp_path / "a.cpg").unlink()
    if stated:
        (tmp_path / "a.cpg").write_text(stated)
        with pytest.raises(NeedsSetting, match="encoding"):
            read_layer(path)
    assert read_layer(path, encoding=stated and "cp1252")["name"].tolist() == ["Peñón"]


@pytest.mark.filterwarnings("ignore")
def test_curves_are_straightened(tmp_path):
    line = gpd.GeoDataFrame(geometry=[shapely.LineString([(0, 0), (2, 0)])], crs=4326)
    line.to_file(path := tmp_path / "a.gpkg", SPATIAL_INDEX="NO")
    arc = b"GP\0\1" + struct.pack("<iBII6d", 4326, 1, 8, 3, 0, 0, 1, 1, 2, 0)
    with sqlite3.connect(path) as database:
        database.execute("UPDATE a SET geom = ?", [arc])
    database.close()
    assert shapely.length(read_layer(path).geometry[0]) == pytest.approx(np.pi, abs=0.01)


def test_a_far_cell_is_refused_unless_it_is_only_formatted(tmp_path):
    for name, value in (("formatted", None), ("filled", "x")):
        with pd.ExcelWriter(tmp_path / f"{name}.xlsx", engine="xlsxwriter") as book:
            pd.DataFrame({"lat": [9.5], "lon": 7.25, "weight": 2}).to_excel(book, index=False)
            book.sheets["Sheet1"].write("Z900000", value, book.book.add_format({"bold": True}))
    assert len(read(tmp_path / "formatted.xlsx").rows) == 1
    with pytest.raises(MobilensError, match="row 900,000 and column Z"):
        read(tmp_path / "filled.xlsx")


def test_sound_files_are_not_called_damaged(write):
    table = pd.DataFrame({"user": ["Zoë"], "time": T0, "lat": 9.5, "lon": 7.25})
    shapes = gpd.GeoDataFrame(table[["user", "time"]], geometry=[shapely.Point(7.25, 9.5)])
    for path in (
        write("a.parquet.gz", gzip.compress(table.to_parquet())),
        write("a.geojson", shapes.to_json(ensure_ascii=False), "cp1252"),
    ):
        assert read(path).people.tolist() == ["Zoë"]
