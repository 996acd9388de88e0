"""Opens each kind of report in a real browser, at a phone's width, with no network."""

import html
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.reports.server.chromium import chromium, printed_pages
from tests.support import MARKUP, PRESETS

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
    "--allow-file-access-from-files",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
# The report may run no script, so a page around it does the looking.
FRAME = """<iframe src="run/report.html" style="width: 360px; border: 0" onload="
    const page = this.contentDocument;
    document.title = JSON.stringify({
        spill: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        pictures: [...page.images].map(image => image.naturalWidth),
        scripts: page.scripts.length,
        text: page.body.innerText,
    })"></iframe>"""
REPORTS = [
    "compare <script>.py =1+1.py:freeze_at=3",
    "sweep <script>.py freeze_at=2,never --against =1+1.py",
    "sweep hold-pairs pairs_kept=0..2 min_pile=2,8 --against <script>.py",
    "tournament <script>.py =1+1.py random",
    "variants =1+1.toml <script>.toml --strategy meld-early",
    "tips --strategy <script>.py --against =1+1.py",
    "advise --hand KK8854 --melds 999 --drawn --strategy <script>.py",
    "leaks <script>.py --against =1+1.py",
    "train --rules <script>.toml --save =1+1.npz --minutes 0.002",
    "tune <script>.py --against =1+1.py",
]


@pytest.mark.parametrize("line", REPORTS)
@pytest.mark.slow
def test_a_report_fits_a_phone_and_names_stay_text(command, write, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    line = line.replace("<script>", MARKUP)
    for name in (MARKUP, "=1+1"):
        write(f"{name}.py", 'BASE = "meld-early"')
        write(f"{name}.toml", f"target = {1000 * len(name)}")
    assert command(*line.split(), "--games", 2000, "--out", "run").code == 0
    for table in (tmp_path / "run").glob("*.csv"):
        assert not re.search(r'(^|,)"?=', table.read_text("utf-8-sig"), re.M), table.name
    words = [
        chromium(),
        *FLAGS,
        f"--user-data-dir={tmp_path}/profile",
        "--dump-dom",
        Path(write("frame.html", FRAME)).as_uri(),
    ]
    dom = subprocess.run(words, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search(r"<title>(.*?)</title>", dom, re.S)[1]))
    assert seen["spill"] == 0 and seen["scripts"] == 0
    assert seen["pictures"] and all(seen["pictures"])
    assert MARKUP in seen["text"] and "canasta-sim " + line.split()[0] in seen["text"]


def test_every_rule_sheet_prints_on_one_page(command, tmp_path):
    for name in PRESETS:
        assert command("rules", "show", name, "--out", tmp_path / name).code == 0
    assert printed_pages(*tmp_path.glob("*/report.html")) == {"A4": 1, "Letter": 1}
