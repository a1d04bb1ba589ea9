"""The dashboard in real Chromium, with every request beyond loopback aborted and recorded."""

import copy
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
MOBILENS, TOKEN = (sys.executable, "-m", "mobilens.core.cli"), "launch-token-of-the-tests"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
OUTSIDE = re.compile(r"^(?!http://127\.0\.0\.1:|file:|blob:)")
IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [class*=st-key-job]')
    && !document.querySelector('.map[aria-busy=true]')"""
NO_WEBGL = """const context = HTMLCanvasElement.prototype.getContext
HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
    return kind.startsWith("webgl") ? null : context.call(this, kind, ...more) }"""


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, cwd=ROOT, env=None):
    """Yield the server's process once it answers. It is killed at the end, as in a crash."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"MOBILENS_HOME": home, "TMPDIR": home, "MOBILENS_TOKEN": TOKEN} | (env or {})
        server = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.PIPE, text=True)
        try:
            for _ in range(1200):
                assert server.poll() is None, "the server stopped"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield server
        finally:
            server.kill()
            server.wait()
            server.stdout.close()


@contextmanager
def serving(command=MOBILENS, cwd=ROOT, env=None, port=None):
    """Start the dashboard and yield its address."""
    port = port or free_port()
    with running([*command, "--no-browser", "--port", str(port)], port, cwd, env):
        yield f"http://127.0.0.1:{port}"


class Visit:
    """One visitor, with a browser profile of their own."""

    def __init__(self, browser, url, size=(1280, 720), theme="light", cookies=(), maps=True):
        self.url, self.outside = url, []
        # Animations cost a fifth of the time, and only a test of maps looks at any.
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            color_scheme=theme,
            reduced_motion="no-preference" if maps else "reduce",
        )
        self.context.set_default_timeout(90_000)
        self.context.route(OUTSIDE, self._abort)
        self.context.add_cookies(list(cookies))
        if not maps:  # with no GPU each takes seconds to draw, which a test that looks at none is spared
            self.context.add_init_script(NO_WEBGL)
        self.page = self.context.new_page()

    @property
    def front(self):
        """The page, brought forward: Chromium draws a tab behind another once a second, and clicks wait."""
        self.page.bring_to_front()
        return self.page

    def second_tab(self):
        tab = copy.copy(self)
        tab.page = self.context.new_page()
        return tab

    def as_owner(self):
        return self.open(f"?token={TOKEN}")

    def _abort(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.wait_for_selector("[data-testid=stMain] [data-testid=stElementContainer] >> visible=true")
        return self.settle()

    def settle(self):
        """Wait until the page has been idle for a moment, and check that it did not crash."""
        calm = 0
        while calm < 3:
            self.page.wait_for_timeout(120)
            calm = calm + 1 if self.page.evaluate(IDLE) else 0
            self.page.wait_for_function(IDLE, polling=60)
        assert self.page.get_by_test_id("stException").count() == 0, self.text
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def finding(self):
        return self.page.locator(".finding").first.inner_text()

    def go(self, title):
        self.front.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).first.click()
        return self.settle()

    def click(self, name, role="button", nth=0):
        self.front.get_by_role(role, name=name).filter(visible=True).nth(nth).click()
        return self.settle()

    def click_text(self, words, nth=0):
        """For expanders, toggles and pills."""
        self.front.get_by_text(words, exact=True).filter(visible=True).nth(nth).click()
        return self.settle()

    def fill(self, label, value, nth=0):
        box = self.front.get_by_role("textbox", name=label).or_(
            self.page.get_by_role("spinbutton", name=label)
        )
        box.nth(nth).fill(value)
        box.nth(nth).press("Tab")
        return self.settle()

    def select(self, label, option):
        box = self.front.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def slide(self, label, steps, handle=0):
        """Move a slider from the keyboard."""
        slider = self.page.get_by_test_id("stSlider").filter(has_text=label).get_by_role("slider").nth(handle)
        for _ in range(abs(steps)):
            slider.press("ArrowRight" if steps > 0 else "ArrowLeft")
        self.page.wait_for_timeout(250)
        return self.settle()

    def upload(self, *paths, label=""):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label).first
        uploader.locator("input[type=file]").set_input_files([str(path) for path in paths])
        self.page.wait_for_timeout(600)
        return self.settle()

    def download(self, name, folder, nth=0):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).filter(visible=True).nth(nth).click()
        path = Path(folder) / started.value.suggested_filename
        started.value.save_as(path)
        self.settle()
        return path

    def pin(self, title, caption=""):
        self.click("Pin or save").fill("Scene title", title).fill("Caption", caption)
        return self.click("Pin as a scene")

    def map_pixels(self, nth=0):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        picture = self.page.locator(".map-frame").nth(nth).screenshot()
        return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).astype(int)

    def map_is_drawn(self, nth=0):
        """Whether a map shows coloured marks, not just its quiet ground."""
        self.page.locator(".map").nth(nth).scroll_into_view_if_needed()
        self.page.locator(".map").nth(nth).and_(self.page.locator("[data-drawn]")).wait_for()
        return any((np.ptp(self.map_pixels(nth), axis=2) > 70).sum() > 30 for _ in range(10))

    def view(self, nth=0):
        """A map's longitude, latitude and zoom."""
        return json.loads(self.page.locator(".map").nth(nth).get_attribute("data-view"))

    def shoot(self, path):
        self.page.wait_for_timeout(900)
        self.page.screenshot(path=path)
        return self
