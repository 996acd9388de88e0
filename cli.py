"""The `canasta-sim` command: options in, one library call, one report out. Heavy imports wait until used."""

import os
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import click

import simcore
from reports.command_line.options import (
    Group,
    as_path,
    cards,
    common,
    compile_option,
    experiment_options,
    games_option,
    has_melded_option,
    is_bare,
    jobs_option,
    means_of,
    means_options,
    name_page,
    option_group,
    out_option,
    print_result,
    progress,
    rules_options,
    run_and_report,
    run_plan,
    seed_option,
    set_option,
    start_option,
)
from reports.rendering.streams import guard_standard_streams
from simcore.errors import BadInput, StrategyFailure
from simcore.parsing import assignments
from simcore.shell import shell_command
from simcore.text import printable

FOUND_ILLEGAL, BAD_INPUT, STRATEGY_FAILED, INTERRUPTED = 1, 2, 3, 130


@click.group(
    cls=Group,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda word: word.lower().replace("_", "-"),
    },
)
@click.version_option(simcore.__version__, prog_name="canasta-sim")
@compile_option
def canasta_sim() -> None:
    """Find out what wins at Canasta, by playing millions of games.

    \b
    Start with:  canasta-sim compare meld-early hold-pairs
    """


@canasta_sim.command()
@click.argument("first")
@click.argument("second")
@experiment_options("100k")
def compare(**options: Any) -> None:
    """Which strategy is better, by how much, and why?

    A strategy is a name or a file, then optionally :param=value,param=value. A+B seats two as partners.
    """
    from simcore.experiments.compare import plan_comparison

    run_plan(plan_comparison, **options)


@canasta_sim.command()
@click.argument("strategy")
@click.argument("values", nargs=-1, required=True, metavar="PARAM=V,V,...")
@click.option(
    "--against", multiple=True, metavar="B", help="An opponent; may be repeated. [the strategy itself]"
)
@experiment_options("a matchup; about a million in all")
def sweep(values: tuple[str, ...], **options: Any) -> None:
    """Which setting of one or two parameters is best?

    \b
    canasta-sim sweep club freeze_at=2..20:2,never --against club
    """
    from simcore.experiments.sweep import plan_sweep

    run_plan(plan_sweep, values=assignments(values, "freeze_at=4,8"), **options)


@canasta_sim.command()
@click.argument("strategies", nargs=-1, required=True)
@experiment_options("a pairing; about a million in all")
def tournament(**options: Any) -> None:
    """How do these strategies rank, and who beats whom?"""
    from simcore.experiments.tournament import plan_tournament

    run_plan(plan_tournament, **options)


@canasta_sim.command()
@click.argument("rule_sets", nargs=-1, required=True, metavar="RULES RULES...")
@click.option("--strategy", default="club", metavar="A", help="Plays every seat. [club]")
@click.option(
    "--weaker", default="greedy", metavar="B", help="Its opponent in the measure of skill. [greedy]"
)
@click.option("--each-change", is_flag=True, help="Also take the differences one option at a time.")
@click.option("--retune", is_flag=True, help="First tune the strategy, or train expert, for each rule set.")
@experiment_options("a matchup; about a million in all", set_option)
def variants(**options: Any) -> None:
    """What does this house rule do to the game?

    Each rule set is compared with the first. --set changes them all.
    """
    from simcore.experiments.variants import plan_variants

    run_plan(plan_variants, **options)


@canasta_sim.command()
@click.argument("names", nargs=-1, metavar="[NAME | FILE.toml]...")
@click.option("--all", is_flag=True, help="Every tip that applies, not only the main ones.")
@click.option(
    "--strategy", multiple=True, metavar="A", help="Who follows the tips; may be repeated. [club, expert]"
)
@click.option(
    "--against", multiple=True, metavar="B", help="An opponent; may be repeated. [itself, and greedy]"
)
@experiment_options("a matchup; about a million in all")
def tips(**options: Any) -> None:
    """Is the usual advice true?"""
    from simcore.experiments.tips import plan_tips

    run_plan(plan_tips, **options)


