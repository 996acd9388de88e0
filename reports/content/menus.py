"""The menus from which a page puts a line or a condition together, and the sentence that it shows for one."""

from collections.abc import Collection, Sequence

from reports.content import answers
from reports.content.odds import of_the_discard
from simcore.experiments.lesson.themes import USABLE_FACTS
from simcore.facts.columns import COLUMNS, DISCARD
from simcore.facts.declaring import About, Fact
from simcore.facts.expressions import ALL_FACTS, read_expression
from simcore.facts.possibility import can_be_true, laws_of
from simcore.facts.words import condition_in_words
from simcore.messages.errors import BadInput
from simcore.playbooks.actions import DECISIONS, DISCARDING, PILE
from simcore.playbooks.checking import why_never, why_not_under
from simcore.playbooks.lines import Line, read_line
from simcore.rules.options import Options

# These say how the games were laid out, and nothing about Canasta.
_NOT_OFFERED = ("game", "seat", "side", DISCARD.name)
_FOR_FINES = (
    *("our_fined_melds", "their_fined_melds", "risks_fine"),
    *("sevens", "aces", "pile_sevens", "pile_aces", "is_seven"),
)
_FOR_FEET = ("red_threes", "stuck", "take_threes", "naturals_needed")
_COMMON = (
    "pile",
    "frozen",
    "hand",
    "wilds",
    "held",
    "we_opened",
    "they_opened",
    "our_canastas",
    "their_canastas",
    "stock",
)
_DISCARDS = {"discard +": "Prefer to throw a card", "discard -": "Prefer to keep a card"}


def menus(options: Options) -> answers.Menus:
    """Return the actions and the facts that can matter under these rules."""
    laws = laws_of(options)
    left_out = {
        *_NOT_OFFERED,
        *(() if options.pure_sevens_and_aces else _FOR_FINES),
        *(() if options.best_special_hand else ("short_of_special",)),
        *(() if options.hand_and_foot else _FOR_FEET),
    }
    facts = [
        fact
        for name, fact in ALL_FACTS.items()
        if name not in left_out and all(can_be_true(read_expression(test), laws) for test in _tests_of(fact))
    ]

    def among(names: Collection[str]) -> list[answers.MenuFact]:
        return [
            _entry(fact)
            for fact in sorted(facts, key=lambda one: one.name not in _COMMON)
            if fact.name in names
        ]

    actions: list[answers.MenuAction] = []
    for number, decision in DECISIONS.items():
        entries = among([fact.name for fact in facts if fact.about in decision.about])
        if number == PILE:
            entries = [
                {**entry, "says": _of_the_top(entry["says"]), "denied": _of_the_top(entry["denied"])}
                for entry in entries
            ]
        if not why_not_under(Line(number), options):
            actions += [
                {"action": action, "says": says, "topic": decision.topic, "facts": entries}
                for action, says in (_DISCARDS.items() if number == DISCARDING else decision.actions)
            ]
    of_a_turn: list[answers.MenuFact] = [
        {**entry, "says": of_the_discard(entry["says"]), "denied": of_the_discard(entry["denied"])}
        for entry in among(COLUMNS)
    ]
    return {"actions": actions, "of_a_turn": of_a_turn, "of_a_hand": among(USABLE_FACTS)}


def _tests_of(fact: Fact) -> tuple[str, ...]:
    return (fact.name, f"not {fact.name}") if fact.is_flag else (fact.name,)


def _entry(fact: Fact) -> answers.MenuFact:
    is_flag = fact.is_flag or fact.name == "won"
    says = "your side won the game" if fact.name == "won" else fact.says.format("…", s="s")
    group = About.TURN if fact.about in (About.DRAW, About.PLACE) else fact.about
    return {
        "name": fact.name,
        "group": "Often used" if fact.name in _COMMON else group.value,
        "says": says,
        "denied": fact.none if is_flag else "",
    }


def _of_the_top(words: str) -> str:
    return words.replace("that rank", "the top card's rank").replace("the card ", "the top card ")


def checked_line(text: str, options: Options | None, earlier: Sequence[Line] = ()) -> Line:
    """Return a line from the menus. Refuse one that could never apply, in words that name no fact."""
    line = read_line(text)
    if why_never(line):
        if line.decision == DISCARDING and not any(
            ALL_FACTS[name].about is About.RANK for name in line.names
        ):
            raise BadInput("That would fit every card alike. Add a condition about the card itself.")
        raise BadInput(
            f"“{line.says()}” That can never happen where this choice comes up. Change a condition."
        )
    for other in earlier:
        if why_never(line, [other]):
            raise BadInput(f"“{line.says()}” would never apply, because “{other.says()}” comes before it.")
    if options and (cause := why_not_under(line, options)):
        raise BadInput(f"“{line.says()}” would never apply, because {cause}.")
    return line


def condition_sentence(text: str, options: Options) -> str:
    """Return a condition from the menus in words. Refuse one that can never hold."""
    condition = read_expression(text)
    words = condition_in_words(condition.tree)
    if not can_be_true(condition, laws_of(options)):
        raise BadInput(f"It can never be that {words}. Change a condition.")
    return words
