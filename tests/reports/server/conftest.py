import pytest
from playwright.sync_api import sync_playwright

from tests.reports.server.chromium import chromium
from tests.reports.server.pages import PATIENCE, TABLET
from tests.reports.server.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport=TABLET)
    context.set_default_timeout(PATIENCE)
    context.add_init_script("try { localStorage.pace ??= 0 } catch {}")
    opened, errors = context.new_page(), []
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    context.close()
    assert not errors
