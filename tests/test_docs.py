"""The manual is true and complete: its examples give the output shown, and it covers all that is public."""

import contextlib
import dataclasses
import inspect
import re

import click
import nbclient
import nbformat
import pandas as pd
import pytest

import cli
import simcore
import simcore.api
from simcore.experiments.requests import EXPERIMENTS
from tests.manual import DOCS, PAGES, ROOT
from tests.manual.examples import CODE_BLOCK, is_current, shortened_like, with_real_output
from tests.manual.tables import parameters_of, with_current_tables

OUTDATED = "The page is out of date. Run `make docs`, and read the diff."
ONE_COMPARISON = '[[experiment]]\ncommand = "compare"\nfirst = "club"\nsecond = "greedy"\ngames = 20\n'

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def reference(name):
    return (DOCS / "reference" / name).read_text("utf-8")


def section(text, heading):
    """Return what stands under a `##` heading, up to the next one."""
    assert f"\n## {heading}\n" in text, f"The page {text.splitlines()[0]!r} needs a section '## {heading}'."
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def missing_from(text, names):
    """Return those of the names that the text never mentions within backticks."""
    code = " ".join(re.findall(r"`([^`]+)`", CODE_BLOCK.sub("", text)))
    return sorted(set(names) - set(re.findall(r"[\w-]+", code)))


