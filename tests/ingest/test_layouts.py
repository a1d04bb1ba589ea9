"""The files that other tools write."""

import json
import shutil

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core.errors import MobilensError
from mobilens.core.ingest import NeedsSetting, read, read_layer

T0, T1 = "2024-01-05T10:00:00Z", "2024-01-05T11:00:00Z"
START, END = pd.Timestamp(T0), pd.Timestamp(T1)
FIX, STAY = ["a", START, 48.85, 2.35], ["a", START, END, 48.85, 2.35]
E7 = {"latitudeE7": 488500000, "longitudeE7": 23500000}
MOVEBANK = (
    "event-id,visible,timestamp,location-long,location-lat,utm-easting,study-local-timestamp,"
    "tag-local-identifier,individual-local-identifier\n"
    "1,true,2024-01-05 10:00:00.000,2.35,48.85,452000,2024-01-05 11:00:00.000,9,a\n"
    "2,false,2024-01-05 10:05:00.000,2.36,48.85,452000,2024-01-05 11:05:00.000,9,a\n"
    "3,true,2024-01-05 10:10:00.000,,,,2024-01-05 11:10:00.000,9,a\n"
)
KML = (
    '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"><Placemark>'
    f"<gx:Track><when>2024-01-05T09:00:00Z</when><when>{T0}</when>"
    "<gx:coord/><gx:coord>2.35 48.85 0</gx:coord></gx:Track></Placemark></kml>"
)
SPAN = {"startTime": "2024-01-05T11:00:00.000+01:00", "endTime": T1}
PATH = {**SPAN, "timelinePath": [{"point": "48.85°, 2.35°", "time": T0}]}


def visit(place, level=0):
    return {**SPAN, "visit": {"hierarchyLevel": level, "topCandidate": {"placeLocation": place}}}


