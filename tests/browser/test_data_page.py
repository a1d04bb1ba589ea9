import pandas as pd
import pytest

from mobilens.sample_data import SAMPLES
from tests.browser.driver import ROOT
from tests.tables import commuters
from tests.workshop.example import HOSTILE


@pytest.fixture
def walk(tmp_path):
    """Daytime fixes in Shanghai, written in UTC with no zone."""
    times = pd.date_range("2024-04-13 00:30", periods=240, freq="2min")
    rows = {"user": "007", "time": times, "lat": [31.2 + n / 5000 for n in range(240)], "lon": 121.45}
    pd.DataFrame(rows).assign(home_address="1 Secret Street").to_csv(tmp_path / "walk.csv", index=False)
    return tmp_path / "walk.csv"


def test_a_sample_is_one_click_from_a_map(visit):
    visit.open().click(SAMPLES["gps"].title)
    assert "fixes of 60 people" in visit.finding
    assert "few" in visit.page.locator(".legend").inner_text() and "WebGL is off" in visit.text


def test_a_wrong_zone_shows_and_is_mended_after_a_page_change(visit, walk):
    visit.open().upload(walk)
    assert visit.finding == "240 fixes of 1 person, on 13 April 2024"
    assert "Asia/Shanghai" in visit.text and "The night is busier" in visit.text
    assert "Secret" not in visit.page.content()
    visit.go("Person").go("Data").select("File's time zone", "UTC")
    assert "of the file: UTC" in visit.text and "The night is busier" not in visit.text


def test_a_failed_import_changes_nothing_and_swapped_columns_take_one_click(visit, walk, tmp_path):
    swapped = pd.read_csv(walk).head(100).assign(lat=12.49, lon=41.89)
    swapped.to_csv(tmp_path / "swapped.csv", index=False)
    visit.open().upload(walk).click_text("Open other data").upload(
        tmp_path / "swapped.csv", label="GPS traces"
    )
    assert "longitude swapped" in visit.text and visit.finding.startswith("240 fixes")
    assert visit.click("near Rome").finding.startswith("100 fixes")

    (tmp_path / "places.csv").write_text("lat,lon,weight\n48.85,2.35,1\n")
    visit.upload(tmp_path / "places.csv", label="GPS traces").click("People", role="tab")
    shown = [visit.page.get_by_role("combobox", name=name).first for name in ("Kind of table", "City's time")]
    assert [box.input_value() for box in shown] == ["places (guessed)", "Europe/Paris (guessed)"]
    assert visit.page.get_by_test_id("stToast").count() == 0


def test_a_log_opened_by_path_asks_for_its_towers(visit, tmp_path):
    (tmp_path / "log.csv").write_text(
        "msisdn,datetime,location_id\na,2024-04-13 08:00,1\na,2024-04-13 09:00,2\n"
    )
    (tmp_path / "towers.csv").write_text("id,lat,lon\n1,-33.4,-70.6\n2,-33.5,-70.7\n")
    visit.as_owner().fill("Or the path", str(tmp_path / "log.csv"))
    assert "needs a tower table" in visit.text
    visit.upload(tmp_path / "towers.csv", label="Tower table")
    assert visit.finding.startswith("2 tower events of 1 person")


def test_a_messy_spreadsheet_in_the_wrong_zone_is_noticed_and_recovered(visit, tmp_path):
    stays = commuters(["007", "7"]).rows
    hours = [
        pd.date_range(start, end, freq="20min", inclusive="left")
        for start, end in zip(stays["start"], stays["end"], strict=True)
    ]
    fixes = stays.assign(time=hours).explode("time").astype({"time": "datetime64[us, UTC]"})
    fixes = fixes[fixes["time"].dt.hour.between(6, 21)]
    sheet = pd.DataFrame(
        {
            "User ID": fixes["person"],
            "DATE / TIME": (fixes["time"] - pd.Timedelta(hours=8)).dt.strftime("%d/%m/%Y %H:%M"),  # UTC
            "Latitude ": (fixes["lat"] - 24.5).map("{:.6f}".format).str.replace(".", ","),
            "LONGITUDE": fixes["lon"] + 108.9,
        }
    )
    with pd.ExcelWriter(tmp_path / "Survey final (2).xlsx") as book:
        sheet.to_excel(book, startrow=2, index=False)
        book.sheets["Sheet1"].write(0, 0, "Travel survey, Shanghai")
    assert "The night is busier" in visit.open().upload(tmp_path / "Survey final (2).xlsx").text
    assert "The night is busier" not in visit.select("File's time zone", "UTC").text
    assert visit.finding == f"{len(sheet):,} fixes of 2 people, from 1 January 2024 to 28 January 2024"
    assert visit.go("Person").finding.startswith("Two centres")
    assert "Centre 2: work" in visit.click("Each centre", "tab").text


def test_a_project_opens_from_the_data_page(visit):
    assert "of 14 people" in visit.open().upload(ROOT / "tests/workshop/format_1.mobilens").finding
    visit.go("Mobilicities").page.locator(".legend").first.wait_for()
    assert HOSTILE in visit.text
