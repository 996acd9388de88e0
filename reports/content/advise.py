"""The report of `advise`: the decisions with their reasons, the position as it was understood, and the plays.

A `move` in this file is one row of `Advice.moves`, as `itertuples` gives it. Its `Index` is its rank, from 0.
A `decision` is likewise one row of `Advice.decisions`.
"""

import json
import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reports.content.notes import INTERVAL_NOTE, POINT_NOTE, whole_games, win_points
from reports.content.positions import play_picture, position_picture, read_choice
from reports.content.provenance import provenance, rules_of
from reports.rendering.cards import UNKNOWN
from reports.rendering.document import (
    Axes,
    Document,
    Plot,
    Section,
    TextTable,
    capitalised,
    interval,
    labelled_table,
    number,
    percent_estimate,
)
from reports.rendering.plots import BLUE, GREY, ORANGE, label_rows
from simcore import Advice
from simcore.messages.text import counted
from simcore.notation.position.reading import position_from_json
from simcore.notation.why_no_take import why_no_take
from simcore.stats.verdicts import NEGLIGIBLE

QUESTIONS = {
    "pile": "Take or draw?",
    "going-out": "Go out or stay?",
    "opening": "Open or wait?",
    "melding": "What to lay?",
    "discard": "What to throw?",
}
Sentence = Callable[[Any], str]
_TOP_PLAYS_SHOWN = 5
# What happens this often is said to happen, with no figure.
_CERTAIN = 0.995


def report(advice: Advice) -> Document:
    position, shown = position_from_json(advice.position, rules_of(advice.setup)), _shown_plays(advice)
    strategy = advice.setup["strategy"]["strategy"]
    sections = [
        *_decision_sections(advice),
        Section("The position", table=labelled_table(position.in_words()), on_page=False),
        Section("The position", cards=position_picture(position), in_terminal=False),
        *_assumptions(advice),
        _plays_section(shown, strategy),
        Section(text=_closing_notes(advice, strategy, plays_left_out=len(advice.moves) - len(shown))),
        *provenance(advice.setup, [advice.setup["strategy"]], advice.command),
    ]
    how_to_ask = "add --drawn. If you typed the hand, also add the card that you drew to it"
    verdict = " ".join([*advice.warnings, _verdict(advice, how_to_ask)])
    return Document(f"Advice under {advice.setup['rules_name']}", verdict, sections)


def advice_for_browser(advice: Advice) -> Document:
    """Return a shorter report, for a page that shows the position itself and that has no options."""
    setup = advice.setup
    plays = replace(_plays_section(_shown_plays(advice), "the computer"), plot=None)
    sections = [
        *_decision_sections(advice, plain_decision_sentence),
        plays,
        *_assumptions(advice),
    ]
    verdict = _verdict(
        advice,
        "add the card that you drew to your hand, and say that you have drawn",
        plain_decision_sentence,
    )
    return Document(
        "Advice", " ".join(filter(None, [verdict, *advice.warnings, setup.get("caution")])), sections
    )


def _shown_plays(advice: Advice) -> pd.DataFrame:
    moves = advice.moves
    is_marked = moves["is_strategys"] | moves["is_played"] | moves["is_tried"]
    return moves[(moves.index < _TOP_PLAYS_SHOWN) | is_marked | moves["play"].isin(advice.decisions["rival"])]


def _assumptions(advice: Advice) -> list[Section]:
    return [Section("What was assumed", items=advice.assumed)] if advice.assumed else []


def decision_sentence(decision: Any) -> str:
    """Return the answer to a decision with its margin, such as `Take the pile: 10 points better than drawing.`"""
    answer, otherwise = capitalised(decision.answer), decision.otherwise
    if max(decision.lead_high, -decision.lead_low) < NEGLIGIBLE:
        return f"{answer}, but it hardly matters: {otherwise} is within half a point."
    if decision.lead_high < NEGLIGIBLE and decision.lead_low <= 0:
        return f"{answer}, though it is too close to call: {otherwise} could be as good, or a little better."
    if decision.too_close:
        return (
            f"{answer}, though it is too close to call: {otherwise} could be as good, "
            f"or up to {win_points(decision.lead_high)} worse."
        )
    return f"{answer}: {win_points(decision.lead)} better than {otherwise}."


