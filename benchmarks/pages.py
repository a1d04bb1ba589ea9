"""The dashboard in Chromium: from a gesture to the last frame that it causes."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from mobilens.core.compute.recipe import Recipe
from mobilens.core.ingest import read
from mobilens.core.views.overview import overview_of
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.report import report_html
from mobilens.core.workshop.storage.archive import open_project, save_project
from mobilens.sample_data import simulate_city, simulate_log_chunks
from tests.browser.driver import MOBILENS, Visit, free_port, launch, running, serving

from .centres import PEOPLE
from .harness import Result, Size, Timing, peak_mb, timed, timed_alone
from .people import simulated_places

SUBSCRIBERS = {"small": 3_000, "medium": 20_000, "paper": 124_000}

# From the gesture's last event, through the rerun and the maps' drawing, to the frame after.
STOPWATCH = """() => { window.stopwatch = new Promise((done) => {
  const app = document.querySelector("[data-testid=stApp]")
  let started, ran = false
  addEventListener("pointerup", (event) => { started = event.timeStamp }, { once: true, capture: true })
  const watcher = new MutationObserver(() => {
    if (app.dataset.testScriptState !== "notRunning") ran = true
    else if (ran) {
      watcher.disconnect()
      const drawn = () => document.querySelector(".map[aria-busy=true]")
        ? requestAnimationFrame(drawn) : requestAnimationFrame(() => done(performance.now() - started))
      requestAnimationFrame(drawn)
    }
  })
  watcher.observe(app, { attributeFilter: ["data-test-script-state"] })
}) }"""


def _gesture(visit: Visit, act: Callable[[], object]) -> float:
    visit.page.evaluate(STOPWATCH)
    act()
    seconds = visit.page.evaluate("window.stopwatch") / 1000
    visit.settle().page.wait_for_timeout(300)
    return seconds


def _job(visit: Visit, act: Callable[[], object]) -> float:
    """For work of seconds, which shows a bar between two reruns."""
    started = time.perf_counter()
    act()
    visit.settle()
    return time.perf_counter() - started


def _result(work: str, seconds: list[float]) -> Result:
    note = f"median of {len(seconds)}; slowest {max(seconds):.2f}" if len(seconds) > 1 else ""
    return Result(work, Timing(statistics.median(seconds), 0), note=note)


def _slid(
    visit: Visit, label: str, fractions: list[float], timer: Callable[..., float] = _gesture
) -> list[float]:
    """Click along a slider's track."""
    slider = visit.page.get_by_test_id("stSlider").filter(has_text=label).first
    box, handle = slider.bounding_box(), slider.get_by_role("slider").first.bounding_box()
    spots = [
        (box["x"] + 6 + (box["width"] - 12) * along, handle["y"] + handle["height"] / 2)
        for along in fractions
    ]
    return [timer(visit, lambda spot=spot: visit.page.mouse.click(*spot)) for spot in spots]


def _every_tab(visit: Visit, page: str, loaded: str) -> Result:
    link = visit.page.get_by_test_id("stTopNavLink").filter(has_text=page, visible=True).first
    seconds = {"the page": _gesture(visit, link.click)}
    for tab in visit.page.get_by_role("tab").all()[1:]:
        seconds[tab.inner_text()] = _gesture(visit, tab.click)
    slowest = max(seconds, key=seconds.get)
    note = f"median of {len(seconds)}; slowest {seconds[slowest]:.2f}, {slowest}"
    return Result(
        f"{page} page and each tab, first opening, {loaded}",
        Timing(statistics.median(seconds.values()), 0),
        note=note,
    )


@contextmanager
def _opened(browser: Browser, path: Path, loaded: str, results: list[Result]) -> Iterator[Visit]:
    """Adds the time from the path to the Data page's map, and at the end the server's peak memory."""
    port = free_port()
    with running([*MOBILENS, "--no-browser", "--port", str(port)], port) as server:
        visit = Visit(browser, f"http://127.0.0.1:{port}").as_owner()
        visit.page.wait_for_timeout(3000)  # as long as finding the file would take
        (box := visit.page.get_by_role("textbox", name="Or the path")).fill(str(path))
        started = time.perf_counter()
        box.press("Enter")
        visit.page.locator(".legend").first.wait_for()
        results.append(
            _result(f"Open it on the page, with its autosave, {loaded}", [time.perf_counter() - started])
        )
        yield visit.settle()
        results.append(
            Result(
                f"All of that on the page, {loaded}",
                Timing(time.perf_counter() - started, 0, peak_mb(server.pid)),
            )
        )
        visit.context.close()


