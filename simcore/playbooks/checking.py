"""Find the lines that can never decide anything: under any rules, or under some."""

import ast
from collections.abc import Mapping, Sequence

from simcore.facts.declaring import About
from simcore.facts.expressions import ALL_FACTS, Expression, read_expression
from simcore.facts.possibility import Range, can_be_true, laws_of
from simcore.messages.errors import BadInput
from simcore.messages.text import listed, quote
from simcore.playbooks import actions
from simcore.playbooks.actions import DECISIONS, DISCARDING, KEEP_A_PAIR
from simcore.playbooks.lines import MAX_LINES, Line
from simcore.rules.options import Options


def check_playbook(lines: Sequence[Line], parameters: Mapping[str, Range] = {}) -> None:
    """Raise `BadInput` for the first line that can never fit. `parameters` gives the range of each."""
    if len(lines) > MAX_LINES:
        raise BadInput(f"It has {len(lines):,} lines, and the limit is {MAX_LINES}.")
    for place, line in enumerate(lines):
        if cause := why_never(line, lines[:place], parameters):
            raise BadInput(f"The line {quote(line.text, 100)} can never fit: {cause}")


def why_never(line: Line, earlier: Sequence[Line] = (), parameters: Mapping[str, Range] = {}) -> str:
    """Return why a line can never change a move under any rules, with the fix, or "" if it might."""
    is_about_card = any(ALL_FACTS[name].about is About.RANK for name in line.names & ALL_FACTS.keys())
    if line.decision == DISCARDING and not is_about_card:
        return "it gives every card the same points. Add a fact about the card, such as held or feeds."
    if line.points and not can_be_true(line.points, parameters=parameters):
        return "its points are always 0. Give it others, or remove it."
    if line.condition and not can_be_true(line.condition, parameters=parameters):
        return f"no position has {line.condition.text}. Change the condition, or remove the line."
    if line.condition and not can_be_true(line.condition, _given(line), parameters):
        if line.fits_only_naturals and can_be_true(line.condition, DECISIONS[DISCARDING].given, parameters):
            return "a discard line that counts cards of its rank fits only naturals. For wilds, use the fact wilds."
        holds = [f"`{law}`" for law in _given(line) if read_expression(law).names <= line.names]
        return f"wherever `{line.action}` is in question, {listed(holds)} holds. Change the condition."
    for other in earlier:
        if _comes_first(other, line, parameters):
            return f"{quote(other.text, 100)} comes before it, and fits wherever it does. Swap them, or remove one."
    return ""


def _given(line: Line) -> tuple[str, ...]:
    naturals = actions.OF_A_NATURAL if line.fits_only_naturals else ()
    pair = ("held >= 2",) if line.answer == KEEP_A_PAIR else ()
    return (*DECISIONS[line.decision].given, *naturals, *pair)


def _comes_first(other: Line, line: Line, parameters: Mapping[str, Range]) -> bool:
    """Return whether another line decides wherever this one fits."""
    if other.decision != line.decision or line.decision == DISCARDING:
        return False
    if other.answer == KEEP_A_PAIR != line.answer:  # Where there is no pair to keep, a later line decides.
        return False
    if other.condition is None:
        return True
    uncovered: ast.expr = ast.UnaryOp(ast.Not(), other.condition.tree)
    if line.condition:
        uncovered = ast.BoolOp(ast.And(), [uncovered, line.condition.tree])
    return not can_be_true(Expression(ast.unparse(uncovered), uncovered), _given(line), parameters)


def why_not_under(line: Line, options: Options, parameters: Mapping[str, float] = {}) -> str:
    """Return why a line can never fit under these rules and with these values, or "" if it might."""
    no_partner = (options.players == options.sides, "nobody has a partner")
    no_special = (not options.best_special_hand, "there are no special hands")
    never_arises, reason = {
        actions.ASKING: no_partner,
        actions.PERMITTING: no_partner,
        actions.SHOWING: no_special,
        actions.KEEPING_THREE: no_special,
        actions.WILDS_ALONE: (not options.wild_melds, "there is no meld of wilds"),
        actions.TO_THE_FOOT: (not options.hand_and_foot, "there are no feet"),
    }.get(line.decision, (False, ""))
    if line.decision == actions.ASKING and options.must_ask:
        never_arises, reason = True, "a player must always ask"
    if never_arises:
        return f"{reason} under these rules"
    laws = laws_of(options)
    if line.decision == actions.PILE and not (options.wild_melds and options.take_wild_top):
        laws["not is_wild"] = "a wild on top is never taken"
    ranges = {name: (value, value) for name, value in parameters.items()}
    if line.condition is None or can_be_true(line.condition, (*_given(line), *laws), ranges):
        return ""
    reasons = dict.fromkeys(
        reason for law, reason in laws.items() if read_expression(law).names <= line.names
    )
    return f"{listed(reasons)} under these rules" if reasons else "its parameters' values rule it out"
