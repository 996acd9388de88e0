"""Record what a release stores and offers, for the tests beside this file to hold later versions to.

Run it with a checkout of the release first on the path:

    PYTHONPATH=RELEASE python tests/upgrades/release.py tests/upgrades/0.2.0.zip
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import pkgutil
import random
import re
import shutil
import sys
import tempfile
from collections import ChainMap
from pathlib import Path

import click
import pytest

import cli
import simcore
import simcore.api
import strategies
from tests.manual import PAGES
from tests.reports.server.server import Seat, Server

# The command line of each saved run, by its folder. A later run may use the file that an earlier one saves.
RUNS = {
    "compare": "compare club greedy --games 600 --keep-games",
    "uneven": "compare club:freeze_at=4 random --rules house.toml --start-scores 0:900 --games 100",
    "plug-in": "compare mine.py hold-pairs --rules american --games 100",
    "expert": "compare expert club --rules classic-3 --games 30",
    "sweep": "sweep club freeze_at=4,never --against greedy --games 100",
    "tournament": "tournament club meld-early random --games 100",
    "variants": "variants classic bga --games 100",
    "tips": "tips open-early own-tips.toml --strategy club --against greedy --games 100",
    "american-tips": "tips --rules american --strategy club --against greedy --games 20",
    "tune": "tune club --against greedy --games 2000 --save tuned.toml",
    "tuned": "compare tuned.toml greedy --games 100",
    "train": "train --from nothing --set target=500 --games 8 --save net.npz",
    "trained": "compare net.npz greedy --set target=500 --games 100",
    "advise": "advise position.toml --strategy club --rollouts 20",
    "study": "run study.toml",
}
# Version 0.1.0 had none of these.
LATER_RUNS = {
    "league": "compare club greedy --rules american-league --games 100",
    "timed": "variants classic bga --time-limit 45 --games 100",
    "review": "review short.jsonl --seat 0",
    "leaks": "leaks greedy --games 100",
    "guide": "guide --set target=1000 --games 20",
}
# Commands that save nothing, by a name for their JSON.
QUESTIONS = {
    "records": "replay mine.py club --rules american --game 3",
    "verify": "verify records.jsonl",
    "advise-record": "advise records.jsonl --deal 1 --turn 9 --strategy club --rollouts 4",
    "check": "check --hand QQKK265 --pile 29Q --take QQ,KK2 --discard 5",
    "illegal": "check --hand QQ5 --meld QQ --discard 5",
    "score": "score --melds KKKKK22,999 --hands 45A --threes 3r --went-out",
    "rules": "rules",
    "rules-show": "rules show house.toml",
    "rules-options": "rules show --options",
    "rules-diff": "rules diff classic bga",
    "strategies": "strategies",
    "strategies-show": "strategies show expert",
    "strategies-check": "strategies check hold-pairs --rules classic --games 20",
    "bench": "bench --games 20",
    "dry-run": "run study.toml --dry-run",
}


def answer(line):
    """Return the JSON that a command line prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert cli.run([*line.split(), "--json"]) in (0, 1), line
    return json.loads(printed.getvalue())