LAYOUTS = {
    "skmob.csv": ("uid,datetime,lat,lng\na,2024-01-05 11:00:00,48.85,2.35", FIX),
    "skmob stays.csv": (f"uid,datetime,lat,lng,leaving_datetime\na,{T0},48.85,2.35,{T1}", STAY),
    "trackintel.csv": (f"id,user_id,tracked_at,geom\n0,a,{T0},POINT (2.35 48.85)", FIX),
    "trackintel stays.csv": (
        f"id,user_id,started_at,finished_at,geom\n0,a,{T0},{T1},POINT (2.35 48.85)",
        STAY,
    ),
    "paper.csv": ("user,loc,lat,lon,time_spent\na,5,48.85,2.35,3", ["a", 48.85, 2.35, 3]),
    "paper stays.csv": (f"user,loc,lat,lon,start_time,end_time\na,5,48.85,2.35,{T0},{T1}", STAY),
    "Data/a/Trajectory/1.plt": ("-\n" * 6 + "48.85,2.35,0,0,45296.4,2024-01-05,10:00:00\n", FIX),
    "a.gpx": (
        f'<gpx><wpt lat="1" lon="1"><time>{T1}</time></wpt><trk><trkseg>'
        f'<trkpt lat="48.85" lon="2.35"><time>{T0}</time></trkpt></trkseg></trk></gpx>',
        FIX,
    ),
    "a.kml": (KML, FIX),
    "a/Takeout/Semantic Location History/2024/2024_JANUARY.json": (
        {
            "timelineObjects": [
                {"activitySegment": {"startLocation": E7}},
                {
                    "placeVisit": {
                        "location": E7 | {"address": "1 Rue Secrète"},
                        "duration": {"startTimestamp": T0, "endTimestamp": T1},
                        "otherCandidateLocations": [E7],
                        "childVisits": [{"location": E7}],
                    }
                },
            ]
        },
        STAY,
    ),
    "android/a.json": ({"semanticSegments": [PATH, visit({"latLng": "48.85°, 2.35°"})]}, STAY),
    "ios/a.json": ([visit("geo:48.85,2.35", "0"), visit("geo:48.9,2.4", "1"), PATH], STAY),
    "paths/a.json": ([PATH], FIX),
    "movebank.csv": (MOVEBANK, FIX),
    "movebank from R.csv": (MOVEBANK.replace("-", ".", 10), FIX),
    "feed/user_id=a/date=2024-01-05/part-0.csv": (
        "timestamp,latitude,longitude,horizontal_accuracy,ip\n"
        "1704448800000,48.85,2.35,12,192.0.2.1\n1704448860000,48.86,2.35,900,192.0.2.1",
        [*FIX, 12],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(write, tmp_path, name):
    content, row = LAYOUTS[name]
    write(name, content if isinstance(content, str) else json.dumps(content))
    dataset = read(tmp_path / name.split("/")[0])
    assert dataset.rows.to_numpy().tolist() == [row]
    assert dataset.timezone == "Europe/Paris"
    assert "192.0.2.1" not in repr(dataset.report) and "Secrète" not in repr(dataset.report)


def test_kmz(write, tmp_path):
    archive = shutil.make_archive(tmp_path / "a", "zip", write("in/doc.kml", KML).parent)
    assert read(shutil.move(archive, tmp_path / "a.kmz")).rows.to_numpy().tolist() == [FIX]


def test_records_with_both_stamps_and_an_overflow(write):
    fixes = [
        {"timestampMs": "1704448800000", "latitudeE7": 2**32 - 334500000, "longitudeE7": 2**32 - 706500000},
        {
            "timestamp": T1,
            "latitudeE7": -334500000,
            "longitudeE7": -706500000,
            "activity": [{"timestamp": T0}],
        },
    ]
    rows = read(write("Records.json", json.dumps({"locations": fixes}))).rows
    assert rows.iloc[:, 1:].to_numpy().tolist() == [[START, -33.45, -70.65], [END, -33.45, -70.65]]


def test_semantic_months_are_one_person_and_records_are_not_counted_too(write, tmp_path):
    for month in ("01", "02"):
        span = {
            "startTimestamp": T0.replace("-01-", f"-{month}-"),
            "endTimestamp": T1.replace("-01-", f"-{month}-"),
        }
        history = {"timelineObjects": [{"placeVisit": {"location": E7, "duration": span}}]}
        write(f"Takeout/Semantic Location History/2024/2024_{month}.json", json.dumps(history))
    write("Takeout/Records.json", json.dumps({"locations": [E7 | {"timestamp": T0}]}))
    write("Takeout/Settings.json", "{}")
    dataset = read(tmp_path / "Takeout")
    assert (dataset.kind, len(dataset.people), len(dataset.rows)) == ("stays", 1, 2)


def test_a_pickle_is_never_loaded(write):
    with pytest.raises(MobilensError, match="read_pickle"):
        read(write("demo.pkl", b"not even a pickle"))


@pytest.mark.parametrize("name", ["a.geojson", "a.gpkg", "a.shp", "a.parquet"])
def test_the_stored_crs_is_honoured(tmp_path, name):
    frame = gpd.GeoDataFrame({"user": ["a"], "time": [T0]}, geometry=[shapely.Point(2.35, 48.85)], crs=4326)
    (folder := tmp_path / "in").mkdir()
    getattr(frame.to_crs(2154), "to_parquet" if name == "a.parquet" else "to_file")(folder / name)
    path = shutil.make_archive(tmp_path / "a", "zip", folder) if name == "a.shp" else folder / name
    assert np.allclose(read(path).rows[["lat", "lon"]], [48.85, 2.35], rtol=0, atol=1e-7)
    assert np.allclose(read_layer(path).get_coordinates(), [2.35, 48.85], rtol=0, atol=1e-7)


def test_several_layers_need_a_choice(tmp_path):
    for layer in ("one", "two"):
        frame = gpd.GeoDataFrame({"user": [layer], "time": [T0]}, geometry=[shapely.Point(2, 48)], crs=4326)
        frame.to_file(tmp_path / "a.gpkg", layer=layer)
    with pytest.raises(NeedsSetting, match="one, two"):
        read(tmp_path / "a.gpkg")
    assert read(tmp_path / "a.gpkg", layer="two").people.tolist() == ["two"]


def test_kml_areas_are_a_layer(write):
    ring = "<LinearRing><coordinates>0,0 2,0 2,1 0,0</coordinates></LinearRing>"
    ring = f"<outerBoundaryIs>{ring}</outerBoundaryIs>"
    layer = read_layer(
        write("a.kml", f"<kml><Placemark><name>West</name><Polygon>{ring}</Polygon></Placemark></kml>")
    )
    assert layer["name"].tolist() == ["West"] and layer.total_bounds.tolist() == [0, 0, 2, 1]


@pytest.mark.parametrize(
    "log",
    [
        f"interaction,correspondent_id,datetime,call_duration,antenna_id\ncall,b,{T0},30,7",
        f"msisdn,msisdn_counterpart,datetime,duration,location_id\na,b,{T0},30,7",
        f"caller_id,recipient_id,timestamp,duration,caller_antenna,recipient_antenna\na,b,{T0},30,7.0,8",
        "user,date,time,cell\na,2024-01-05,11:00,7",
    ],
    ids=["bandicoot", "FlowKit", "cider", "two columns"],
)
def test_tower_logs(write, log):
    towers = write("antennas.csv", "antenna_id,latitude,longitude\n7,48.85,2.35\n8,48.9,2.4")
    for dataset in (read(write("a.csv", log), towers=towers), read(towers, write("a.csv", log))):
        assert dataset.rows.to_numpy().tolist() == [["a", START, "7"]]


def test_one_file_a_person(write, tmp_path):
    for person in "ab":
        write(f"records/{person}.csv", f"datetime,antenna_id\n{T0},7")
    write("records/antennas.csv", "antenna_id,latitude,longitude\n7,48.85,2.35")
    assert read(tmp_path / "records").people.tolist() == ["a", "b"]


@pytest.mark.parametrize(("names", "values"), [("mcc,mnc,lac,cell_id", "208,01,20,5"), ("LAC,CI", "20,5")])
def test_composite_keys_shared_sites_and_blank_positions(write, names, values):
    rows = ["208,1,10,5,2.1,48.1", "208,1,20,5,2.35,48.85", "208,1,20,6,2.35,48.85", "208,1,20,7,,"]
    towers = write("cells.csv", "\n".join(["mcc,net,area,cell,lon,lat", *rows]))
    events = [f"a,2024-01-05T1{cell}:00:00Z,{values[:-1]}{cell}" for cell in (5, 6, 7)]
    dataset = read(write("log.csv", "\n".join([f"user,time,{names}", *events])), towers=towers)
    assert dataset.towers["lat"].tolist() == [48.85]
    assert dataset.rows["tower"].cat.codes.tolist() == [0, 0] and dataset.report.rows_read == 3


def test_a_cell_id_that_repeats_between_areas_is_not_guessed(write):
    towers = write("cells.csv", "lac,cell,lat,lon\n1,5,48.1,2.1\n2,5,48.9,2.9\n2,6,48.5,2.5")
    report = read(write("log.csv", f"user,time,cell\na,{T0},5\na,{T1},6"), towers=towers).report
    assert report.missing_towers == {"5": 1} and any("area code" in note for note in report.notes)


def test_sparse_rows_are_check_ins_and_phones_that_log_their_cell_give_fixes():
    spots = {"user": "a", "lat": 48.8 + np.arange(30) / 900, "lon": 2.35}
    assert read(pd.DataFrame(spots | {"time": pd.date_range(T0, periods=30, freq="9h")})).kind == "check-ins"
    dense = pd.DataFrame(spots | {"time": pd.date_range(T0, periods=30, freq="min"), "cell_id": 4})
    assert read(dense).kind == "fixes"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("centres/demo_records.csv", ("places", 3, 1800)),
        ("centres/foursquare_places.csv", ("places", 193, 20_349)),
        ("gps/geolife_11_people.zip", ("fixes", 11, 164_531)),
        ("towers/hangzhou_movr.csv", ("events", 100, 26_081)),
        ("towers/hangzhou_signalling_with_gps.csv", ("events", 1, 13_341)),
        ("formats/movebank_oystercatchers.csv.gz", ("fixes", 2, 5263)),
        ("formats/movingpandas_geolife.gpkg", ("fixes", 3, 5908)),
        ("formats/nomad_partitioned", ("fixes", 99, 8693)),
        ("formats/trackintel_staypoints.csv", ("stays", 1, 2)),
        ("formats/trackintel_staypoints.geojson", ("stays", 1, 2)),
        ("formats/nomad_local_metres.csv", "CRS"),
        ("formats/unicode_with_bom.gpx", "no track points"),
        ("towers/bandicoot_ego.csv", "tower table"),
        ("santiago/metro_stations.csv", "no time column"),
    ],
)
def test_public_data(shared, name, expected):
    if isinstance(expected, str):
        with pytest.raises(MobilensError, match=expected):
            read(shared / name)
    else:
        dataset = read(shared / name)
        assert (dataset.kind, len(dataset.people), dataset.report.rows_read) == expected
        assert dataset.report.rows_kept > 0.999 * dataset.report.rows_read


def test_files_of_one_name_are_their_folders_people_and_row_numbers_are_nobody(write):
    rows = f"id,time,lat,lon\n1,{T0},48.85,2.35\n2,{T1},48.85,2.35"
    assert read(write("a/gps.csv", rows), write("b/gps.csv", rows)).people.tolist() == ["a", "b"]


def test_a_stray_quote_swallows_no_rows(write):
    path = write("a.csv", f'time,lat,lon,note\n{T0},48.85,2.35,"oops\n{T1},48.85,2.35,fine\n')
    assert read(path).rows["time"].tolist() == [START, END]
