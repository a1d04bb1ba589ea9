import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Visit, find_chromium, launch, serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH or in $CHROMIUM")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as url:
        yield url


@pytest.fixture
def visit(browser, server, request):
    """A new visitor, who must end the test without having made an outside request."""
    visitor = Visit(browser, server, maps=bool(request.node.get_closest_marker("maps")))
    yield visitor
    visitor.context.close()
    assert visitor.outside == []