@canasta_sim.command()
@click.argument("strategy")
@click.option(
    "--against", multiple=True, metavar="B", help="An opponent; may be repeated. The start always is one."
)
@click.option("--params", multiple=True, metavar="A,B", help="Search only these parameters. [all]")
@click.option("--save", metavar="FILE.toml", callback=as_path, help="Write the result, to use as a strategy.")
@option_group(
    rules_options,
    games_option("2m, the whole budget; at least 1000"),
    seed_option,
    start_option,
    means_options,
)
def tune(**options: Any) -> None:
    """What are the best parameters for these rules?"""
    from simcore.experiments.tune import plan_tuning

    run_plan(plan_tuning, **options)
    if options["save"]:
        click.echo(f"\nThe tuned strategy is in {printable(str(options['save']))}", err=options["as_json"])


@canasta_sim.command()
@click.option(
    "--save", required=True, metavar="FILE.npz", callback=as_path, help="Write the net, to use as a strategy."
)
@click.option(
    "--from", "start", default="nearest", metavar="NET", help="nearest, nothing or a FILE.npz. [nearest]"
)
@click.option("--minutes", metavar="M", help="A budget of time, in place of --games or beside it.")
@option_group(rules_options, games_option("200k, of self-play"), seed_option, jobs_option, out_option, common)
def train(**options: Any) -> None:
    """Teach expert a rule set by self-play.

    If it is stopped, the same command goes on.
    """
    from simcore.experiments.train import plan_training

    run_plan(plan_training, **options)
    click.echo(f"\nThe trained strategy is in {printable(str(options['save']))}", err=options["as_json"])


@canasta_sim.command("run")
@click.argument("file", metavar="STUDY.toml", callback=as_path)
@click.option("--dry-run", is_flag=True, help="Check it, list its matchups and estimate the time.")
@option_group(games_option("each experiment's own"), means_options)
def run_study(file: Path, dry_run: bool, games: str | None, as_json: bool, **options: Any) -> None:
    """Run a file of experiments as one batch."""
    from reports.content.dry_run import estimate_document
    from simcore.studies.dry_run import estimate
    from simcore.studies.study import CheckedStudy

    study = CheckedStudy(file, games, means_of(options))
    if dry_run:
        with progress(as_json):
            found = estimate(study)
        print_result(found, estimate_document(found), as_json)
        return
    run_and_report(study.run, study.means.out, as_json)
    if study.worst_failure:
        sys.exit(STRATEGY_FAILED if isinstance(study.worst_failure, StrategyFailure) else BAD_INPUT)


@canasta_sim.command()
@click.argument("folder", metavar="DIR", callback=as_path)
@common
def report(folder: Path, as_json: bool) -> None:
    """Draw a saved run again, without playing."""
    from reports.content import results

    saved = simcore.load_run(folder)
    result, page = saved.result, None
    try:
        if saved.finished or saved.experiment == "study":
            page = results.draw(folder, result)
    finally:  # The answer is shown even if the folder cannot be written.
        if saved.finished:
            print_result(result.to_json(), results.document_of(result), as_json)
        else:
            print_result(*results.unfinished(saved), as_json)
    if page:
        name_page(page, as_json)


@canasta_sim.command()
@click.argument("first")
@click.argument("second")
@click.option("--game", metavar="K", help="The game's number, from 0, or a range K-L. [0]")
@option_group(rules_options, seed_option, start_option, common)
@option_group(click.option("--games", hidden=True), click.option("--jobs", hidden=True, expose_value=False))
def replay(game: str | None, games: str | None, as_json: bool, **matchup: Any) -> None:
    """What happened in that game of a comparison?

    Give the comparison's strategies, rules, seed and starting scores. With --json, each game is one line that
    `verify` can read.
    """
    from reports.content.replay import transcript
    from reports.rendering.terminal import json_text
    from simcore.execution.recording import record_games
    from simcore.experiments.framework.options import read_matchup
    from simcore.experiments.replay import read_game_numbers

    if games and game is None:
        warnings.warn(
            "--games has no effect here, so this is game 0. To choose one, give --game.", stacklevel=1
        )
    out = sys.stdout
    with progress(as_json):
        for log in record_games(read_matchup(**matchup), read_game_numbers("0" if game is None else game)):
            if not as_json:
                click.echo("\n".join(transcript(log)) + "\n")
            if log.failure:
                raise log.failure
            if as_json:
                click.echo(json_text(log.record(), one_line=True), out)


