import re


def open_sample(visit, page):
    return visit.open(page).click("Open the simulated sample")


def legend(visit):
    return visit.page.locator(".legend").first.inner_text()


def test_settle_on_a_rank_name_the_mobilicities_and_find_the_metro(visit):
    open_sample(visit, "rank").slide("Rank", -3).click("Suggest a rank")
    assert "suggests rank 8" in visit.finding
    visit.click("Use rank 8").go("Mobilicities")
    assert "8 mobilicities" in visit.finding

    visit.click("Networks", "tab")
    metro = re.search(r"Metro stations: “(\d) · [^”]+” runs closest to these", visit.text)[1]
    visit.click("Names", "tab")
    visit.fill(f"Name for {metro}", "The *metro* <city>").fill("Name for 8", "Old town").fill(
        "Note on 8", "Buses"
    )
    visit.click("Networks", "tab")
    assert f"Metro stations: “{metro} · The *metro* <city>” runs" in visit.text
    assert "8 · Old town" in legend(visit)

    visit.page.get_by_role("slider").first.press("Home")
    visit.page.get_by_text("in 1 mobilicity").wait_for()
    visit.settle()
    assert re.search(r"Kept, and not shown here:.*The \*metro\* <city> \(named at rank 8\)", visit.text)
    visit.slide("Rank", 7).open("mobilicities")
    assert f"{metro} · The *metro* <city>" in legend(visit)


def test_detection_settings_are_tried_on_one_day_before_everyone(visit):
    everyone = open_sample(visit, "trips").finding
    assert "2 trips" in visit.click_text("One day").finding
    visit.click_text("More on detection").slide("Lowest speed", 3)
    assert "not yet applied" in visit.text
    assert visit.click_text("Everyone").finding == everyone
    assert visit.click_text("One day").click("Apply to everyone").click_text("Everyone").finding != everyone


def test_a_thin_real_log_states_its_stability_and_a_way_on(visit, shared):
    assert "tower events of 100 people" in visit.open().upload(shared / "towers/hangzhou_movr.csv").finding
    assert "79 people travel in 8 mobilicities" in visit.go("Mobilicities").finding
    assert re.search(r"sure of rank 8.*Stability is 0\.\d\d", visit.text)
    assert "Most people fit none" in visit.click_text("As published").text
    assert "Method as published" in visit.text and "fit none" not in visit.click("Balance the rows").text
    visit.click("Find a steadier rank").page.get_by_text(
        re.compile("No rank is stable|survey suggests")
    ).wait_for()
