import pandas as pd

from tests.ground.extracts import town


def test_a_layer_in_metres_is_asked_about_and_an_extract_gives_streets(visit, tmp_path):
    pd.DataFrame({"lat": [-33.45], "lon": -70.66, "weight": 1}).to_csv(tmp_path / "places.csv", index=False)
    (stops := tmp_path / "stops.csv").write_text("name,x,y\nDepot,345500,6297500\n")
    visit.open().upload(tmp_path / "places.csv").click_text("Context layers").upload(stops, label="Add lines")
    sidebar = visit.page.get_by_test_id("stSidebar")
    assert "Which coordinate system" in sidebar.inner_text() and "--" not in sidebar.inner_text()
    visit.fill("Coordinate system", "EPSG:32719")
    assert sidebar.get_by_role("checkbox", name="stops").count() == 1
    assert "How stops.csv is read" in sidebar.inner_text()

    visit.click_text("Streets from a file")
    assert "download.geofabrik.de" in sidebar.inner_text()
    visit.upload(tmp_path / "places.csv", label="Add streets")
    assert "OpenStreetMap" in sidebar.get_by_test_id("stAlert").inner_text()
    visit.upload(town().write(tmp_path / "town.osm"), label="Add streets")
    visit.page.locator(".legend").get_by_text("Metro and tram lines").wait_for()
    assert "© OpenStreetMap contributors" in visit.settle().text and "town" in sidebar.inner_text()
    assert "town" not in visit.click("Remove").page.get_by_test_id("stSidebar").inner_text()
    assert "town" in visit.click("Undo").page.get_by_test_id("stSidebar").inner_text()
