"""The report of `review`: the chance of winning through a game, its biggest mistakes, and how much of it was luck.

A `decision` in this file is one row of `Review.decisions`, as `itertuples` gives it.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from reports.content.notes import KIND_NAMES, POINT_NOTE, win_points
from reports.content.positions import case_picture, read_case
from reports.content.provenance import provenance, rules_of, scores_text
from reports.content.table.words import seat_names
from reports.rendering.document import (
    Axes,
    Document,
    Plot,
    Section,
    TextTable,
    labelled_table,
    number,
    percent,
)
from reports.rendering.plots import BLUE, GREY, ORANGE, legend_above, plot_label
from simcore import Review
from simcore.advice.decisions import KINDS
from simcore.advice.grading import BLUNDER, DECIDED, DOUBTFUL, FINE, GRADES, LEAST_LOSSES, MISTAKE
from simcore.messages.text import counted, listed

_MISTAKES_SHOWN = 5
_MOST_LISTED = 20
_GRADES_NOTE = (
    f"A play is doubtful if it loses {win_points(LEAST_LOSSES[DOUBTFUL])}, a mistake from "
    f"{win_points(LEAST_LOSSES[MISTAKE])} and a blunder from {win_points(LEAST_LOSSES[BLUNDER])}, and then only if "
    "the loss is beyond doubt. Each is judged from what the player could know, never from the hidden cards, and "
    "as if everyone played on as {} does. Each kind of decision in a turn is charged what it cost, given the "
    "choices before it."
)


def report(review: Review) -> Document:
    setup = review.setup
    costly = costly_decisions(review)
    plot = Plot("chances", "The chance of winning through the game", partial(_draw_chances, review), 3.4)
    sections = [
        Section(text=[POINT_NOTE, *luck_sentences(review)], plot=plot if len(review.chances) > 1 else None),
        Section("Points lost, by kind of decision", table=_kinds_table(review)),
    ]
    for decision in costly.head(_MISTAKES_SHOWN).itertuples():
        sections += _mistake_sections(decision, review)
    if len(costly) > _MISTAKES_SHOWN:
        sections.append(_list_section(costly[_MISTAKES_SHOWN:], review))
    sections.append(Section(text=[_GRADES_NOTE.format(setup["strategy"]["strategy"])]))
    sections += provenance(setup, [setup["strategy"]], review.command)
    title = f"Review of a game of {setup['rules_name']} that ended {scores_text(review.scores)}"
    return Document(title, " ".join(seat_sentence(review, seat) for seat in review.seats), sections)


def seat_name(review: Review, seat: int) -> str:
    """Return a player's own name if he has one. Else a lone seat under review is "You", and bots go by their seats."""
    names, options = review.setup["players"], rules_of(review.setup).options
    if len(set(names)) == options.players:
        return str(names[seat])
    if not names and len(review.seats) == 1:
        return seat_names(options)[(seat - int(review.seats[0]["seat"])) % options.players]
    return f"Seat {seat} ({names[seat]})" if names else f"Seat {seat}"


def _side_of(review: Review, seat: int) -> str:
    name = seat_name(review, seat)
    return "Your side" if name == "You" else f"The side of {_in_a_sentence(name)}"


def _in_a_sentence(name: str) -> str:
    return f"{name[0].lower()}{name[1:]}" if name == "You" or name.startswith("Seat ") else name


def seat_sentence(review: Review, seat: Mapping[str, Any]) -> str:
    """Return one seat's mistakes and loss in a sentence."""
    grades = seat["grades"]
    errors = (
        listed(counted(grades[grade], grade) for grade in (BLUNDER, MISTAKE) if grades[grade])
        or "no mistakes"
    )
    return (
        f"{seat_name(review, seat['seat'])} made {errors} in {counted(seat['decisions'], 'decision')}, "
        f"and lost {win_points(seat['loss'])} of the chance to win in all."
    )


def luck_sentences(review: Review) -> list[str]:
    """Return the paragraphs on what play and luck did to the result. A review that was cut short has none."""
    luck = review.luck
    if not luck:
        return []
    outcome = {0.0: "lost", 1.0: "won"}.get(luck["result"], "drew")
    seat = review.seats[0]["seat"]
    sentences = [
        f"{_side_of(review, seat)} began with a chance of {percent(luck['start'], 0)}, and {outcome}."
    ]
    own, theirs = win_points(-luck["own_play"]), win_points(luck["their_play"])
    if len(review.seats) == 1:
        whose = "Your" if seat_name(review, seat) == "You" else "That player's"
        sentences.append(f"{whose} decisions cost it {own}.")
    else:
        sentences.append(f"Its own decisions cost it {own}, and its opponents' gave it {theirs}.")
    if "cards" in luck:
        error = luck["cards_high"] - luck["cards"]
        sentences.append(
            f"The cards that were dealt and drawn {'gave' if luck['cards'] > 0 else 'cost'} it "
            f"{win_points(abs(luck['cards']))}{f', give or take {100 * error:.0f}' if error >= 0.005 else ''}. "
            "Play and luck are measured apart, and each is summed over every swing of the game. "
            "So they need not add up to the result, and can be more than the chance at the start."
        )
    return [" ".join(sentences), *_decided_note(review)]