def prose(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    """Return the file and the anchor of each of a page's links within the repository."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def public_members(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A tiny result of every kind, by the command that gives it."""
    folder = tmp_path_factory.mktemp("results")
    (folder / "study.toml").write_text(ONE_COMPARISON, "utf-8")
    with contextlib.chdir(folder):
        return {
            "compare": simcore.compare(
                "club", "greedy", games=20, per_game=True, per_deal=True, per_turn=True
            ),
            "odds": simcore.odds("took", strategy="club", games=20),
            "playbook": simcore.playbook(size=3, games=400),
            "sweep": simcore.sweep("club", {"freeze_at": [4, 10]}, games=20),
            "tournament": simcore.tournament("club", "greedy", games=20),
            "variants": simcore.variants("classic", "bga", games=20, time_limit=60),
            "tips": simcore.tips("hold-a-pair", strategy="club", games=20),
            "tune": simcore.tune("club", params="freeze_at", games=1000),
            "train": simcore.train("net.npz", games=20),
            "advise": simcore.advise(hand="KK 88 5 4 2", melds="999 QQQQ", pile="7 K", rollouts=20),
            "review": simcore.review(next(simcore.replay("club", "club", set={"max_deals": 1})), seat=0),
            "leaks": simcore.leaks("club", games=20),
            "guide": simcore.guide(set={"max_deals": 1}, games=20),
            "lesson": simcore.lesson("when-to-go-out", hands=1),
            "run": simcore.run_study("study.toml"),
        }


@every_page
@pytest.mark.slow
def test_examples_show_their_real_output(page, tmp_path):
    text = page.read_text("utf-8")
    assert with_real_output(text, tmp_path) == text, OUTDATED


@every_page
def test_generated_tables_are_current(page):
    text = page.read_text("utf-8")
    assert with_current_tables(text) == text, OUTDATED


@every_page
def test_links_resolve(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken, ", ".join(broken)


def test_the_contents_page_lists_every_page():
    listed = {target for target, _ in links(DOCS / "README.md")}
    assert [page for page in PAGES if page.name != "README.md" and page.resolve() not in listed] == []


@pytest.mark.parametrize("name", cli.canasta_sim.commands)
def test_every_command_option_is_documented(name):
    command, text = cli.canasta_sim.commands[name], reference("commands.md")
    subcommands = getattr(command, "commands", {})
    options = [
        spelling
        for part in (command, *subcommands.values())
        for option in part.params
        if isinstance(option, click.Option) and not option.hidden
        for spelling in option.opts
    ]
    documented = section(text, f"`{name}`") + section(text, "Shared options")
    assert missing_from(documented, [*subcommands, *options]) == []


@pytest.mark.slow
def test_every_json_key_is_documented(results):
    assert EXPERIMENTS.keys() <= results.keys(), "Add a small result to the fixture `results`."
    text = reference("commands.md")
    for command, result in results.items():
        documented = section(text, f"`{command}`") + section(text, "Shared JSON keys")
        assert missing_from(documented, result.to_json()) == [], command


@pytest.mark.slow
def test_every_dataframe_column_is_documented(results):
    text = reference("dataframes.md")
    for result in results.values():
        documented = section(text, f"`{type(result).__name__}`")
        for name in public_members(result):
            frame = getattr(result, name)
            if isinstance(frame, pd.DataFrame):
                assert (
                    missing_from(
                        documented + reference("facts.md") * (name == "per_turn"), [name, *frame.columns]
                    )
                    == []
                ), name


@pytest.mark.slow
def test_every_measure_is_documented(results):
    comparison = results["compare"]
    tables = (comparison.summary, comparison.points, comparison.habits, comparison.play)
    measures = [*(row for table in tables for row in table.index), *results["variants"].measures["measure"]]
    assert missing_from(reference("dataframes.md"), measures) == []


@pytest.mark.slow
def test_every_result_shows_itself_in_a_notebook(results):
    for name, result in results.items():
        page = result._repr_html_()
        assert 'class="verdict"' in page and "<script" not in page and "<body" not in page, name
        assert result.plot()._repr_png_().startswith(b"\x89PNG"), name


@pytest.mark.slow
def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "questions.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    shown = [
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        for kind in output.get("data", ())
    ]
    assert shown.count("image/png") >= 2 and shown.count("text/html") >= 3


def test_every_member_and_column_of_a_saved_run_is_documented(tmp_path):
    simcore.compare("club", "greedy", games=20, out=tmp_path / "run", keep_games=True)
    run, text = simcore.load_run(tmp_path / "run"), reference("dataframes.md")
    assert missing_from(section(reference("python-api.md"), "Saved runs"), public_members(run)) == []
    assert missing_from(section(text, "`SavedRun`"), run.matchups.columns) == []
    assert missing_from(text, run.games().columns) == []


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_is_in_the_manuals_lists(name):
    assert f"(#{name})" in reference("commands.md"), "Link to its section from the top of commands.md."
    assert f"`{name}(" in reference("python-api.md"), "Give its signature in python-api.md."
    in_studies = f"| `{name}` |" in section(reference("file-formats.md"), "Study files")
    assert in_studies == EXPERIMENTS[name].can_be_in_study, "See the table of studies in file-formats.md."


def test_every_public_name_is_documented():
    names = list(simcore.__all__)
    for name in simcore.__all__:
        thing = getattr(simcore, name)
        if inspect.isfunction(thing):
            names += inspect.signature(thing).parameters
        elif dataclasses.is_dataclass(thing):
            names += [field.name for field in dataclasses.fields(thing)]
    assert missing_from(reference("python-api.md"), names) == []


def test_every_name_for_strategies_is_documented():
    names = [*simcore.api.__all__, *public_members(simcore.api.View)]
    assert missing_from(reference("strategy-api.md"), names) == []


@pytest.mark.parametrize("strategy", ["meld-early", "hold-pairs", "club", "expert"])
def test_every_parameter_is_documented(strategy):
    documented = section(reference("strategies.md"), f"`{strategy}`")
    assert missing_from(documented, parameters_of(strategy)) == []


def test_the_parameters_that_master_adds_to_expert_are_documented():
    added = parameters_of("master").keys() - parameters_of("expert").keys()
    assert missing_from(section(reference("strategies.md"), "`master`"), added) == []


@pytest.mark.parametrize(
    ("shown", "real", "agrees"),
    [
        ("A wins\n60 %.\n", "A  wins 60 %.\n", True),
        ("A wins 60 %.\n", "A wins 61 %.\n", False),
        ("A wins.\n", "A wins.\n\nMore.\n", False),
        ("A wins.\n\n...\n", "A wins.\n\nMore.\n", True),
        ("A wins.\n\n...\n", "B wins.\n\nMore.\n", False),
        ("Played in 0.3 s, 6,092 games a second.\n", "Played in 12.0 s, 95 games\na second.\n", True),
        ("See 'a b/report.html'\n", 'See "a b\\report.html"\n', True),
    ],
)
def test_how_output_is_compared(shown, real, agrees):
    assert is_current(shown, real) == agrees


def test_a_rewrite_keeps_as_much_output_as_the_page_showed():
    real = "Title\n\nOne\nTwo\n\nEnd\n"
    assert shortened_like("old\n", real) == real
    assert shortened_like("old\n\nold\n\n...\n", real) == "Title\n\nOne\nTwo\n\n...\n"
    assert shortened_like("old\nold\nold\n...\n", real) == "Title\n\nOne\n...\n"


def test_wrong_python_output_is_rewritten(tmp_path):
    page = "```pycon\n>>> one = 1\n```\n\n```pycon\n>>> one + 1\n{}\n```\n"
    assert with_real_output(page.format(3), tmp_path) == page.format(2)
