import re

import pandas as pd

from benchmarks.people import simulated_places
from mobilens.core.cli import main
from tests.browser.driver import Visit, serving

PERSON_TABS = ["Each centre", "Near and far", "How sure", "Over time", "Held-out test", "Find people"]
COHORT_TABS = ["Compare groups", "Home zones", "Cover scores", "Held-out test", "Left out"]


def slider_values(visit, label):
    sliders = visit.page.get_by_test_id("stSlider").filter(has_text=label).get_by_role("slider")
    return [float(each.get_attribute("aria-valuetext")) for each in sliders.all()]


def test_who_has_more_than_one_centre_how_sure_and_what_does_one_look_like(visit, shared, tmp_path):
    geolife = shared / "gps/geolife_11_people.zip"
    assert main(["centres", str(geolife), "--out", str(tmp_path)]) == 0
    people = pd.read_csv(tmp_path / "people.csv", dtype={"person": str}, index_col="person")

    visit.open().upload(geolife).page.get_by_text("Compare everyone's centres").click()
    visit.page.get_by_text("by number of centres").wait_for()
    counted = people[people["confidence"] != "too little data"]
    expected = f"{(counted['k'] > 1).sum()} of {len(counted)} people with enough data"
    assert visit.settle().finding.startswith(expected)
    assert f"is clear for {(people['confidence'] == 'clear').sum()}" in visit.text
    assert "First centre" in visit.page.locator(".legend").inner_text()

    table = visit.page.get_by_test_id("stDataFrame").first
    table.scroll_into_view_if_needed()
    table.click(position={"x": 30, "y": 50})
    visit.page.get_by_text("Grow the circles").wait_for()
    first = people[people["k"] == people["k"].max()].iloc[0]
    assert f"Cover score {first['cover_score']:.2f} at k = {first['k']}" in visit.settle().text
    assert "of resamples" in visit.click("How sure", "tab").text


def test_every_view_of_the_sample_draws(visit):
    visit.open("person").click("Open the simulated sample")
    for layer in ("Trajectory", "Plain k-means", "Density", "Ellipse", "Convex hull"):
        visit.click_text(layer)
    assert "Convex hull" in visit.page.locator(".legend").first.inner_text()
    for page, tabs in (("Person", PERSON_TABS), ("Cohort", COHORT_TABS)):
        visit.go(page).page.get_by_role("tab").first.wait_for()
        for tab in tabs:
            panel = visit.click(tab, "tab").page.get_by_role("tabpanel").filter(visible=True)
            panel.locator("[data-testid=stVegaLiteChart], [data-testid=stDataFrame]").first.wait_for()
            assert visit.page.get_by_test_id("stAlert").count() == 0
    assert visit.go("How it works").finding.startswith("2 centres")
    assert visit.slide("Pull the clouds", -18).finding.startswith("One centre")


def test_settings_and_choices_survive(visit):
    visit.open("person").click("Open the simulated sample")
    visit.slide("Trimming", -3).slide("Bounds on k", -2, handle=1)
    visit.select("Choose k by hand", "3").fill("Why?", "![x](nowhere.png) a second home").go("Cohort")
    assert (slider_values(visit, "Trimming"), slider_values(visit, "Bounds on k")) == ([0.87], [1, 4])
    assert "k = 3 is chosen by hand" in visit.open("person").text
    assert visit.page.get_by_role("textbox", name="Why?").input_value().endswith("a second home")


def test_a_long_run_can_be_cancelled_and_old_results_are_marked(visit, tmp_path):
    simulated_places(900, 60, 80).to_csv(tmp_path / "places.csv", index=False)
    visit.open().upload(tmp_path / "places.csv").go("Cohort")
    visit.page.get_by_role("button", name="Run all 900 people").click()
    visit.page.get_by_role("button", name="Cancel").click()
    visit.page.get_by_role("button", name="Run all 900 people").click()
    visit.page.get_by_text("of 900 people have more than one centre").wait_for()
    visit.settle().click("Held-out test", "tab")
    assert visit.slide("Trimming", -1).finding == "These results are out of date"
    assert "t = 0.9," in visit.text
    for name in ("Test all", "Run all"):  # side by side, neither cancels the other
        visit.page.get_by_role("button", name=name).click()
        visit.page.wait_for_timeout(300)
    visit.page.get_by_text("of 900 people have more than one centre").wait_for()
    assert "cancelled" not in visit.text


def test_a_cold_deep_link_opens_its_page(browser):
    with serving() as url:
        visit = Visit(browser, url, maps=False).open("cohort")
        assert visit.finding.startswith("See how many people")
        assert visit.page.get_by_test_id("stTopNavLink").count() >= 8
        visit.context.close()


def test_a_dot_in_a_chart_opens_its_person(visit):
    visit.open("cohort").click("Open the simulated sample").page.get_by_role(
        "tab", name="Cover scores"
    ).click()
    dot = visit.settle().page.locator(".mark-symbol.role-mark path").last
    person = re.search(r"person: (\w+)", dot.get_attribute("aria-label"))[1]
    dot.click(force=True)
    visit.page.get_by_text("Grow the circles").wait_for()
    assert visit.page.get_by_role("combobox", name="Person").input_value() == person


def test_regions_open_and_the_study_area_is_one_click_or_a_choice_of_zones(visit):
    visit.open("cohort").click("Open the simulated sample")
    assert "Only the 50 km round Santiago" in visit.text and "Only" not in visit.click("Take everything").text
    visit.click_text("Study area").select("Keep to", "Districts").select("Zones", "Alto Boldo")
    assert "Only Alto Boldo." in visit.text and "Only Alto Boldo." in visit.go("Trips").text
    visit.click("Take everything").go("Person").select("Person", "G04")
    cards = visit.page.locator(".centres")
    assert "likely home" in cards.inner_text() and cards.bounding_box()["y"] < 300
    visit.page.get_by_role("combobox", name="Region").click()
    visit.page.get_by_role("option").last.click()
    assert "elsewhere: Santiago" in visit.settle().text and "home" not in cards.inner_text()

    visit.pin("Away").click_text("As published").go("Workshop").click("Reopen")
    assert not visit.page.get_by_role("switch", name="As published").is_checked()
    assert "one of their other regions" in visit.finding
