"""What a side scores for a deal (section 8)."""

from ..cards import read_cards, read_group
from ..presets import options_of
from .melds import canasta_kinds, cards_of, points


def score_side(case):
    """The points of a score case."""
    held = read_cards(" ".join(case.get("hands", []) + case.get("feet", [])))
    melds = [read_group(text) for text in case.get("melds", [])]
    threes = read_cards(case.get("threes", ""))
    return side_points(options_of(case), melds, held, threes, bool(case.get("went_out")))


def side_points(rules, melds, held, threes, went_out):
    """`held` is the cards in all of the side's hands and feet."""
    kinds = canasta_kinds(melds)
    total = sum(rules[f"{kind}_canasta"] for kind in kinds)
    if rules["sevens_canasta"]:
        sevens = canasta_kinds([meld for meld in melds if meld[0] == "7"]).count("natural")
        total += sevens * (rules["sevens_canasta"] - rules["natural_canasta"])
    total += rules["going_out"] * went_out + points(rules, cards_of(melds))
    total += len(threes) * rules["red_three_bonus"] * _sign_of_threes(rules, melds, len(kinds))
    penalties = {"3r": rules["red_three_penalty"], "3b": rules["black_three_penalty"]}
    return total - sum(penalties[card] if card in penalties else points(rules, [card]) for card in held)


def _sign_of_threes(rules, melds, canastas):
    if rules["threes_need"] == "two-canastas":
        return min(canastas, 2) - 1
    has_enough = {"nothing": True, "meld": melds, "canasta": canastas}[rules["threes_need"]]
    return 1 if has_enough else -1