def plain_decision_sentence(decision: Any) -> str:
    """Return the same for a player at the table, to whom points are what a deal scores."""
    answer = capitalised(decision.answer)
    if not _has_a_winner(decision):
        return f"{answer}, though {decision.otherwise} is about as good."
    return f"{answer}: that wins about {whole_games(100 * decision.lead, 'more')} in 100 than {decision.otherwise}."


def _verdict(advice: Advice, how_to_ask_after_draw: str, sentence: Sentence = decision_sentence) -> str:
    best = next(advice.moves.itertuples())
    if best.play == "draw" and len(advice.moves) == 1:
        return (
            f"The only play is to draw. {_why_no_take(advice)} "
            f"To ask what to play after the draw, {how_to_ask_after_draw}."
        )
    if len(advice.moves) == 1:
        return f"The only play is to {_labelled(best)}. {_why_no_take(advice)}".strip()
    takes = "take" in json.loads(best.keys)
    if takes and "pile" not in set(advice.decisions["kind"]):
        return f"You must take the pile, because the stock is empty. Best: {_labelled(best)}."
    if advice.decisions.empty:
        return f"Best: {_labelled(best)}."
    main_decision = next(advice.decisions.itertuples())
    if _is_close_but_wins_at_once(best, main_decision):
        return f"{'Take the pile and end' if takes else 'End'} the deal now, because that wins the game."
    return sentence(main_decision)


def _why_no_take(advice: Advice) -> str:
    position = position_from_json(advice.position, rules_of(advice.setup))
    if position.drawn:
        return ""
    if position.pile.endswith(UNKNOWN):
        return "The top card of the pile was not given, so it is taken to be of no use."
    return why_no_take(position.view, position.rules.options).strip()


def _is_close_but_wins_at_once(best: Any, decision: Any) -> bool:
    """Return whether the best play surely wins the game at once, but has no clear lead over playing on."""
    return bool(best.ends_deal and best.wins_game == 1 and not _has_a_winner(decision))


def _decision_sections(advice: Advice, sentence: Sentence = decision_sentence) -> list[Section]:
    """Return the best play with the reason for the main decision, and then any other decisions."""
    if advice.decisions.empty:
        return []
    main_decision, *others = advice.decisions.itertuples()
    best = next(advice.moves.itertuples())
    rival = next(advice.moves[advice.moves["play"] == main_decision.rival].itertuples())
    position = position_from_json(advice.position, rules_of(advice.setup))
    pictures = [
        play_picture(label, read_choice(move.keys, position), _ending(move).capitalize())
        for label, move in (("Best play", best), ("Compared with", rival))
    ]
    reasons = [main_decision.reason] if _has_a_winner(main_decision) else []
    has_points = sentence is decision_sentence and not _is_close_but_wins_at_once(best, main_decision)
    notes = [POINT_NOTE] if has_points else []
    sections = [
        Section(text=[*reasons, f"The whole play: {_labelled(best)}.", *notes], on_page=False),
        Section(text=[*reasons, *notes], cards=pictures, in_terminal=False),
    ]
    if others:
        rows = [
            (QUESTIONS[decision.kind], f"{sentence(decision)} {reason_if_any(decision)}".strip())
            for decision in others
        ]
        sections.append(Section("The rest of the play", table=labelled_table(rows)))
    return sections


def _has_a_winner(decision: Any) -> bool:
    return bool(not decision.too_close and decision.lead_high >= NEGLIGIBLE)


def reason_if_any(decision: Any) -> str:
    """Return the reason for a decision, unless it is too close to have one."""
    return str(decision.reason) if _has_a_winner(decision) else ""


def _labelled(move: Any, *marks: str) -> str:
    """Return a play in words, followed by what it does to the game and by any marks."""
    labels = "; ".join(filter(None, [_ending(move), *marks]))
    return f"{move.play} ({labels})" if labels else str(move.play)


