"""Simulated files for the reading benchmark."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import geopandas as gpd
import pyarrow as pa

from mobilens.sample_data import simulate_city, simulate_log_chunks

Maker = Callable[[Path, int], None]
STAMP = "strftime(time, '%Y-%m-%dT%H:%M:%SZ')"


def _fixes(rows: int) -> duckdb.DuckDBPyRelation:
    return duckdb.sql(
        f"""SELECT 'p' || (i % {rows // 10_000 + 1}) AS person,
        TIMESTAMP '2024-05-01' + to_seconds(i * 3) AS time,
        round(-33.4 + hash(i) % 5000 / 1e6, 6) AS lat, round(-70.6 + hash(-i) % 5000 / 1e6, 6) AS lon
        FROM range({rows}) t(i)"""
    )


def fixes_csv(path: Path, rows: int) -> None:
    _fixes(rows).write_csv(str(path))


def _european(path: Path, rows: int) -> None:
    commas = ", ".join(f"replace({name}::text, '.', ',') AS {name}" for name in ("lat", "lon"))
    table = _fixes(rows).select(f"person, strftime(time, '%d.%m.%Y %H:%M:%S') AS time, {commas}")
    table.write_csv(str(path), sep=";")


def _places(path: Path, rows: int) -> None:
    person = "hash(time) % 48534 AS person, lat, lon, 1 + hash(lat) % 99 AS weight"
    _fixes(rows).select(person).write_csv(str(path))


def _text(head: str, line: str, between: str, tail: str) -> Maker:
    def make(path: Path, rows: int) -> None:
        lines = _fixes(rows).select(line)
        with path.open("w") as file:
            file.write(head)
            lead = ""
            for batch in pa.table(lines).to_batches(100_000):
                file.write(lead + between.join(batch[0].to_pylist()))
                lead = between
            file.write(tail)

    return make


def _geolife(path: Path, rows: int) -> None:
    lines = _fixes(rows).select("concat_ws(',', lat, lon, 0, 0, 0, time::date, time::time)")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, batch in enumerate(pa.table(lines).to_batches(1300)):
            content = "-\n" * 6 + "\n".join(batch[0].to_pylist())
            archive.writestr(f"Data/{number // 100:03}/Trajectory/{number}.plt", content)


def _gis(path: Path, rows: int) -> None:
    table = _fixes(rows).df()
    points = gpd.points_from_xy(table.pop("lon"), table.pop("lat"))
    gpd.GeoDataFrame(table, geometry=points, crs=4326).to_file(path)


_RECORD = f"""'{{"latitudeE7": ' || (lat * 1e7)::int || ', "longitudeE7": ' || (lon * 1e7)::int
  || ', "accuracy": 12, "activity": [{{"activity":
  [{{"type": "STILL", "confidence": 90}}, {{"type": "ON_FOOT", "confidence": 10}}]}}],
  "source": "WIFI", "deviceTag": 1234567890, "timestamp": "' || {STAMP} || '"}}'"""
_TRKPT = f"""'<trkpt lat="' || lat || '" lon="' || lon || '"><time>' || {STAMP} || '</time></trkpt>'"""
_TRACK = f"'<when>' || {STAMP} || '</when><coord>' || lon || ' ' || lat || ' 0</coord>'"

FORMATS: list[tuple[str, int, Maker]] = [
    ("fixes.csv", 10_000_000, fixes_csv),
    ("fixes.csv.gz", 10_000_000, fixes_csv),
    ("fixes.parquet", 10_000_000, lambda path, rows: _fixes(rows).write_parquet(str(path))),
    ("places.csv", 7_000_000, _places),
    ("day-first-decimal-comma.csv", 2_000_000, _european),
    ("geolife.zip", 2_000_000, _geolife),
    ("Records.json", 3_850_000, _text('{"locations": [', _RECORD, ",\n", "]}")),
    ("track.gpx", 500_000, _text("<gpx><trk><trkseg>", _TRKPT, "\n", "</trkseg></trk></gpx>")),
    ("track.kml", 500_000, _text("<kml><Placemark><Track>", _TRACK, "\n", "</Track></Placemark></kml>")),
    ("fixes.gpkg", 500_000, _gis),
    ("fixes.geojson", 200_000, _gis),
    ("fixes.xlsx", 100_000, lambda path, rows: _fixes(rows).df().to_excel(path, index=False)),
]


def random_log(folder: Path, events: int, people: int, towers: int) -> tuple[Path, Path]:
    log, table = folder / "log.csv", folder / "towers.csv"
    duckdb.sql(
        f"""SELECT md5((i % {people})::text)[:16] AS person, 1714521600 + hash(i) % 1296000 AS time,
        hash(-i) % {towers} AS tower FROM range({events}) t(i)"""
    ).write_csv(str(log))
    spots = "i AS tower, -33 - i // 200 / 300 AS lat, -70 - i % 200 / 300 AS lon"
    duckdb.sql(f"SELECT {spots} FROM range({towers}) t(i)").write_csv(str(table))
    return log, table


def operator_log(folder: Path, people: int) -> tuple[Path, Path, int]:
    """Fifteen days of the simulated city, with hashed ids, in random order."""
    city, log, towers = simulate_city(0), folder / "log.csv", folder / "towers.csv"
    city.towers.to_csv(towers, index=False)
    with duckdb.connect(config={"temp_directory": str(folder / "spill")}) as database:
        database.execute("SET enable_progress_bar = false")
        database.execute("CREATE TABLE events (person TEXT, time TIMESTAMP, tower TEXT)")
        for chunk in simulate_log_chunks(city, people, 15, 0):
            rows = pa.table(chunk.events.assign(time=chunk.events["time"].dt.tz_convert(None)))
            database.from_arrow(rows).select("person::text, time, tower::text").insert_into("events")
        shuffled = "SELECT md5(person)[:16] AS person, time, tower FROM events ORDER BY hash(rowid)"
        database.sql(shuffled).write_csv(str(log), timestamp_format="%Y-%m-%dT%H:%M:%SZ")
        return log, towers, database.sql("SELECT count(*) FROM events").fetchall()[0][0]