def _decided_note(review: Review) -> list[str]:
    by_points = int(costly_decisions(review)["by_points"].sum())
    if not by_points:
        return []
    return [
        f"For {counted(by_points, 'costly decision')} the game was as good as decided, with a chance below "
        f"{percent(DECIDED, 0)} or above {percent(1 - DECIDED, 0)}. There was little chance left to lose, so "
        "those are graded by the points that they lost in the deal."
    ]


def costly_decisions(review: Review) -> pd.DataFrame:
    """Return the decisions that were not fine: the worst grade first, and within a grade the largest loss."""
    costly = review.decisions[review.decisions["grade"] != FINE]
    by_loss = costly.sort_values("loss", ascending=False, kind="stable")
    return by_loss.sort_values(
        "grade", key=lambda grades: grades.map(GRADES.index), ascending=False, kind="stable"
    )


def what_it_lost(decision: Any) -> str:
    """Return a decision's loss in the measure by which it was graded."""
    if decision.by_points:
        return f"{decision.points_lost:,.0f} points in the deal"
    return f"{win_points(decision.loss)} of the chance to win"


def _kinds_table(review: Review) -> TextTable:
    rows = [
        (name, *(number(100 * seat["by_kind"][kind], 1) for seat in review.seats))
        for kind, name in KIND_NAMES.items()
        if kind in KINDS or (review.decisions["kind"] == kind).any()
    ]
    rows.append(("In all", *(number(100 * seat["loss"], 1) for seat in review.seats)))
    rows.append(("For each decision", *(number(100 * seat["loss_per_decision"], 2) for seat in review.seats)))
    return TextTable(("", *(seat_name(review, seat["seat"]) for seat in review.seats)), rows)


def _mistake_sections(decision: Any, review: Review) -> list[Section]:
    position, played, best = read_case(decision, rules_of(review.setup))
    what = "a doubtful play" if decision.grade == DOUBTFUL else f"a {decision.grade}"
    where = f"Deal {decision.deal}, turn {decision.turn}"
    who = _in_a_sentence(seat_name(review, decision.seat))
    title = f"{where}: {what} by {who}, which lost {what_it_lost(decision)}"
    plays = f"Played: {played}. Better: {best}."
    return [
        Section(title, [plays, decision.reason], labelled_table(position.in_words()), on_page=False),
        Section(title, [decision.reason], cards=case_picture(position, played, best), in_terminal=False),
    ]


def _list_section(costly: Any, review: Review) -> Section:
    rules = rules_of(review.setup)
    rows = [
        (
            f"{decision.deal}, {decision.turn}",
            seat_name(review, decision.seat),
            *map(str, read_case(decision, rules)[1:]),
            decision.grade,
            f"{decision.points_lost:,.0f} in the deal"
            if decision.by_points
            else number(100 * decision.loss, 1),
        )
        for decision in costly.head(_MOST_LISTED).itertuples()
    ]
    more = (
        [f"{len(costly) - _MOST_LISTED} smaller losses are left out; --json has them all."]
        if len(costly) > _MOST_LISTED
        else []
    )
    table = TextTable(("Deal, turn", "Player", "Played", "Better", "Grade", "Lost"), rows, numbers_from=5)
    return Section("The smaller losses", more, table)


def _draw_chances(review: Review, axes: Axes) -> None:
    chances = review.chances
    axes.plot(100 * chances["chance"], color=BLUE)
    starts = chances.index[chances["turn"] == 0]
    axes.set_xticks(starts, [*map(str, chances["deal"][starts[:-1]]), "End" if review.luck else ""])
    seat = review.seats[0]["seat"]
    own = review.decisions[review.decisions["seat"] == seat]
    for grade, marker, colour in ((MISTAKE, "o", ORANGE), (BLUNDER, "X", "#B3101C")):
        marked = chances.reset_index().merge(own[own["grade"] == grade], on=["deal", "turn"])
        if len(marked):
            axes.plot(
                marked["index"],
                100 * marked["chance"],
                marker,
                color=colour,
                markersize=9,
                label=f"A {grade}",
            )
    axes.axhline(
        100 * chances["chance"].iloc[0], color=GREY, linestyle="--", linewidth=1, label="At the start"
    )
    axes.set(
        xlabel="The start of each deal",
        ylabel="The chance to win, %",
        title=plot_label(_side_of(review, seat), 60),
        ylim=(-3, 103),
    )
    legend_above(axes, columns=3)