@canasta_sim.command()
@click.argument("source", required=False, metavar="[POSITION.toml | GAMES.jsonl]", callback=as_path)
@cards("--hand", "Your cards. Nothing else is required.")
@click.option(
    "--drawn", is_flag=True, default=None, help="You have drawn. Otherwise: should you take the pile?"
)
@cards("--melds", "Your side's melds, like 'KKK2 999'.")
@cards("--their-melds", "The other side's; part several sides with /.")
@cards("--pile", "From the bottom to the top, with ? for a card forgotten.")
@click.option("--score", metavar="N", help="Your side's total when the deal began. [0]")
@click.option("--their-score", metavar="N", help="Theirs; for several sides, like 900:1500. [0]")
@has_melded_option
@click.option("--stock", metavar="N", help="The cards left in the stock.")
@click.option("--hand-sizes", metavar="N,N,N", help="The others', in order of play; ? for one unknown.")
@click.option("--talon-sizes", metavar="N,N,N", help="Likewise, the talons that wait for their next turns.")
@cards("--threes", "The bonus threes that your side has tabled.")
@cards("--their-threes", "Theirs.")
@cards("--known", "Cards known to be in the others' hands, in order of play, like 'KK / / 9'.")
@cards("--shown", "Cards in your hand that the others saw you pick up.")
@cards(
    "--discarded",
    "What each player has thrown in this deal, yours first and latest last, like '4 5 / 9 / K / 6'.",
)
@click.option(
    "--others-melded", metavar="YES,NO,NO", help="Whether each other player has laid cards himself."
)
@click.option("--deals-played", metavar="N", help="The deals of this game that are over. [0]")
@click.option("--game", metavar="K", help="In a file of records, the game. [the first]")
@click.option("--deal", metavar="N", help="In a record, the deal, from 1. [1]")
@click.option("--turn", metavar="N", help="In that deal, the turn, as replay numbers it.")
@click.option(
    "--try", "tries", multiple=True, metavar="PLAY", help="Also try this, like 'lay KKK, discard 4'."
)
@click.option("--strategy", default="expert", metavar="A", help="Plays on in every seat. [expert]")
@click.option("--rollouts", "--games", metavar="N", help="For each leading play. [a few seconds' worth]")
@click.option("--rules", metavar="RULES", help="A preset or a TOML file. [classic]")
@option_group(set_option, seed_option, jobs_option, out_option, common)
def advise(as_json: bool, set: dict[str, str], **options: Any) -> None:
    """What should I play here?

    \b
    canasta-sim advise --hand "A Q 777 5555 444" --pile "9 K 6" --their-melds JJJ2 --drawn
    """
    from simcore.experiments.advise import plan_advice

    means = means_of(options)
    run_and_report(lambda: means.conduct(plan_advice(set=set or None, **options)), means.out, as_json)


@canasta_sim.command()
@cards("--hand", "As after the draw; or, with --take, as before taking the pile.")
@cards("--melds", "The side's melds on the table, like 'KKK2 999'.")
@cards("--their-melds", "The other sides' melds.")
@cards("--pile", "From the bottom to the top.")
@click.option("--score", metavar="N", help="The side's total when the deal began. [0]")
@has_melded_option
@cards(
    "--take",
    "Take the pile, laying these from the hand with its top card; '' for none.",
    is_flag=False,
    flag_value="",
)
@cards("--meld", "Lay these in this turn. Wilds alone name their meld, like K:2.")
@cards("--discard", "Throw this card.")
@click.option("--special", is_flag=True, help="Show the hand as a special hand.")
@click.option("--pass", is_flag=True, help="Leave the pile when the stock is empty.")
@option_group(rules_options, common)
def check(as_json: bool, **case: Any) -> None:
    """Is this turn legal?

    \b
    canasta-sim check --hand "QQ KK 2 6 5" --pile "2 9 Q" --take "QQ KK2" --discard 5
    """
    from reports.content.check import turn_document

    with progress(as_json):
        result = simcore.check(case)
    print_result(result, turn_document(result), as_json)
    sys.exit(0 if result["legal"] else FOUND_ILLEGAL)


