import zipfile

import pandas as pd
import pytest

from mobilens.core.workshop.storage.archive import open_project
from tests.browser.driver import Visit, serving
from tests.workshop.example import HOSTILE, assert_same


def test_the_whole_week(browser, tmp_path):
    with serving() as url:
        monday = Visit(browser, url, maps=False).open().click("Simulated tower log").go("Mobilicities")
        monday.slide("Rank", -2).click("Names", "tab").fill("Name for 1", HOSTILE)
        monday.pin("The city", HOSTILE).go("Person")
        person = (
            monday.page.get_by_role("combobox", name="Person")
            .or_(monday.page.get_by_role("textbox", name="Person"))
            .first.input_value()
        )
        monday.pin("One life").go("Workshop").click("Earlier", nth=1)
        monday.click("Decision log", "tab").fill("Because", "Six reads best").click("Record")
        saved = monday.open("workshop").download("Save the project", tmp_path / "monday")
        monday.context.close()
    assert "individual-data" in saved.name

    with serving() as url:
        thursday = Visit(browser, url).open("workshop")
        (damaged := tmp_path / "damaged.mobilens").write_bytes(saved.read_bytes()[:-100])
        thursday.upload(saved).page.get_by_text("2 scenes are ready").wait_for()
        assert "is damaged" in thursday.upload(damaged).text
        assert_same(
            open_project(saved), open_project(thursday.download("Save the project", tmp_path / "thursday"))
        )

        assert thursday.click("Present").finding == "One life"
        assert "Person A" in thursday.text and person not in thursday.page.content()
        thursday.page.keyboard.press("ArrowRight")
        assert thursday.settle().finding == "The city"
        assert thursday.map_is_drawn() and thursday.text.count(HOSTILE) == 2
        legend, footer = (
            thursday.page.locator(part).bounding_box() for part in (".legend", ".st-key-slide_footer")
        )
        assert legend["y"] + legend["height"] < footer["y"] < 720

        report = thursday.click("Leave").download("Download the report", tmp_path)
        tables = thursday.click("Tables and GIS", "tab").download("CSV", tmp_path)
        thursday.context.close()
    with zipfile.ZipFile(tables) as packed:
        assert "trips.csv" not in packed.namelist()
        assert pd.read_csv(packed.open("mobilicities.csv"))["people"].min() >= 10

    friday, requests = Visit(browser, ""), []
    friday.page.on("request", lambda request: requests.append(request.url))
    friday.page.on("dialog", lambda _: pytest.fail("a name ran as a script"))
    friday.page.goto(report.as_uri())
    assert "Six reads best" in friday.page.inner_text("body") and person not in report.read_text("utf-8")
    assert friday.map_is_drawn()
    fitted = friday.view()
    friday.page.get_by_role("button", name="Zoom in").first.click()
    assert friday.view()["zoom"] == pytest.approx(fitted["zoom"] + 1)
    friday.page.emulate_media(media="print")
    assert friday.page.locator(".map-still svg").last.is_visible()
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [report.as_uri()]
    friday.context.close()
    assert monday.outside == thursday.outside == []


def test_two_visitors_at_once_share_nothing(browser, server, visit):
    other = Visit(browser, server, maps=False).open("mobilicities")
    for visitor in (visit.open("cohort"), other):
        visitor.page.get_by_role("button", name="Open the simulated sample").click()
    visit.page.get_by_text("of 54 people with enough data have").wait_for()
    other.page.get_by_text("8 mobilicities").first.wait_for()
    other.settle().pin("Mine alone")
    assert "No scenes" in visit.open("workshop").finding
    assert "1 scene" in other.open("workshop").finding
    other.context.clear_cookies()
    assert "First open some data" in other.open("workshop").finding
    other.context.close()
