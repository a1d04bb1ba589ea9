"""The same table under other headers, units, orders and parts reads the same, or asks; and answers work."""

import json
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest

from mobilens.core.cli import main
from mobilens.core.ingest import NeedsSetting, read
from mobilens.core.ingest.readers import sources
from tests.ingest.planted import ROME, SANTIAGO, START, lives, readings, same, wall

PEOPLE = [
    lambda table: {"user_id": table["person"]},
    lambda table: {"VehicleNum": table["person"]},
    lambda table: {"uuid": table["person"]},
    lambda table: {"panel_no": table["person"]},
    lambda table: {"Kennung": table["person"]},
    lambda table: {"uid": np.arange(len(table)), "pid": table["person"]},
    lambda table: {"hh_id": table["person"], "person": 1},
]
TIMES = [
    lambda table: {"timestamp": table["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ")},
    lambda table: {"Time (UTC+8)": wall(table, "Asia/Singapore")},
    lambda table: {"time GMT-03:30": wall(table, "UTC") - pd.Timedelta("210min")},
    lambda table: {"time [Europe/Paris]": wall(table, "Europe/Paris")},
    lambda table: {"datetime": wall(table, "Asia/Tokyo"), "tz": "Asia/Tokyo"},
    lambda table: {"datetime": wall(table, "America/Sao_Paulo"), "utc_offset": -180},
    lambda table: {"utc_time": wall(table, "UTC"), "timezone": "Asia/Tokyo"},
    lambda table: {"momento_captura": wall(table, "America/Santiago")},
    lambda table: {"ping_time_ms": table["time"].dt.as_unit("ms").astype("int64")},
]
PLACES = [
    lambda table: {"lat": table["lat"], "lon": table["lon"]},
    lambda table: {"lon": table["lat"], "lat": table["lon"]},
    lambda table: {"pos_longitude": table["lon"], "pos_latitude": table["lat"]},
    lambda table: {"LAT": -table["lat"], "N/S": "S", "LON": -table["lon"], "E/W": "W"},
    lambda table: {"Lat (°S)": -table["lat"], "Lon (°W)": -table["lon"]},
    lambda table: {
        "LATITUDE N/S": (-table["lat"]).map("{:.6f}S".format),
        "LONGITUDE E/W": (-table["lon"]).map("{:.6f}W".format),
    },
    lambda table: {"where": [f"POINT({lon} {lat})" for lat, lon in table[["lat", "lon"]].to_numpy()]},
    lambda table: {"where": [f"POINT({lat} {lon})" for lat, lon in table[["lat", "lon"]].to_numpy()]},
    lambda table: {"latE6": (table["lat"] * 1e6).round(), "lonE6": (table["lon"] * 1e6).round()},
]