@canasta_sim.command()
@cards("--melds", "The side's melds, like 'KKKKK22 999'.")
@cards("--hands", "What a player still holds; repeat it for each, or part them with /.")
@cards("--threes", "The bonus threes that the side has tabled.")
@click.option(
    "--went-out", is_flag=False, flag_value="out", metavar="out|concealed", help="If this side went out."
)
@cards("--special-hand", "Score these 14 cards as a special hand instead.")
@option_group(rules_options, common)
def score(as_json: bool, **case: Any) -> None:
    """What does this deal score for one side?

    \b
    canasta-sim score --melds "KKKKK22 999" --hands "4 5 A" --threes 3r --went-out
    """
    from reports.content.score import score_document

    with progress(as_json):
        result = simcore.score(case)
    if as_json:  # Otherwise they stand beside the score.
        for warning in result["warnings"]:
            warnings.warn(warning, stacklevel=1)
    print_result(result, score_document(result), as_json)


@canasta_sim.command()
@click.argument("file", callback=as_path)
@common
def verify(file: Path, as_json: bool) -> None:
    """Judge a file of turns, scores and game records.

    Each line is one JSON object, of at most 16,000,000 characters.
    """
    from reports.content.verify import verified_line, verified_total
    from reports.rendering.terminal import json_text

    counts: Counter[int] = Counter()
    with progress(False):
        for line in simcore.verify(file):
            counts[0 if line["ok"] else BAD_INPUT if "error" in line else FOUND_ILLEGAL] += 1
            if as_json:
                click.echo(json_text(line, one_line=True))
            if not line["ok"]:
                click.echo(verified_line(line), err=as_json or "error" in line)
    click.echo(verified_total(counts[0], counts[FOUND_ILLEGAL], counts[BAD_INPUT]), err=as_json)
    sys.exit(max(counts))


@canasta_sim.group(cls=Group, invoke_without_command=True)
@common
@click.pass_context
def rules(context: click.Context, as_json: bool) -> None:
    """List, print, compare and start rule sets."""
    from reports.content.rules import preset_list

    if is_bare(context, as_json):
        print_result(*preset_list(), as_json)


@rules.command("show")
@click.argument("name", metavar="[RULES]", default="classic")
@click.option(
    "--options", is_flag=True, help="List every option with its value and meaning, in place of the sheet."
)
@option_group(set_option, common)
def rules_show(name: str, options: bool, set: dict[str, str], as_json: bool) -> None:
    """Print a rule set in plain words."""
    from reports.content.rules import option_list, shown
    from simcore.rules.loading import load_rules

    loaded = load_rules(name, set)
    print_result(*(option_list(loaded.options) if options else shown(loaded)), as_json)


@rules.command("diff")
@click.argument("first")
@click.argument("second")
@option_group(set_option, common)
def rules_diff(first: str, second: str, set: dict[str, str], as_json: bool) -> None:
    """Show what differs between two rule sets. --set changes both."""
    from reports.content.rules import difference
    from simcore.rules.loading import load_rules

    print_result(*difference(load_rules(first, set), load_rules(second, set)), as_json)


