import json
import re
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from reports.rendering.document import percent_estimate
from simcore.storage.result_files import write_result
from tests.support import MARKUP


def test_out_writes_tables_plots_and_one_page(command, tmp_path):
    out = tmp_path / "new" / "run"
    outcome = command("compare", "meld-early", "random", "--games", "2k", "--seed", 4, "--out", out, "--json")
    assert outcome.code == 0 and json.loads((out / "result.json").read_text("utf-8")) == outcome.json
    assert pd.read_csv(out / "summary.csv").loc[0, "value"] == outcome.json["win_rate"]["value"]
    assert {path.stem for path in out.glob("*.png")} == {"margins", "convergence", "points"}
    page = (out / "report.html").read_text("utf-8")
    assert [source[:21] for source in re.findall(r'(?:src|href)="([^"]*)', page)] == [
        "data:image/png;base64"
    ] * 3
    order = [
        "meld-early is better than random",
        "How the games ended",
        "estimate settled",
        "points came from",
        "freeze_at = 20",
    ]
    assert sorted(order, key=page.index) == order
    again = command(*outcome.json["command"].split()[1:], "--json").json
    assert again["win_rate"] == outcome.json["win_rate"] and outcome.json["command"] in page


def test_out_never_overwrites_another_run_or_the_users_files(command, tmp_path, write):
    run = ("compare", "greedy", "random", "--out", tmp_path / "run", "--games")
    assert command(*run, 2).code == command(*run, 4).code == 0
    saved = (tmp_path / "run" / "result.json").read_text("utf-8")
    other = command(*run, 4, "--seed", 1)
    assert other.code == 2 and "differs in seed" in other.err
    assert (tmp_path / "run" / "result.json").read_text("utf-8") == saved
    write("mine/points.csv", "precious")
    assert command("compare", "greedy", "random", "--out", tmp_path / "mine").code == 2


def test_users_text_stays_text(command, write, tmp_path):
    escape = "" if sys.platform == "win32" else "\x1b"  # Windows allows no control code in a name.
    strategy = write(f"{MARKUP}[red]$x^${escape}.py", 'BASE = "greedy"')
    outcome = command("compare", strategy, "random", "--games", 20, "--out", tmp_path / "run")
    assert outcome.code == 0 and "[red]" in outcome.out and "\x1b" not in outcome.out
    assert MARKUP not in (tmp_path / "run" / "report.html").read_text("utf-8")
    tables = {"names": pd.DataFrame({"name": ["=1+1"], "n": [-1]})}
    write_result(tmp_path, SimpleNamespace(to_json=dict, tables=lambda: tables))
    assert (tmp_path / "names.csv").read_text("utf-8").splitlines()[1] == "'=1+1,-1"


def test_capped_games_are_shown(command):
    assert (
        "10 of the games (100.0 %) were cut short"
        in command("compare", "greedy", "random", "--games", 10, "--set", "max_deals=1").out
    )


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        ((0.531, 0.528, 0.534), "53.1 % (52.8 to 53.4)"),
        ((0.5, 0.49998, 0.50002), "50.000 % (49.998 to 50.002)"),
    ],
)
def test_an_interval_never_prints_as_a_point(estimate, text):
    assert percent_estimate(*estimate) == text
