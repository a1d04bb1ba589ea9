"""The interactive map: what it does in the browser alone, and what it keeps."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import shapely
from PIL import Image

from mobilens.core.data.geo import distance_km

pytestmark = pytest.mark.maps

COUNT_RERUNS = """() => { const app = document.querySelector("[data-testid=stApp]")
  window.reruns = 0
  new MutationObserver(() => { window.reruns += app.dataset.testScriptState === "running" })
    .observe(app, { attributeFilter: ["data-test-script-state"] }) }"""
TRACK_FIRST_CENTRE = """() => { const tags = [...document.querySelectorAll(".map-labels")]
  const tag = tags.find((each) => each.textContent === "1")
  window.stops = new Set()
  new MutationObserver(() => window.stops.add(tag.style.translate)).observe(tag, { attributes: true }) }"""


def pixels_of(visit, colour, within=40):
    return int((np.abs(visit.map_pixels() - colour).sum(axis=2) < within).sum())


def place_names(visit):
    return set(visit.page.locator(".map-place").all_inner_texts())


def scale_error(visit):
    bar, view = visit.page.locator(".map-scale").first, visit.view()
    number, unit = bar.inner_text().split()
    degrees = bar.bounding_box()["width"] * 360 / 512 / 2 ** view["zoom"]
    true_km = distance_km(view["latitude"], 0, view["latitude"], degrees)
    return abs(float(number) / (1000 if unit == "m" else 1) / true_km - 1)


def test_a_new_yorker_is_on_the_map_of_new_york_until_disguised(visit, shared):
    water, blue, orange = (201, 221, 233), (42, 127, 201), (230, 159, 0)
    visit.open().upload(shared / "centres/foursquare_places.csv").go("Person").map_is_drawn()
    assert pixels_of(visit, water, 6) > 3000 and "Brooklyn" in place_names(visit)
    assert scale_error(visit) < 0.02
    page, fitted, far = visit.page, visit.view(), place_names(visit)

    page.evaluate(COUNT_RERUNS)
    page.get_by_role("button", name="Centre 2").hover()
    assert page.locator(".legend .lit").inner_text().startswith("Centre 2")
    visit.click("Centre 1").page.mouse.move(0, 0)
    assert pixels_of(visit, orange) == 0 < pixels_of(visit, blue)
    visit.click("Centre 1").page.mouse.move(0, 0)
    assert pixels_of(visit, orange) > 300
    visit.click("Zoom in")
    assert place_names(visit) - far and scale_error(visit) < 0.02
    assert page.evaluate("window.reruns") == 0

    closer = visit.view()
    assert closer["zoom"] == pytest.approx(fitted["zoom"] + 1)
    visit.click("Zoom out").page.evaluate(TRACK_FIRST_CENTRE)
    visit.slide("Bounds on k", -5, handle=1).page.wait_for_timeout(700)
    assert visit.finding.startswith("One centre") and page.evaluate("window.stops.size") > 2

    rim = pixels_of(visit, blue)
    page.get_by_role("slider", name="Grow the circles").fill("4")
    assert pixels_of(visit, blue) < 0.7 * rim

    visit.click("Zoom in").slide("Trimming", -1)
    assert visit.view() == pytest.approx(closer)
    visit.pin("Close up").open("present").map_is_drawn()
    pinned = visit.view()
    assert visit.click("Fit the data").view()["zoom"] < pinned["zoom"] - 0.8
    assert not place_names(visit) and pixels_of(visit, water, 6) < 20
    assert page.locator(".map-credit").inner_text() == ""
    visit.click("Leave").click("Reopen").map_is_drawn()
    assert visit.view() == pytest.approx(closer, abs=0.01)


def test_paired_maps_move_together_play_and_get_their_ground_once(visit):
    received = []
    visit.page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    visit.open("rank").click("Open the simulated sample").map_is_drawn()
    assert "Simulated streets" in visit.page.locator(".map-credit").first.inner_text()
    fitted = visit.view()
    box = visit.page.locator(".map-frame").first.bounding_box()
    visit.page.mouse.move(box["x"] + 200, box["y"] + 200)
    visit.page.mouse.down()
    visit.page.mouse.move(box["x"] + 140, box["y"] + 180, steps=2)
    visit.page.mouse.up()
    moved = visit.settle().view()
    assert moved["longitude"] > fitted["longitude"] and visit.view(1) == pytest.approx(moved)

    def packs():
        return re.findall(rb'"(\w{20})": "H4sI', b"".join(received))

    rank = 8
    for step in [1] * 2 + [-1] * 4 + [1] * 2:
        rank += step
        visit.page.get_by_role("slider").first.press("ArrowRight" if step > 0 else "ArrowLeft")
        visit.page.get_by_text(f"your rank, {rank}.").wait_for()
    assert visit.settle().map_is_drawn(0) and visit.map_is_drawn(1)
    assert visit.view(1) == pytest.approx(moved)
    ground = json.loads(re.findall(rb'"under": (\[.*?\])', b"".join(received))[-1])
    assert len(ground) > 4 and [packs().count(each.encode()) for each in ground] == [1] * len(ground)

    visit.go("Mobilicities").map_is_drawn()
    visit.page.evaluate(COUNT_RERUNS)
    visit.page.get_by_role("button", name="Play the day").click()
    visit.page.get_by_text("08:00 to 09:00").wait_for()
    visit.page.get_by_role("button", name="Play the day").click()

    def colour_at(frame):
        visit.page.get_by_role("slider", name="Play the day").fill(str(frame))
        return (np.ptp(visit.map_pixels(), axis=2) > 70).sum()

    assert colour_at(2) > 3 * colour_at(17)  # the rush hour, and the last of the night
    assert visit.page.evaluate("window.reruns") == 0

    colour_at(-1)
    box = visit.page.locator(".map-labels").first.bounding_box()
    visit.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=80)
    visit.page.get_by_text("One tower's mix").wait_for()
    assert re.search(r"\d+ people pass", visit.settle().text)


class _Tiles(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture
def tiles(tmp_path):
    """A server with a style whose tiles are magenta, and one whose tiles are missing."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Tiles, directory=tmp_path)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Image.new("RGB", (8, 8), "magenta").save(tmp_path / "working.png")
        for name in ("working", "failing"):
            source = {"type": "raster", "tiles": [f"{server.url}/{name}.png?{{z}}"], "attribution": "By us"}
            layers = [{"id": "all", "type": "raster", "source": "all"}]
            style = {"version": 8, "sources": {"all": source}, "layers": layers}
            (tmp_path / f"{name}.json").write_text(json.dumps(style))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_layers_come_and_go_by_name_and_the_street_map_only_when_asked(visit, tiles, tmp_path):
    (tmp_path / "desert.csv").write_text("person,lat,lon,weight\na,23.0,12.0,5\na,23.1,12.1,4\n")
    for name, line in (("across", [(11, 23.02), (13, 23.02)]), ("down", [(12.02, 22), (12.02, 24)])):
        (tmp_path / f"{name}.geojson").write_text(shapely.to_geojson(shapely.LineString(line)))
    visit.open().upload(tmp_path / "desert.csv").click_text("Context layers")
    visit.upload(tmp_path / "across.geojson", tmp_path / "down.geojson", label="Add lines")

    def lines():
        inked = np.abs(visit.map_pixels()[5:-25, 5:-45] - (246, 245, 241)).sum(axis=2) > 25
        return inked.all(axis=1).any(), inked.all(axis=0).any()

    assert visit.map_is_drawn() and lines() == (True, True)
    assert visit.click("Remove").map_is_drawn() and lines() == (False, True)

    assert "tiles.openfreemap.org" in visit.page.get_by_test_id("stSidebar").inner_text()
    visit.fill("Street map style URL", f"{tiles.url}/working.json")
    assert tiles.asked == []
    visit.click_text("Street map").page.wait_for_selector(".map[data-street-map=shown]")
    visit.page.wait_for_timeout(500)
    assert pixels_of(visit, (255, 0, 255)) > 100_000 and "By us" in visit.text
    for failing in ("failing", "absent"):
        visit.fill("Street map style URL", f"{tiles.url}/{failing}.json")
        visit.page.get_by_text("could not be loaded").wait_for()
        assert lines() == (False, True) and any(failing in path for path in tiles.asked)