@rules.command("new")
@click.argument("file", callback=as_path)
@click.option("--from", "base", default="classic", metavar="RULES", help="The rules to start from. [classic]")
@option_group(set_option, common)
def rules_new(file: Path, base: str, set: dict[str, str], as_json: bool) -> None:
    """Start a commented TOML file of house rules."""
    from reports.rendering.document import Document
    from simcore.rules.loading import load_rules
    from simcore.rules.template import write_rule_file

    write_rule_file(file, load_rules(base, set))
    print_result(
        {"file": str(file)},
        Document(f"Wrote {file}. Edit it, then give it to --rules or `rules show`."),
        as_json,
    )


@canasta_sim.group(cls=Group, invoke_without_command=True)
@common
@click.pass_context
def strategies(context: click.Context, as_json: bool) -> None:
    """List, explain, start and check strategies."""
    from reports.content.strategies import strategy_list

    if is_bare(context, as_json):
        print_result(*strategy_list(), as_json)


@strategies.command("show")
@click.argument("strategy")
@option_group(rules_options, common)
def strategies_show(strategy: str, rules: str, set: dict[str, str], as_json: bool) -> None:
    """Explain a strategy and its parameters."""
    from reports.content.strategies import shown
    from simcore.plugins.strategy import load_strategy
    from simcore.rules.loading import load_rules

    print_result(*shown(load_strategy(strategy), load_rules(rules, set)), as_json)


@strategies.command("new")
@click.argument("file", callback=as_path)
@common
def strategies_new(file: Path, as_json: bool) -> None:
    """Start a short, commented plug-in that runs as it is."""
    from reports.rendering.document import Document
    from simcore.plugins.starter import write_starter

    write_starter(file)
    print_result(
        {"file": str(file)},
        Document(
            f"Wrote {file}. Try it with: {shell_command(['canasta-sim', 'compare', str(file), 'greedy'])}"
        ),
        as_json,
    )


@strategies.command("check")
@click.argument("strategy")
@click.option("--rules", metavar="RULES", help="Only these rules. [every preset that it claims]")
@option_group(set_option, games_option("1000 a trial"), seed_option, jobs_option, common)
def strategies_check(as_json: bool, **options: Any) -> None:
    """Look for illegal moves, unrepeatable play and idle parameters."""
    from reports.content.strategies import check_document
    from simcore.experiments.check_strategy import check_strategy

    try:
        with progress(as_json):
            result = check_strategy(**options)
    except KeyboardInterrupt as stop:
        if so_far := getattr(stop, "result", None):
            print_result(so_far, check_document(so_far), as_json)
        raise
    print_result(result, check_document(result), as_json)
    sys.exit(0 if result["ok"] else FOUND_ILLEGAL if result["legal"] else STRATEGY_FAILED)


@canasta_sim.command()
@click.argument("strategy", default="greedy")
@option_group(rules_options, games_option("100k"), seed_option, jobs_option, common)
def bench(as_json: bool, **options: Any) -> None:
    """How fast is this machine?"""
    from reports.content.bench import bench_document
    from simcore.experiments.bench import bench as run_bench

    with progress(as_json):
        result = run_bench(**options)
    print_result(result, bench_document(result), as_json)


def _complain(kind: str, message: object) -> None:
    """Print a warning or an error, with nothing in it that a terminal would obey."""
    lines = map(printable, str(message).split("\n"))
    click.echo(f"{kind}: " + "\n".join(lines), err=True)


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain("Warning", message)
            # On Windows, click would otherwise expand * (a joker) and ? (an unknown card) into file names.
            code = canasta_sim.main(
                arguments, "canasta-sim", standalone_mode=False, windows_expand_args=False
            )
            return int(code or 0)
    except SystemExit as stop:
        return int(stop.code or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (BadInput, StrategyFailure) as error:
        _complain("Error", error)
        return BAD_INPUT if isinstance(error, BadInput) else STRATEGY_FAILED
    except (KeyboardInterrupt, click.Abort):
        click.echo("Interrupted.", err=True)
        return INTERRUPTED


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on our cores.
    guard_standard_streams()
    code = run()
    if code in (INTERRUPTED, STRATEGY_FAILED):
        # A thread may be stuck in a plug-in's endless loop, and an ordinary exit would wait for it.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    sys.exit(code)
