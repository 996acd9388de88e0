"""Find a browser for the tests: the system's Chromium, or else the one that Playwright has installed."""

import functools
import re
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


def printed_pages(*paths):
    """Return the most pages on which any of these files prints, for each size of paper."""
    pages = {"A4": 0, "Letter": 0}
    executable = chromium()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page()
        for path in paths:
            page.goto(path.as_uri())
            for paper, most in pages.items():
                pages[paper] = max(most, len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))))
    return pages