def losses(old, new, exact, path=""):
    """Yield the path of each key of `old` that `new` lacks or, if `exact`, holds with another value."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from losses(old[key], new[key], exact, f"{path}/{key}") if key in new else [f"{path}/{key}"]
    elif (
        not exact and path == "/moves"
    ):  # The plays may come in another order, and each has only its own keys.
        yield from losses(dict(ChainMap(*old)), dict(ChainMap(*new)), exact, path)
    elif isinstance(old, list) and isinstance(new, list) and (len(old) == len(new) or not exact):
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from losses(*pair, exact, f"{path}/{index}")
    elif isinstance(old, dict | list) or (exact and old != pytest.approx(new)):
        yield path


def missing_from(archive):
    """Return what a release offered and this version does not, but for the defaults that the changelog names."""
    changed_defaults = {
        "simcore.variants(keyword: strategy='club')",
        "simcore.leaks(keyword: against='expert')",
    }
    offered = set(archive.read("surface.txt").decode().splitlines())
    # A result's fields have no defaults, which no program could see except on its class.
    lost = {
        line
        for line in offered - public_surface() - changed_defaults
        if not line.endswith((" = False", " = True"))
    }
    # A program is promised only the names that the manual shows.
    manual = " ".join(page.read_text("utf-8") for page in PAGES)
    return {line for line in lost if line.startswith("canasta-sim") or _last_name(line) in manual}


def _last_name(line):
    """Return the name that a line of the surface is about, such as `hand` for `simcore.api.View.hand`."""
    return re.split(r"[( ]", line)[0].rpartition(".")[2]


def public_surface():
    """Return one line of text for each public name, argument, member and command option."""
    lines = set()
    for module in (simcore, simcore.api):
        for name in module.__all__:
            lines.update(_describe(f"{module.__name__}.{name}", getattr(module, name)))
    for found in pkgutil.walk_packages(strategies.__path__, "strategies."):
        if not found.name.startswith("strategies.expert."):
            for name, thing in vars(importlib.import_module(found.name)).items():
                if inspect.isfunction(thing) and name[0] != "_":
                    lines.update(_describe(f"{found.name}.{name}", thing))
    rules = simcore.api.View.rules.fget.__annotations__["return"]
    lines.update(f"view.rules.{name}" for name in rules.layout)
    lines.update(_options("canasta-sim", cli.canasta_sim))
    return lines


def _describe(name, thing):
    yield name
    if inspect.isfunction(thing):
        for place, argument in enumerate(inspect.signature(thing).parameters.values()):
            where = "keyword" if argument.kind == argument.KEYWORD_ONLY else place
            default = "" if argument.default is argument.empty else f"={argument.default!r}"
            yield f"{name}({where}: {argument.name}{default})"
    elif isinstance(thing, int):
        yield f"{name} = {thing}"
    elif inspect.isclass(thing) and not issubclass(thing, BaseException):
        fields = (
            [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        )
        for member in {*dir(thing), *fields}:
            if not member.startswith("_"):
                yield from _describe(f"{name}.{member}", getattr(thing, member, None))
    elif inspect.ismodule(thing):
        for member, function in vars(thing).items():
            if inspect.isfunction(function) and function.__module__ == thing.__name__:
                yield from _describe(f"{name}.{member}", function)


def _options(name, command):
    yield name
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            yield from (f"{name} {option}" for option in parameter.opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _options(f"{name} {word}", inner)


def record_browser_folder():
    """Keep a rule set, a game in play, a finished game and a question, and return what the server says of them."""
    server = Server(Path("home").absolute())
    server.use_rules("american-league", max_deals=1)
    finished, unfinished = Seat(server, seed=1), Seat(server, seed=2)
    finished.play_until("over", random.Random(0))
    for _ in range(20):
        unfinished.play_a_step(random.Random(0))
    run = server.wait_for(
        server.post("questions", kind="styles", first="club", second="greedy", effort="quick")
    )
    paths = [
        f"games/{finished.id}",
        f"games/{finished.id}/record",
        f"games/{unfinished.id}",
        f"runs/{run['id']}",
    ]
    answers = {path: server.get(path) for path in paths}
    server.stop()
    return answers


def record_release(archive):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(Path(__file__).with_name("files"), ".", dirs_exist_ok=True)
        Path("short.jsonl").write_text(json.dumps(answer("replay greedy club --set max_deals=1")))
        answers = {name: answer(f"{line} --out {name}") for name, line in (RUNS | LATER_RUNS).items()}
        answers["browser"] = record_browser_folder()
        Path("records.jsonl").write_text(json.dumps(answer(QUESTIONS["records"])) + "\n")
        answers |= {name: answer(line) for name, line in QUESTIONS.items()}
        Path("answers.json").write_text(json.dumps(answers))
        Path("surface.txt").write_text("\n".join(sorted(public_surface())))
        for drawn in [*Path().rglob("*.png"), *Path().rglob("*.html")]:
            drawn.unlink()
        shutil.make_archive(str(archive.with_suffix("")), "zip")


if __name__ == "__main__":
    record_release(Path(sys.argv[1]).resolve())