@pytest.mark.parametrize("seed", range(36))
def test_any_spelling_order_and_number_of_parts_reads_the_same_or_asks(write, seed):
    random, truth = np.random.default_rng(seed), lives(seed=seed)
    truth = truth.iloc[[truth.index, truth["time"].argsort(), random.permutation(len(truth))][seed % 3]]
    noise = {
        "id": np.arange(len(truth)) % [10**6, 72][seed % 2],
        "occupied": random.integers(0, 2, len(truth)),
        "heading": random.integers(0, 360, len(truth)),
    }
    groups = [random.choice(each)(truth) for each in (PEOPLE, TIMES, PLACES)] + [
        dict([each]) for each in noise.items()
    ]
    table = pd.DataFrame({name: cells for at in random.permutation(6) for name, cells in groups[at].items()})
    found = readings(write("a.csv", table.to_csv(index=False)), parts=1 + seed % 4 // 3)
    assert len(found) <= 4 and any(same(each, truth, ids=False) for each in found), table.head()


@pytest.mark.parametrize("header", [True, False])
def test_a_flag_is_nobody_and_files_are_people(write, tmp_path, header):
    truth = lives()
    truth["time"] += pd.to_timedelta(truth["person"].astype(int), "s")
    for person, own in truth.groupby("person"):
        table = own[["lat", "lon"]].assign(
            id=np.arange(72) // 5 % 2, time=own["time"].dt.as_unit("s").astype(int)
        )
        write(f"cabs/{person}.txt", table.to_csv(index=False, header=header, sep=" "))
    assert same(read(tmp_path / "cabs"), truth)


def test_one_persons_trips_and_places_are_no_people():
    truth = lives(1, days=3)
    table = truth.drop(columns="person").assign(trip_id=np.arange(216) // 30, sat_num=np.arange(216) % 7)
    assert (
        len(read(table.assign(name=np.where(truth["lat"] > truth["lat"].mean(), "Work", None))).people) == 1
    )


def sparse_visits(people):
    """Each person has five favourites among 30 spots, and a row on most days."""
    random = np.random.default_rng(0)
    spots, person = SANTIAGO + random.normal(0, 0.04, (30, 2)), np.arange(people).repeat(40)
    at = random.integers(0, 30, (people, 5))[person, random.integers(0, 5, len(person))]
    time = START + pd.to_timedelta(random.integers(0, 40 * 86_400, len(person)), "s")
    table = pd.DataFrame({"who": person, "time": time, "lat": spots[at, 0], "lon": spots[at, 1], "at": at})
    return table.sort_values("time")


def test_sparse_rows_are_people_who_keep_to_their_own_places_and_never_the_places_themselves():
    many, one = sparse_visits(12), sparse_visits(1).drop(columns="who")
    assert len(read(many.rename(columns={"who": "author_id", "at": "venue_no"})).people) == 12
    assert sorted(len(each.people) for each in readings(many)) == [1, 12]
    assert len(read(one.assign(category=one["at"] % 2 + 2).rename(columns={"at": "cluster_id"})).people) == 1


def test_a_fleet_on_one_account_is_asked_about():
    fleet = lives(minutes=5).rename(columns={"person": "imei"}).assign(customer_id=7)
    assert sorted(len(each.people) for each in readings(fleet)) == [1, 3]


def test_a_date_beside_a_clock_is_found_by_its_values_and_shares_its_zone(write):
    truth = lives(days=2)
    clocks = {"UTC": wall(truth, "UTC"), "LOCAL": wall(truth, "America/Santiago")}
    columns = {
        f"{zone} {part}": each.dt.strftime(form)
        for zone, each in clocks.items()
        for part, form in (("DATE", "%F"), ("TIME", "%T"))
    }
    table = truth.drop(columns="time").assign(day="Mon", **columns)
    assert same(read(write("export_20240601.csv", table.to_csv(index=False))), truth)


def test_people_whom_nothing_tells_apart_are_asked_about_even_past_the_sample(monkeypatch):
    table = lives().drop(columns="person").assign(sat_num=np.random.default_rng(0).integers(4, 12, 216))
    for rows, parts in ((20_000, 1), (50, 1), (50, 3)):
        monkeypatch.setattr(sources, "SAMPLE_ROWS", rows)
        with pytest.raises(NeedsSetting, match="two places at once"):
            read(table, parts=parts)
    assert [len(each.people) for each in readings(table)] == [1]


def test_a_tracker_with_many_stray_fixes_is_still_one_person():
    table = (
        lives(1, minutes=1)
        .drop(columns="person")
        .assign(sat_num=np.random.default_rng(0).integers(4, 12, 1440))
    )
    table.loc[2::5, "lat"] += 0.5
    assert read(table).report.dropped == {"impossible jump": 288}


@pytest.mark.parametrize(
    ("paths", "settings"),
    [
        (
            ["ann.zip:Takeout/Location History/Records.json", "bo.zip:Takeout/Location History/Records.json"],
            {},
        ),
        (["ann/2024-05-13.kmz:doc.kml", "bo/2024-05-13.kmz:doc.kml"], {}),
        (["ann/gps/day1.csv", "bo/gps/day1.csv"], {}),
        (["2024-05-13/ann.csv", "2024-05-13/bo.csv"], {}),
        (["ann.gpx", "bo.gpx"], {}),
        (["ann/x/one.csv", "bo/y/two.csv"], {"person_from": "level-1"}),
    ],
)
def test_people_are_named_by_the_level_that_tells_them_apart(write, tmp_path, paths, settings):
    for path, (_, own) in zip(paths, lives(2).groupby("person"), strict=True):
        rows = [(f"{row.time:%FT%TZ}", row.lat, row.lon) for row in own.itertuples()]
        records = [
            {"timestamp": t, "latitudeE7": int(y * 1e7), "longitudeE7": int(x * 1e7)} for t, y, x in rows
        ]
        point = "<Point><coordinates>{2},{1}</coordinates></Point>"
        mark = "<Placemark><TimeStamp><when>{0}</when></TimeStamp>" + point + "</Placemark>"
        content = {
            "json": json.dumps({"locations": records}),
            "kml": f"<kml>{''.join(mark.format(*row) for row in rows)}</kml>",
            "gpx": "<gpx>"
            + "".join(f'<trkpt lat="{y}" lon="{x}"><time>{t}</time></trkpt>' for t, y, x in rows)
            + "</gpx>",
            "csv": own.drop(columns="person").to_csv(index=False),
        }[path.rpartition(".")[2]]
        outer, _, inner = path.partition(":")
        file = write(f"study/{outer}", content)
        if inner:
            with zipfile.ZipFile(file, "w") as archive:
                archive.writestr(inner, content)
    assert read(tmp_path / "study", **settings).people.tolist() == ["ann", "bo"]


def test_a_tablet_at_home_does_not_hide_the_workplace():
    phone = lives(1, days=2)
    tablet = phone.assign(time=phone["time"] + pd.Timedelta("1min"), lat=phone["lat"][0], lon=phone["lon"][0])
    later = tablet[:5].assign(time=tablet["time"] + pd.Timedelta("9D"))
    both = pd.concat([phone.assign(device_id="b"), pd.concat([tablet, later]).assign(device_id="a")])
    dataset = read(both)
    assert set(phone["time"]) | set(later["time"]) <= set(dataset.rows["time"])
    assert len(dataset.rows) <= len(phone) + 5 + 3 and dataset.report.rows_read == len(both)


def test_na_is_a_person_only_among_initials():
    table = lives()
    assert read(table.replace("101", "NA")).report.dropped == {"no person id": 72}
    assert read(table.replace({"101": "NA", "108": "JB", "115": "MK"})).people.tolist() == ["JB", "MK", "NA"]


def test_whole_numbers_on_a_plane_are_not_degrees():
    with pytest.raises(NeedsSetting, match="not degrees"):
        read(pd.DataFrame({"x": [12, 40, 7], "y": [30, 31, 60], "weight": 1}))


def test_with_no_header_the_order_is_the_one_where_people_live(write):
    truth = lives(city=ROME)
    for order in (["lat", "lon"], ["lon", "lat"]):
        assert same(
            read(write("a.csv", truth[["person", "time", *order]].to_csv(index=False, header=False))), truth
        )


def test_ships_far_from_any_town_are_read_as_named():
    assert same(read(truth := lives(city=(-40.0, -30.0))), truth)


@pytest.mark.parametrize(
    ("name", "hours"), [("Duration (hrs)", 8), ("dwell_min", 480), ("DurationSec", 28_800)]
)
def test_a_unit_in_the_header_is_honoured(name, hours):
    rows = read(lives(1)[:1].assign(**{name: hours})).rows
    assert (rows["end"] - rows["start"]).tolist() == [pd.Timedelta(hours=8)]


def test_accuracy_in_feet_is_metres():
    assert read(lives(1)[:1].assign(**{"h_accuracy (ft)": 100})).rows["accuracy"][0] == pytest.approx(30.48)


@pytest.mark.parametrize(
    "columns",
    [
        {"Time (CST)": "2024-05-13 10:00"},
        {"time": "2024-05-13 10:00 CST"},
        {"time": "2024-05-13 10:00", "lon": 116.4, "tz_offset": -480},
        {"time": "2024-05-13 10:00", "timezone": "local"},
    ],
)
def test_an_unknown_zone_is_asked_about(columns):
    table = pd.DataFrame({"lat": [41.9], "lon": 12.5, **columns})
    with pytest.raises(NeedsSetting, match="Which time zone"):
        read(table)
    assert read(table, file_timezone="UTC").rows["time"][0].hour == 10


def test_times_of_day_take_their_date_from_the_file_or_the_user(write):
    truth = lives()
    text = truth.assign(time=wall(truth, "America/Santiago").dt.strftime("%H:%M:%S")).to_csv(index=False)
    with pytest.raises(NeedsSetting, match="which date"):
        read(write("a.csv", text))
    assert same(read(write("a.csv", text), date="2024-05-13"), truth)
    assert same(read(write("taxis_20240513.csv", text)), truth)


def test_a_rolled_over_day_is_put_back_and_a_stray_year_is_counted():
    truth = lives(1, days=3)
    table = pd.concat([truth, truth[:1].assign(time=pd.Timestamp("2000-01-01", tz="UTC"))], ignore_index=True)
    table.loc[72:143, "time"] -= pd.Timedelta(weeks=1024)
    dataset = read(table)
    assert (
        same(dataset, truth)
        and dataset.report.rows_read == 217
        and "72 rows lay 7,168" in dataset.report.notes[-1]
    )


def test_calls_are_events_not_stays():
    calls = lives().round({"lat": 2, "lon": 2})
    for column in ("duration_s", "duration"):
        dataset = read(calls.assign(**{column: [0, 40, 200] * 72}))
        assert dataset.kind == "events" and same(dataset, calls)
    assert read(calls.assign(duration_min=15)).kind == "stays"
    with pytest.raises(NeedsSetting, match="seconds, minutes or hours"):
        read(calls.assign(duration=21))  # which may be minutes, rounded up


@pytest.mark.parametrize(("loggers", "kind"), [(1, "check-ins"), (12, "fixes")])
def test_the_kind_is_settled_once_for_all_parts(loggers, kind):
    posts = lives(20, minutes=1440 * 3 + 300, days=60).assign(person=lambda table: "p" + table["person"])
    table = pd.concat([lives(loggers, minutes=2), posts])
    whole, split = read(table), read(table, parts=6)
    assert (whole.kind, split.kind, whole.fingerprint, whole.report) == (
        kind,
        kind,
        split.fingerprint,
        split.report,
    )


def test_files_of_two_cities_or_with_colliding_ids_are_asked_about(write, capsys):
    here, there = lives(), lives(city=ROME, days=2).assign(person=lambda table: "r" + table["person"])
    first = write("a.csv", here.to_csv(index=False))
    with pytest.raises(NeedsSetting, match="km apart"):
        read(first, write("b.csv", there.to_csv(index=False)))
    assert read(first, there, files_hold="same-people").timezone == "Europe/Rome"
    with pytest.raises(NeedsSetting, match="two places at once") as asked:
        read(first, second := write("b.csv", lives(seed=1).to_csv(index=False)))
    advice = shlex.split(str(asked.value).partition(" Use ")[2].partition(" for ")[0])
    assert main(["inspect", str(first), str(second), *advice]) == 0
    assert "432 fixes of 6 people" in capsys.readouterr().out
    next_day = here.assign(time=here["time"] + pd.Timedelta("1D"))
    assert len(read(first, write("b.csv", next_day.to_csv(index=False))).people) == 3


def test_each_layout_of_files_has_its_own_columns_and_coordinates():
    import pyproj

    truth = lives()
    x, y = pyproj.Transformer.from_crs(4326, 32719, always_xy=True).transform(truth["lon"], truth["lat"])
    other = pd.DataFrame({"a": truth["person"], "user": "x", "time": truth["time"], "x": x, "y": y})[72:]
    dataset = read(truth[:72], other, crs="EPSG:32719", columns={"2:person": "a"})
    assert same(dataset, truth)
    assert [each.crs for each in dataset.report.layouts] == ["WGS 84 degrees", "WGS 84 / UTM zone 19S"]
