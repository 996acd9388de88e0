"""Find a browser for the tests: the system's Chromium, or else the one that Playwright has installed."""

import functools
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@functools.cache
def _find():
    if installed := next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    ):
        return installed
    with sync_playwright() as playwright:
        path = playwright.chromium.executable_path
    return path if Path(path).exists() else None


def chromium():
    """Return the browser's path. With no browser, skip the test and say how to get one."""
    if not _find():
        pytest.skip("The pages were not opened in a browser. To get one, run: playwright install chromium")
    return _find()
