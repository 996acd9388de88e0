"""The keys of cases and positions: what is forgiven, and what is refused."""

import pytest

from simcore import BadInput
from simcore.inputs.schemas import validated
from simcore.notation.case_schemas import ScoreCase, ScoreExpect, TurnCase, TurnExpect
from simcore.notation.position.schema import WrittenPosition


def test_letter_case_nulls_and_notes_are_forgiven():
    turn = validated(
        TurnCase,
        {"HAND": ["KK", 44], "Their-Melds": "QQQ", "take": None, "Pass": "yes", "note": {"any": [1]}},
    )
    assert (turn.hand, turn.their_melds, turn.take, turn.passes) == ("KK, 44", "QQQ", None, True)


def test_empty_rules_are_the_classic_ones():
    assert validated(ScoreCase, {"rules": "", "set": []}).load_rules().label == "classic"


@pytest.mark.parametrize(
    ("model", "keys", "words"),
    [
        (TurnCase, {"discrd": "5"}, "'discrd' is not a key of a turn. Did you mean 'discard'?"),
        (TurnCase, {"hand": "5", "Hand": "6"}, "hand is given twice"),
        (TurnCase, {"hand": {"a": 1}}, "hand: Cards are written as text"),
        (TurnCase, {"pass": 2}, "pass: '2' is neither true nor false"),
        (TurnCase, {"set": "target=1"}, "set: Give the options as an object"),
        (TurnCase, {"meld": ["KKK"] * 201}, "meld: At most 200 groups"),
        (ScoreCase, {"went_out": "conceled"}, "went_out: 'conceled' is not a way of going out"),
        (TurnExpect, True, "Expected a turn's expect as an object"),
        (ScoreExpect, {"legal": True}, "'legal' is not a key of a score's expect"),
        (WrittenPosition, {"stock": 500}, "stock must be from 0 to 432, not '500'"),
        (WrittenPosition, {"hand_sizes": "3,x,?"}, "hand_sizes: 'x' is not a whole number"),
    ],
)
def test_a_refusal_names_the_key_and_the_cause(model, keys, words):
    with pytest.raises(BadInput) as refusal:
        validated(model, keys)
    assert words in str(refusal.value)
