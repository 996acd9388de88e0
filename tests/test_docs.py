"""The manual's examples run, on few games."""

import re
import shlex
import shutil

import pytest

import simcore.api
from simcore.plugins.strategy import load_strategy
from tests.support import ROOT

EXPERIMENTS = ("compare", "sweep", "tournament", "variants", "tips", "tune", "run", "train", "advise")
PROGRESS_FOLDER = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize(
    "page", [page for page in PROGRESS_FOLDER if blocks(page)], ids=lambda page: page.name
)
def test_examples(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, text in blocks(page):
        if language == "python" and text.startswith('"""'):
            (tmp_path / "mine.py").write_text(text, "utf-8")
        elif language == "python":
            exec(text, {})
        elif language == "json":
            (tmp_path / "cases.jsonl").write_text(text, "utf-8")
            assert command("verify", "cases.jsonl").code == 0
        elif "[[experiment]]" in text:
            (tmp_path / "study.toml").write_text(text, "utf-8")
        elif text.startswith("hand ="):
            (tmp_path / "position.toml").write_text(text, "utf-8")
        elif language == "text":  # It needs other machines.
            continue
        elif text.startswith("[[tip]]"):
            (tmp_path / "own.toml").write_text(text, "utf-8")
        elif language == "toml" and not text.startswith("[project"):
            (tmp_path / "x.toml").write_text(text, "utf-8")
            assert command("rules" if text.startswith("base") else "strategies", "show", "x.toml").code == 0
        for line in re.findall(r"^canasta-sim (.*)", text, re.M):
            line, _, saved_as = line.partition(" > ")
            words = shlex.split(line, comments=True)
            is_long = words[0] in EXPERIMENTS or words[:2] == ["strategies", "check"]
            outcome = command(
                *words,
                *(["--games", 1000 if words[0] == "tune" or "freezing" in line else 20] if is_long else []),
            )
            assert outcome.code == 0, (line, outcome.err)
            if saved_as:
                (tmp_path / saved_as).write_text(outcome.out, "utf-8")


def test_links_and_names():
    for page in PROGRESS_FOLDER:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
    api, habits = ((ROOT / "docs" / name).read_text("utf-8") for name in ("strategy-api.md", "strategies.md"))
    between_four_and_ace = {"FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN", "JACK", "QUEEN"}
    assert {
        name for name in simcore.api.__all__ if not re.search(rf"\b{name}\b", api)
    } <= between_four_and_ace | {"View"}
    forced = (ROOT / "docs" / "expert.md").read_text("utf-8")
    assert [name for name in load_strategy("expert").plugin.parameters if f"`{name}`" not in forced] == []
    public = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert [name for name in simcore.__all__ if not re.search(rf"`{name}\b", public)] == []
    assert [name for name in load_strategy("club").plugin.parameters if f"`{name}`" not in habits] == []