def _files(project: Project, path: Path, loaded: str) -> Iterator[Result]:
    project.results.get(Recipe(overview_of, project.dataset))
    yield Result(
        f"Save a project, {loaded}",
        timed(lambda: save_project(project, path)),
        note=f"{path.stat().st_size / 1e6:,.0f} MB",
    )
    yield Result(f"Open it, {loaded}", timed_alone(open_project, path))
    yield Result(f"Its report, {loaded}", timed(lambda: report_html(project)))


def _start(browser: Browser, scratch: Path) -> Iterator[Result]:
    for run in ("first run ever", "later runs"):
        started = time.perf_counter()
        with serving(env=os.environ | {"NUMBA_CACHE_DIR": str(scratch / "kernels")}) as url:
            visit = Visit(browser, url)
            visit.page.goto(url)
            visit.page.get_by_role("button", name="Simulated GPS").click()
            visit.page.locator(".legend").first.wait_for()
            sent = time.perf_counter() - started
            assert visit.map_is_drawn()
            drawn = Timing(time.perf_counter() - started, 0)
            yield Result(
                f"Start to the first sample map, {run}",
                drawn,
                note=f"the page has it at {sent:.1f}; drawing takes the rest",
            )
            visit.page.get_by_test_id("stTopNavLink").filter(has_text="Person", visible=True).first.click()
            asked = time.perf_counter()
            visit.page.get_by_text("Cover score", exact=False).first.wait_for()
            yield _result(f"From there to the first person's centres, {run}", [time.perf_counter() - asked])
            visit.context.close()


def _centres(browser: Browser, path: Path, people: int) -> Iterator[Result]:
    places = pd.concat([simulated_places(1, 200, 200, seed=1).assign(person=-1), simulated_places(people)])
    project, loaded = Project(dataset=read(places)), f"{people:,} people"
    project.centres.cohort(project.dataset)
    yield from _files(project, path, loaded)
    with _opened(browser, path, loaded, results := []) as visit:
        results += [_every_tab(visit, page, loaded) for page in ("Cohort", "Workshop", "Person")]
        visit.click("Why this k", "tab")
        trims, bounds = [0.7, 0.5, 0.9, 0.6, 0.3, 0.84, 0.4], [n / 11 for n in (4, 6, 3, 5, 7, 4, 5)]
        results.append(_result(f"Move t, a person of 200 places, {loaded}", _slid(visit, "Trimming", trims)))
        results.append(_result("Move a bound on k, the same", _slid(visit, "Bounds on k", bounds)))
    yield from results


def _mobilicities(browser: Browser, path: Path, people: int) -> Iterator[Result]:
    city = simulate_city(towers=990)
    with tempfile.TemporaryDirectory() as folder:
        for number, log in enumerate(simulate_log_chunks(city, people, 15)):
            log.events.to_parquet(Path(folder) / f"part-{number}.parquet")
        project = Project(dataset=read(folder, towers=city.towers, parts="auto"))
    project.mobilicities.atlas(project.dataset)
    loaded = f"{project.dataset.row_count:,} events"
    yield from _files(project, path, loaded)
    del project
    with _opened(browser, path, loaded, results := []) as visit:
        visit.go("Mobilicities")
        ranks = [(rank - 1) / 23 for rank in (6, 9, 12, 7, 11, 10)]
        results.append(_result(f"Move to a new rank up to 12, {loaded}", _slid(visit, "Rank", ranks)))
        results.append(_result("Move to a rank already seen, the same", _slid(visit, "Rank", ranks)))
        results += [
            _every_tab(visit, page, loaded) for page in ("Data", "Mobilicities", "Rank", "Person", "Trips")
        ]
        visit.click_text("Filters and settings")
        results.append(
            _result(
                "Other hours, so all trips again, the same", _slid(visit, "Hours", [0.2, 0.3, 0.12], _job)
            )
        )
    yield from results


def run(size: Size) -> Iterator[Result]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser, path = launch(playwright), Path(scratch) / "loaded.mobilens"
        yield from _start(browser, Path(scratch))
        yield from _centres(browser, path, PEOPLE[size])
        yield from _mobilicities(browser, path, SUBSCRIBERS[size])
