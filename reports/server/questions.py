"""The questions that the pages can ask, each turned into the request of an experiment."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from reports.content.menus import checked_line, condition_sentence
from reports.content.odds import of_the_discard, split_in_words
from reports.content.plain_answers import PLAYERS
from reports.server.players_page import OwnPlayers
from reports.server.rules_page import RuleSets
from simcore.experiments import requests
from simcore.experiments.framework.request import Experiment
from simcore.experiments.lesson.themes import read_theme
from simcore.experiments.tips import suited_tips
from simcore.facts.columns import COLUMNS
from simcore.facts.expressions import MAX_LENGTH
from simcore.inputs.parsing import choose
from simcore.messages.errors import BadInput
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import Rules, preset
from simcore.rules.template import rule_file_text

FOLLOWERS = ("club", "greedy", "playbook", "expert")
# Each effort plays this many times the usual games. So the largest run is ten times the usual.
_EFFORTS = {"quick": 0.1, "usual": 1, "thorough": 10}
_USUAL_GAMES, _USUAL_WITH_EXPERT, _USUAL_FOR_MANY_MATCHES = 50_000, 10_000, 20_000
_SHARE_BY_DEALS = 0.4  # A question that is measured deal by deal needs about this share of those games.
_FREEZING_VALUES = "2..20:2,never"
_RULES_FILE = "our-rules.toml"
_Text = Annotated[str, Field(max_length=MAX_LENGTH)]


class Question(BaseModel):
    kind: Literal["styles", "habit", "line", "odds", "freezing", "house-rule", "guide", "lesson"]
    rules: str
    """The identifier of the rules that the page shows."""
    effort: Literal["quick", "usual", "thorough"] = "usual"
    first: str = "club"
    second: str = ""
    tip: _Text = ""
    """The name of a built-in tip, or a line."""
    other_rules: str = ""
    event: _Text = ""
    when: _Text = ""
    by: str = ""
    theme: _Text = ""
    hands: int = 6


class Task(NamedTuple):
    title: str
    request: Experiment
    names: Mapping[str, str] = {}
    """The words for the user's own players, and for another rule set, by their labels."""
    files: Mapping[str, str] = {}


def built_in_tips(rules: Rules) -> dict[str, str]:
    """Return what each tip that can matter under these rules says, by its name."""
    club = load_strategy("club")
    return {
        tip.name: tip.says
        for tip in suited_tips(rules, club)
        if not tip.follow.keys() <= club.with_values(tip.both).without_effect(rules).keys()
        and not (
            tip.start_scores
            and (not tip.applies(rules.options) or max(tip.start_scores) >= rules.options.target)
        )
    }


def can_freeze(rules: Rules) -> bool:
    return "freeze_at" not in load_strategy("club").without_effect(rules)


def odds_title(question: Question, rules: Rules) -> str:
    """Return a question of odds as a sentence."""
    event, when = (
        condition_sentence(text, rules.options) if text else "" for text in (question.event, question.when)
    )
    if not event:
        raise BadInput("First choose what is to happen.")
    by = f", by {split_in_words(choose(question.by, COLUMNS, 'a fact'))}" if question.by else ""
    return of_the_discard(f"{f'When {when}, how' if when else 'How'} often is it that {event}{by}?")


def task_for(question: Question, rule_sets: RuleSets, own_players: OwnPlayers) -> Task:
    rules = rule_sets.get(question.rules).rules

    def terms(usual_games: float) -> dict[str, Any]:
        return {
            "rules": rules.preset,
            "set": rules.changes,
            "games": int(usual_games * _EFFORTS[question.effort]),
        }

    if question.kind == "styles":
        names = dict(_player(one, own_players) for one in (question.first, question.second))
        first, second = (_player(one, own_players)[0] for one in (question.first, question.second))
        games = _USUAL_WITH_EXPERT if any(label.startswith("expert") for label in names) else _USUAL_GAMES
        request = requests.CompareRequest.read({**terms(games), "first": first, "second": second})
        return Task(f"Who wins: {names[first]} or {names[second]}?", request, names)
    if question.kind in ("habit", "line", "odds"):
        who = choose(question.first, FOLLOWERS, "a player")
        games = _USUAL_WITH_EXPERT if who == "expert" else _USUAL_GAMES
        return _about_one_player(
            question, rules, who, terms(games if question.kind == "odds" else games * _SHARE_BY_DEALS)
        )
    if question.kind == "freezing":
        if not can_freeze(rules):
            raise BadInput("Under these rules a discard cannot freeze the pile.")
        sweep = {
            **terms(_USUAL_FOR_MANY_MATCHES * _SHARE_BY_DEALS),
            "strategy": "club",
            "values": {"freeze_at": _FREEZING_VALUES},
        }
        return Task("When should we freeze?", requests.SweepRequest.read(sweep))
    if question.kind == "guide":
        size = {"games": None} if question.effort == "usual" else {}
        return Task("How should we play?", requests.GuideRequest.read({**terms(_USUAL_GAMES), **size}))
    if question.kind == "lesson":
        lesson = {
            "rules": rules.preset,
            "set": rules.changes,
            "theme": question.theme,
            "hands": question.hands,
        }
        return Task(read_theme(question.theme, rules.options).title, requests.LessonRequest.read(lesson))
    return _house_rule(rules, question.other_rules, rule_sets, terms(_USUAL_FOR_MANY_MATCHES)["games"])


def _player(identifier: str, own_players: OwnPlayers) -> tuple[str, str]:
    """Return a player's label and its words."""
    if identifier in PLAYERS:
        return identifier, PLAYERS[identifier]
    if identifier not in own_players.names():
        raise BadInput("There is no such player. It may have been removed.")
    player = own_players.get(identifier)
    return player.load().label, f"“{player.name}”"


def _about_one_player(question: Question, rules: Rules, who: str, terms: Mapping[str, Any]) -> Task:
    if question.kind == "odds":
        asked = {
            "expression": question.event,
            "when": question.when or None,
            "by": [question.by] * bool(question.by),
        }
        return Task(
            odds_title(question, rules), requests.OddsRequest.read({**terms, **asked, "strategy": who})
        )
    if question.kind == "line":
        line = checked_line(question.tip, rules.options)
        tip, says = line.text, line.says()
    else:
        tips = built_in_tips(rules)
        tip = choose(question.tip, tips, "a tip under these rules")
        says = tips[tip]
    request = requests.TipsRequest.read({**terms, "names": [tip], "strategy": [who], "against": [who]})
    return Task(f"Does this pay? “{says}”", request)


def _house_rule(rules: Rules, other_preset: str, rule_sets: RuleSets, games: int) -> Task:
    other = preset(other_preset)
    if other.options == rules.options:
        raise BadInput(
            "Those are the same rules. Change a rule under Our rules, or compare with another preset."
        )
    ours = _RULES_FILE if rules.changes else rules.preset
    files = {_RULES_FILE: rule_file_text(rules)} if rules.changes else {}
    request, name = (
        requests.VariantsRequest.read({"rule_sets": [other.name, ours], "games": games}),
        rule_sets.get(other.name).name,
    )
    return Task(f"How do our rules differ from {name}?", request, {other.name: name}, files)
