import pandas as pd


def test_a_layer_in_metres_is_asked_about_and_kept(visit, tmp_path):
    pd.DataFrame({"lat": [-33.45], "lon": -70.66, "weight": 1}).to_csv(tmp_path / "places.csv", index=False)
    (stops := tmp_path / "stops.csv").write_text("name,x,y\nDepot,345500,6297500\n")
    visit.open().upload(tmp_path / "places.csv").click_text("Context layers").upload(stops, label="Add lines")
    sidebar = visit.page.get_by_test_id("stSidebar")
    assert "Which coordinate system" in sidebar.inner_text() and "--" not in sidebar.inner_text()
    visit.fill("Coordinate system", "EPSG:32719")
    assert sidebar.get_by_role("checkbox", name="stops").count() == 1
    assert "How stops.csv is read" in sidebar.inner_text()
