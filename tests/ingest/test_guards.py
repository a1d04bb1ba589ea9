"""Damaged and oversized input gets the product's own error, and a file reaches nothing but itself."""

import gzip
import io
import json
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

from mobilens.core.data.dataset import PLACES_PER_PERSON
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import limits, read, read_layer, read_table
from mobilens.pages.parts.widgets.uploads import saved
from tests.ingest.test_layouts import E7, LAYOUTS, T0

CSV = f"user,time,lat,lon\na,{T0},48.85,2.35\nb,{T0},48.86,2.36\n".encode()
CAPPED = """
import resource, sys
from mobilens.core.ingest import read
from mobilens.core.data.dataset import PLACES_PER_PERSON
from mobilens.core.errors import MobilensError
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        read(path)
    except MobilensError as error:
        print(error)
"""


def zipped(entries):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_damage_gives_a_result_or_our_own_error(write, tmp_path):
    frame = pd.read_csv(io.BytesIO(CSV))
    frame.to_excel(book := io.BytesIO(), engine="xlsxwriter")
    gpd.GeoDataFrame(frame, geometry=gpd.points_from_xy(frame.lon, frame.lat), crs=4326).to_file(
        tmp_path / "g.gpkg"
    )
    files = {
        Path(name).name: (text if isinstance(text, str) else json.dumps(text)).encode()
        for name, (text, _) in LAYOUTS.items()
    } | {
        "a.csv.gz": gzip.compress(CSV, mtime=0),
        "a.zip": zipped({"a.csv": CSV}),
        "a.parquet": frame.to_parquet(),
        "a.xlsx": book.getvalue(),
        "a.gpkg": (tmp_path / "g.gpkg").read_bytes(),
        "a.geojson": gpd.read_file(tmp_path / "g.gpkg").astype({"time": str}).to_json().encode(),
        "events.csv": CSV.replace(b"user", b"tower"),
        "Records.json": json.dumps({"locations": [E7 | {"timestamp": T0}]}).encode(),
    }
    random, results = np.random.default_rng(0), 0
    for name, content in files.items():
        for attempt in range(15):
            at, length = random.integers(len(content)), random.integers(4)
            noise = random.choice([random.bytes(length), b'"', b"\n", b",", b"-", b"9" * 25, b"e999"])
            damaged = content[:at] + (bytes(noise) + content[at + length :] if attempt % 5 else b"")
            with suppress(MobilensError):
                outcome = (read, read, read, read_table, read_layer, read)[attempt % 6](write(name, damaged))
                assert len(getattr(outcome, "rows", outcome))
                results += 1
    assert results > 30


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_oversized_input_is_refused_within_caps_on_memory_and_time(write, tmp_path):
    nested = CSV
    for name in ("a.csv", "a.zip", "a.zip", "a.zip"):
        nested = zipped({name: nested})
    with pd.ExcelWriter(tmp_path / "far.xlsx", engine="xlsxwriter") as book:
        pd.read_csv(io.BytesIO(CSV)).to_excel(book)
        book.sheets["Sheet1"].write(1_000_000, 16_000, 1)
    places = pd.DataFrame({"lat": np.linspace(1, 2, PLACES_PER_PERSON + 1), "lon": 2.0, "weight": 1})
    cases = {
        write("bomb.zip", zipped({"a.csv": bytes(60_000_000)})): "times its size",
        write("bomb.json.gz", gzip.compress(b" " * 10_000_000) * 1000): "times its size",
        write("nested.zip", nested): "too many archives",
        write("deep.json", '{"locations":' + "[" * 1_000_000): "nests too deep",
        write("deep.geojson", "[" * 1_000_000): "nests too deep",
        write("deep.gpx", "<a>" * 1_000_000): "nests too deep",
        write("wide.csv", "a," * 10_000 + "\n" + "1," * 10_000): "too many columns",
        write("long.csv", CSV * 30_000 + b"x" * 30_000_000): "too many bytes",
        write("places.parquet", places.to_parquet()): "too many places",
        tmp_path / "far.xlsx": "too many cells",
    }
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", CAPPED, *cases], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for message, cause in zip(done.stdout.splitlines(), cases.values(), strict=True):
        assert cause in message


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("FILES", "many entries"), ("FILE_BYTES", "has too many bytes"), ("UNPACKED_BYTES", "unpacks")],
)
def test_the_large_limits_when_lowered(write, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(MobilensError, match=cause):
        read(write("a.zip", zipped({f"{name}.csv": CSV for name in "abc"})))


def test_nothing_is_written_outside_the_temporary_folder_or_left_in_it(tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    archive = zipped({"../../out.csv": CSV, str(tmp_path / "abs.csv"): CSV})
    paths, folder = saved([SimpleNamespace(name="../../../up.zip", getvalue=lambda: archive)])
    with folder:
        assert len(read(*paths).rows) == 2
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_file_cannot_make_a_reader_open_another(write):
    other = write("other.csv", CSV)
    entity = (
        f'<!DOCTYPE gpx [<!ENTITY e SYSTEM "{other.as_uri()}">]><gpx><trkpt><time>&e;</time></trkpt></gpx>'
    )
    layer = f"<OGRVRTLayer name='other'><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>"
    link = f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>"
    grid = {"type": "FeatureCollection", "crs": {"properties": {"name": f"+proj=longlat +nadgrids={other}"}}}
    grid["features"] = [{"geometry": {"type": "Point", "coordinates": [2, 48]}, "properties": {"time": T0}}]
    for name, content, cause in (
        ("a.gpx", entity, "entities"),
        ("a.gpkg", link, "not a GeoPackage"),
        ("a.shp", link, "not a shapefile"),
        ("a.geojson", json.dumps(grid), "not a coordinate system"),
        ("a.kml", f"<kml><NetworkLink><Link><href>{other}</href></Link></NetworkLink></kml>", "not followed"),
    ):
        with pytest.raises(MobilensError, match=cause):
            read(write(name, content))
