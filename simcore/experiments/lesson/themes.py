"""`Theme`: which hands a lesson has. It is a condition over the facts, and some have a name."""

import functools
import tomllib
from pathlib import Path
from typing import NamedTuple

from simcore.advice.clues import facts_of_choice
from simcore.advice.decisions import KINDS
from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.engine.state import Move
from simcore.engine.view import View
from simcore.facts import looking_up
from simcore.facts.expressions import ALL_FACTS, Expression, conjuncts, names_in, read_expression, truth_of
from simcore.facts.looking_up import FactsOf
from simcore.facts.play import Offer
from simcore.facts.possibility import can_be_true, laws_of
from simcore.facts.reading import TURN_FACTS
from simcore.facts.words import condition_in_words
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import listed, normalise_name, quote
from simcore.rules.options import Options

# A printed hand does not show who threw or picked up what.
_NOT_SHOWN = (
    *("i_threw", "next_threw", "previous_threw", "partner_threw", "i_just_threw", "next_just_threw"),
    *("next_picked", "partner_picked", "own_turn", "just_took"),
)
USABLE_FACTS = tuple(name for name in looking_up.NAMES if name not in _NOT_SHOWN)
_OF_THE_POSITION = {fact.name for fact in TURN_FACTS}


class Theme(NamedTuple):
    title: str
    when: Expression | None = None
    asks: tuple[str, ...] = KINDS
    """The kinds of decision that its hands may pose."""

    def may_fit(self, view: View) -> bool:
        """Return whether a position meets the parts of the condition that are about no card and no play."""
        facts = FactsOf(view, Offer(view, NOTHING, NO_CARD))
        parts = conjuncts(self.when.tree) if self.when else []
        return all(truth_of(part, facts) for part in parts if names_in(part) <= _OF_THE_POSITION)

    def fits(self, view: View, kind: str, best: Move, rival: Move) -> bool:
        """Return whether a choice of two plays belongs to it. A fact about a card or a play may hold for either."""
        when, orders = self.when, ((best, rival), (rival, best))
        if kind not in self.asks:
            return False
        return when is None or any(when.over(facts_of_choice(view, kind, *plays)) for plays in orders)

    def why_not_under(self, options: Options) -> str:
        """Return why no hand can belong to it under these rules, or "" if some may."""
        least, most = min(options.opening_minimums), max(options.opening_minimums)
        laws = {
            **laws_of(options),
            f"{least} <= our_minimum <= {most}": f"opening needs {least} to {most} points",
        }
        if self.when is None or can_be_true(self.when, laws):
            return ""
        reasons = dict.fromkeys(
            why for law, why in laws.items() if read_expression(law).names <= self.when.names
        )
        return (
            f"{listed(reasons)} under these rules"
            if can_be_true(self.when)
            else "no position meets that condition"
        )


@functools.cache
def named_themes() -> dict[str, Theme]:
    written = tomllib.loads(Path(__file__).with_name("themes.toml").read_text("utf-8"))
    return {
        name: Theme(keys["title"], read_expression(keys["when"]), tuple(keys.get("asks", KINDS)))
        for name, keys in written.items()
    }


def read_theme(typed: str, options: Options) -> Theme:
    """Return the theme of this name or title, or else that of this condition."""
    by_name = {
        normalise_name(spelling): theme
        for name, theme in named_themes().items()
        for spelling in (name, theme.title)
    }
    with errors_about(f"The theme {quote(typed, 100)}"):
        theme = by_name.get(normalise_name(typed)) or _of_condition(typed)
        if why := theme.why_not_under(options):
            raise BadInput(f"It has no hands, because {why}. Choose another theme, or other rules.")
    return theme


def _of_condition(typed: str) -> Theme:
    try:
        condition = read_expression(typed)
    except BadInput:
        if any(sign in typed for sign in "<>=_"):
            raise
        raise BadInput(
            f'It is not the name of a theme, nor a condition like "frozen and pile >= 8". '
            f"The names are {listed(named_themes())}."
        ) from None
    for name in sorted(condition.names - set(USABLE_FACTS)):
        raise BadInput(f"A printed hand does not show {name}. {ALL_FACTS[name].meaning} Leave it out.")
    return Theme(f"When {condition_in_words(condition.tree)}", condition)
