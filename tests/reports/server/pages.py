"""Helpers for the tests that use the pages in a real browser."""

import itertools
import os
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import expect

AXE = files("axe_playwright_python") / "axe.min.js"
TABLET = {"width": 768, "height": 1024}
PATIENCE = int(os.environ.get("PATIENCE", 600_000))  # In milliseconds. A cold cache has to be compiled first.
expect.set_options(timeout=PATIENCE)


def check_screen(page, name):
    """Check that the screen fits a tablet and is accessible. With SCREENSHOTS set, save a picture of it there."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(AXE.read_text("utf-8"))
    violations = page.evaluate("axe.run({iframes: false}).then((result) => result.violations)")
    serious = [
        f"{one['id']}: {node['html']}\n{node['failureSummary']}"
        for one in violations
        if one["impact"] in ("serious", "critical")
        for node in one["nodes"]
    ]
    assert not serious, "\n".join(serious)


# The table takes two quick clicks on one spot for a double click, so each click goes to another spot of its button.
_SPOTS = itertools.cycle({"x": 20, "y": y} for y in (5, 18, 31))


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click(position=next(_SPOTS))
    wait_for_table(page)


def wait_for_table(page):
    page.locator(".game[aria-busy=true]").wait_for(state="detached")
