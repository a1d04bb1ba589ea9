"""Every tab of every page, for each kind of data and for the least data: never a traceback."""

import pandas as pd
import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from mobilens.core import Project, read
from mobilens.core.data.layers import ContextLayer
from mobilens.core.workshop.document import Document
from mobilens.pages.parts.navigation import PAGES
from mobilens.pages.parts.session import browser, warm_up
from mobilens.pages.parts.session.host import host
from mobilens.pages.parts.session.tab import Tab
from mobilens.pages.parts.widgets import progress
from mobilens.sample_data import simulate_city, simulate_log
from tests.browser.driver import ROOT
from tests.tables import commuters, dataset_of, riders

CITY = simulate_city(1, towers=80)
PANELS = (
    "centre_method",
    "centre_filters",
    "mobilicities_filters",
    "context_layers",
    "streets_panel",
    "recent_projects",
)
DATASETS = {
    "none": lambda: None,
    "events": lambda: read(simulate_log(CITY, 30, 3).events, towers=CITY.towers),
    "one event": lambda: read(
        pd.DataFrame({"time": [1.7e9], "tower": "t", "lat": 5.1, "lon": 8.1}), kind="events"
    ),
    "one fix": lambda: dataset_of("fixes", time=[0]),
    "stays": lambda: commuters("ab", days=5),
    "one place": lambda: dataset_of("places", weight=[1.0]),
}


def started(dataset, monkeypatch):
    monkeypatch.setattr(browser, "connect", lambda *_: "")
    monkeypatch.setattr(warm_up, "start", lambda step: None)
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 120)
    # AppTest would run each page without app.py, as a server does only for its very first request.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
    tab = Tab(host().visitor(None))
    if dataset:
        layers = tuple(ContextLayer(*named) for named in CITY.layers().items())
        host().start(tab.visitor, Project(dataset, Document(layers=layers)))
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.session_state["tab"] = tab
    return app.run(), tab


@pytest.mark.parametrize("kind", DATASETS)
def test_every_tab_of_every_page(kind, monkeypatch):
    app, tab = started(DATASETS[kind](), monkeypatch)
    for page in PAGES:
        for panel in PANELS:
            app.session_state[panel] = True
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception, page
        assert app.get("html") or app.error, page
        for label in [each.label for each in app.tabs][1:]:
            tab.select(tabs={page: label})
            assert not app.run().exception, (page, label)
            assert next(each for each in app.tabs if each.label == label).children, (page, label)


def test_pages_say_what_they_made_of_a_table_of_trips(monkeypatch):
    app, tab = started(riders(), monkeypatch)
    tab.select(trips_view="One day", tabs={"trips": "Who"}, person_layers=("Trajectory",))
    said = {"person": "do not join up", "mobilicities": "own line for 18 trips", "trips": "Of 72 trips"}
    for page, words in said.items():
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception and any(words in each.proto.body for each in app.get("html")), page
