"""Crashes, second tabs, double clicks and refreshes lose nothing and mix nothing up."""

import os
import re
from contextlib import closing
from http.client import HTTPConnection

import pandas as pd
import pytest

from tests.browser.driver import MOBILENS, ROOT, TOKEN, Visit, free_port, running, serving
from tests.tables import commuters

FIXTURE = ROOT / "tests/workshop/format_1_tower_log.mobilens"


def titles(visit):
    return [box.input_value() for box in visit.page.get_by_role("textbox", name="Title of scene").all()]


def button(visit, name, nth=0):
    return visit.front.get_by_role("button", name=name).filter(visible=True).nth(nth)


def test_a_server_killed_in_mid_work_gives_everything_back(browser, shared, tmp_path):
    env = {"MOBILENS_HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)}
    with serving(env=env, port=(port := free_port())) as url:
        before = (
            Visit(browser, url, maps=False).open().upload(shared / "gps/geolife_11_people.zip").go("Person")
        )
        before.click("Next").slide("Trimming", -2).select("Choose k by hand", "3").fill(
            "Why?", "A second home"
        )
        before.pin("One life", "From Haidian").go("Mobilicities").slide("Rank", -5).click("Names", "tab")
        before.fill("Name for 2", "The ring road").go("Rank")
        button(before, "Suggest a rank").click()
        cookies = [cookie for cookie in before.context.cookies() if cookie["expires"] > 0]

    with serving(env=env, port=port) as url:
        # The tab that was left open goes on by itself.
        before.page.get_by_text("your rank, 3.").wait_for()
        before.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
        assert before.settle().go("Workshop").fill("Caption", "After the crash").finding.startswith("1 scene")
        before.context.close()

    with serving(env=env) as url:
        stranger = Visit(browser, url, maps=False).open()
        assert "geolife" not in stranger.text and "Or the path" not in stranger.text
        assert "1 scene, 1 name" in stranger.as_owner().text and "Or the path" in stranger.text
        assert TOKEN not in stranger.page.url
        stranger.context.close()

        after = Visit(browser, url, cookies=cookies, maps=False).open().click("geolife_11_people")
        assert after.finding.startswith("164,523 fixes")
        assert "2 · The ring road" in after.go("Mobilicities").text and "3 mobilicities" in after.finding
        assert "k = 3 is chosen by hand" in after.go("Person").text
        assert after.page.get_by_role("textbox", name="Why?").input_value() == "A second home"
        after.click("Forget this").click("Next").slide("Trimming", 1).go("Workshop")
        assert titles(after) == ["One life"] and "t = 0.88" in after.text
        assert after.page.get_by_role("textbox", name="Caption").input_value() == "After the crash"
        assert "k = 3 is chosen by hand" in after.click("Reopen").text
        assert after.page.get_by_role("slider").first.get_attribute("aria-valuetext") == "0.88"
        after.go("Data").select("City's time zone", "UTC")  # the upload is there to read again
        assert "Hour in UTC" in after.text

        other = after.second_tab().open("person")
        after.go("Workshop").click("Close and forget").click("Forget it all")
        other.page.get_by_text("closed and forgotten").wait_for()
        assert other.settle().finding.startswith("See one person's")
        after.context.close()
        assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    assert before.outside == after.outside == []


def test_two_tabs_and_double_clicks_change_only_what_was_meant(visit):
    visit.open("workshop").upload(FIXTURE)
    stale = visit.second_tab().open("workshop")
    button(visit, "Remove").dblclick(delay=120)
    assert titles(visit.settle()) == ["Rank 3", "k"]
    assert titles(stale.fill("Title of scene 2", "Three")) == ["Three", "k"]
    assert titles(visit.click("Remove", nth=1)) == ["Three"]
    assert "with what you typed" in stale.fill("Title of scene 2", "Late").text and titles(stale) == ["Three"]
    assert titles(visit.click("Undo").click("Undo").click("Undo")) == ["Rank 2", "Rank 3", "k"]

    visit.click("Decision log", "tab").fill("Because", "It reads best")
    button(visit, "Record").dblclick(delay=120)
    assert visit.settle().text.count("Chosen:") == 2  # one came with the file
    assert "It reads best" in visit.click("Remove").fill("Because", "Later").click("Record").text

    stale.page.evaluate("window.mobilens.tabs.close()")  # as if it slept through the news
    visit.go("Data").click("Simulated GPS traces")
    assert "kept, with all its work" in visit.text
    assert "That was not done" in stale.click("Remove").text
    assert stale.finding.startswith("No scenes")
    visit.click_text("Recent projects").page.locator("[class*=st-key-recent-] button").click()
    assert visit.settle().go("Workshop").finding.startswith("3 scenes")


def test_reading_goes_on_through_a_refresh_and_can_be_cancelled(visit, tmp_path):
    times = pd.date_range("2024-04-13", periods=500_000, freq="5s").strftime("%Y-%m-%dT%H:%M:%SZ")
    points = "".join(f'<trkpt lat="48.8" lon="2.3"><time>{time}</time></trkpt>' for time in times)
    (track := tmp_path / "slow.gpx").write_text(f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
    visit.as_owner()
    for cancelling in (True, False):
        (path := visit.page.get_by_role("textbox", name="Or the path")).fill(str(track))
        path.press("Enter")
        visit.page.get_by_text("Reading:").wait_for()
        if cancelling:
            assert visit.click("Cancel").finding.startswith("See where")
    visit.page.reload()
    visit.page.get_by_text("500,000 fixes of 1 person").wait_for()


def test_the_last_files_columns_are_not_applied_to_the_next(visit, tmp_path):
    stays = commuters("abc", days=2).rows.assign(team="one")
    for number in (1, 2):
        (tmp_path / str(number)).mkdir()
        stays[: 30 - number].to_csv(tmp_path / f"{number}/stays.csv", index=False)
    assert visit.open().upload(tmp_path / "1/stays.csv").select("Person", "team")
    assert "team" in visit.page.get_by_test_id("stMultiSelect").first.inner_text()
    assert "Not kept" not in visit.text
    visit.click_text("Open other data").upload(tmp_path / "2/stays.csv", label="GPS traces")
    assert visit.finding.startswith("28 stays of 3 people")


def test_cohort_and_person_do_not_steer_each_other(visit):
    def person():
        return visit.page.get_by_role("combobox", name="Person").input_value()

    visit.open("person").click("Open the simulated sample")
    button(visit, "Pin or save").dblclick(delay=130)
    assert visit.settle().page.get_by_role("dialog").is_visible()
    visit.page.keyboard.press("Escape")
    second = visit.settle().click("Next") and person()
    visit.click("Previous").go("Cohort").go("Person").click("Next")
    assert person() == second
    table = visit.click("Find people", "tab").page.get_by_test_id("stDataFrame").first
    table.click(position={"x": 30, "y": 50})
    assert visit.settle() and person() != second
    assert "of 54 people with enough data have" in visit.go("Cohort").finding


@pytest.mark.skipif(os.name == "nt", reason="the browser is a shell script")
def test_the_command_opens_a_browser_with_the_token_and_takes_a_teams_settings(tmp_path):
    (config := tmp_path / "team.toml").write_text(
        f'[server]\nport = {(port := free_port())}\nallowedHosts = ["team.test", "127.0.0.1"]\n'
    )
    (opener := tmp_path / "opener").write_text('#!/bin/sh\necho "opened $1"\n')
    opener.chmod(0o700)
    env = {"BROWSER": str(opener), "MOBILENS_TOKEN": ""}
    with running([*MOBILENS, "--config", config], port, env=env) as server:
        opened = next(line for line in server.stdout if line.startswith("opened"))
        assert re.fullmatch(rf"opened http://127.0.0.1:{port}/\?token=[\w-]{{32}}\n", opened)
        assert [handshake(port, name) for name in ("team.test", "other.test")] == [101, 403]


def handshake(port, name):
    """The answer to a WebSocket request, to this test's own server, under that host name."""
    connection = HTTPConnection("127.0.0.1", port)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    connection.request(
        "GET", "/_stcore/stream", headers=upgrade | {"Host": name, "Sec-WebSocket-Key": "a" * 22 + "=="}
    )
    with closing(connection):
        return connection.getresponse().status