def _ending(move: Any) -> str:
    """Return what a play that ends the deal does to the game, and "" for any other play."""
    if not move.ends_deal:
        return ""
    ends = "ends the deal" if "special" in json.loads(move.keys) else "goes out"
    outcomes = []
    for verb, chance in (("wins", move.wins_game), ("loses", move.loses_game)):
        if chance > _CERTAIN:
            return f"{ends} and {verb} the game"
        if chance > 1 - _CERTAIN:
            outcomes.append(f"{verb} the game {counted(round(100 * chance), 'time')} in 100")
    return f"{ends}, which {' and '.join(outcomes)}" if outcomes else f"{ends}, and the game goes on"


def _plays_section(shown: pd.DataFrame, strategy: str) -> Section:
    notes = [
        f"{INTERVAL_NOTE} 'Behind by' is how many fewer games in 100 a play wins than the best one. "
        "'Lead in this deal' is your side's score for the deal minus that of the opponents."
    ]
    if (shown["behind"] < 0).any():
        notes.append(
            "The best play was chosen on other deals than these figures come from, so that they do not flatter it. "
            "That is why a play which is about as good can be slightly ahead here."
        )
    if any(":" in play for play in shown["play"]):
        notes.append("A colon names the meld that cards go on: Q:2 means a two laid on the queens.")
    header = ("", "Play", "Chance to win the game", "Behind by", "Lead in this deal")
    table = TextTable(header, [_play_row(move, strategy) for move in shown.itertuples()], numbers_from=2)
    plot = None
    if len(shown) > 1:
        height = 1.3 + 0.45 * len(shown)
        plot = Plot(
            "plays", "The chance to win the game after each play", partial(_draw_plays, shown), height
        )
    return Section("The plays, best first", notes, table, plot)


def _play_row(move: Any, strategy: str) -> tuple[str, ...]:
    marks = {f"{strategy}'s choice": move.is_strategys, "as played": move.is_played, "yours": move.is_tried}
    behind = f"{number(100 * move.behind, 1)} ± {number(100 * (move.behind_high - move.behind), 1)}"
    return (
        str(move.Index + 1),
        _labelled(move, *(mark for mark, applies in marks.items() if applies)),
        percent_estimate(move.win_rate, move.win_rate_low, move.win_rate_high),
        behind if move.Index else "best",
        f"{number(move.points, sign=True)} ({interval(move.points_low, move.points_high, sign=True)})",
    )


def _closing_notes(advice: Advice, strategy: str, plays_left_out: int) -> list[str]:
    notes = []
    if plays_left_out:
        notes.append(f"{counted(plays_left_out, 'other play')} ranked lower; --json has them all.")
    hands = "dealt at random" if "ends_deal" not in advice.moves else "dealt to fit what the others have done"
    return [
        *notes,
        f"Each leading play was played out to the end of the deal {advice.moves['rollouts'].max():,} times; "
        "--rollouts asks for more. All met the same cards, so one can be clearly better than another even if "
        "their intervals overlap.",
        f"The advice assumes that everyone, you too, plays on as {strategy} does. Unseen cards are {hands}. "
        "The chance to win the game is worked out from the scores after this deal, going by the deals of "
        f"{advice.fitted_games:,} simulated games.",
    ]


def _draw_plays(shown: pd.DataFrame, axes: Axes) -> None:
    for place, move in enumerate(shown.itertuples()):
        colour = BLUE if move.Index == 0 else GREY if move.too_close else ORANGE
        rate, error = 100 * move.win_rate, 100 * (move.behind_high - move.behind)
        bar = [[min(error, rate)], [min(error, 100 - rate)]] if error else None
        axes.errorbar(rate, place, xerr=bar, fmt="o", color=colour, markersize=9, capsize=3, clip_on=False)
    axes.axvline(100 * shown["win_rate"].iloc[0], color=BLUE, linewidth=1, linestyle="--")
    labels = [
        textwrap.fill(play.replace("take the pile with", "take"), 34, max_lines=2) for play in shown["play"]
    ]
    label_rows(axes, labels, "Chance to win the game, %\nBlue: best. Grey: could be as good. Orange: worse.")
    left, right = axes.get_xlim()
    axes.set_xlim(max(left, 0), min(right, 100))
