"""The ways to spell a card, and the reading of one token: `king`, `3xK`, `KK2Jo` or `9♣`.

A token is a piece of text with no space or other separator in it. Suits are accepted, and matter only for the
colour of a three.
"""

import re

from simcore.cards.kinds import BLACK_THREE, JOKER, NAMES, RED_THREE, SIX, SYMBOLS, TEN, TWO, plural
from simcore.messages.errors import BadInput
from simcore.messages.text import quote, suggestion
from simcore.rules.options import MAX_DECK

BARE_THREE = -1
"""Stands for a three whose colour was not given."""

# Each of these three tables maps a spelling, in lower case and without spaces, to its card.
BY_SYMBOL = {symbol.lower(): card for card, symbol in enumerate(SYMBOLS)}
BY_SYMBOL |= {"10": TEN, "3": BARE_THREE, "joker": JOKER, "jk": JOKER, "*": JOKER}

BY_NAME = {name.replace(" ", ""): card for card, name in enumerate(NAMES)}
BY_NAME |= {"three": BARE_THREE, "deuce": TWO}

BY_PLURAL = {f"{name}{ending}": card for name, card in BY_NAME.items() for ending in ("s", "'s")}
BY_PLURAL |= {f"{symbol}'s": card for symbol, card in BY_SYMBOL.items()}
BY_PLURAL |= {"sixes": SIX, "jos": JOKER, "jks": JOKER, "3bs": BLACK_THREE, "3rs": RED_THREE}

SUIT_SIGNS = "♣♠♦♥♧♤♢♡"
_RED_SUITS = "dh♦♥♢♡"
SUIT_PATTERN = f"[cdhs{SUIT_SIGNS}]"
RANK_PATTERN = r"10|[2-9tjqka]"
_SUITLESS = r"(?P<suitless>joker|jo|jk|\*|3[br])"
_CARD_WITH_SUIT_LAST = re.compile(rf"{_SUITLESS}|(?P<rank>{RANK_PATTERN})(?P<suit>{SUIT_PATTERN})?", re.I)
_CARD_WITH_SUIT_FIRST = re.compile(rf"{_SUITLESS}|(?P<suit>{SUIT_PATTERN})?(?P<rank>{RANK_PATTERN})", re.I)
_COUNT_FIRST = re.compile(r"(?P<count>\d{1,3})x(?P<card>.+)")
_COUNT_LAST = re.compile(r"(?P<card>.+)x(?P<count>\d\d?)")


def read_token(text: str) -> tuple[int, ...]:
    """Return the cards of one token: a name (`king`), a multiple (`3xK`, `Kx3`) or symbols (`KK2`)."""
    word = text.lower()
    if word in BY_NAME:
        return (BY_NAME[word],)
    if word in BY_PLURAL:
        raise BadInput(f"{quote(text)}: how many? Put a number first, like `two {text}`.")
    multiple = _COUNT_FIRST.fullmatch(word) or _COUNT_LAST.fullmatch(word)
    if not multiple:
        return _read_symbols(text)
    card = BY_PLURAL.get(multiple["card"], single_card(multiple["card"]))
    count = int(multiple["count"])
    if card is None or not 0 < count <= MAX_DECK:
        raise BadInput(f"{quote(text)} should be a number, x and one card, like 3xK.")
    return (card,) * count


def single_card(text: str) -> int | None:
    """Return the card that a token spells, or None if it does not spell exactly one."""
    try:
        cards = read_token(text)
    except BadInput:
        return None
    return cards[0] if len(cards) == 1 else None


def _read_symbols(text: str) -> tuple[int, ...]:
    """Read symbols that are written together. If the text starts with a suit, suits precede their ranks."""
    pattern = _CARD_WITH_SUIT_FIRST if re.match(SUIT_PATTERN, text, re.I) else _CARD_WITH_SUIT_LAST
    cards = []
    start = 0
    while start < len(text):
        found = pattern.match(text, start)
        if not found:
            raise _unreadable(text)
        _refuse_ambiguous_jk(text, found)
        card = BY_SYMBOL[(found["suitless"] or found["rank"]).lower()]
        if card == BARE_THREE and found["suit"]:
            card = RED_THREE if found["suit"].lower() in _RED_SUITS else BLACK_THREE
        cards.append(card)
        start = found.end()
    return tuple(cards)


def _refuse_ambiguous_jk(text: str, found: re.Match[str]) -> None:
    """Refuse `JK` among other symbols, where it may be a jack and a king. `Jk` is always a joker."""
    symbol = found[0]
    has_other_cards = text.lower().replace("jk", "") != ""
    if symbol.lower() == "jk" and symbol != "Jk" and has_other_cards:
        before, after = text[: found.start()], text[found.end() :]
        raise BadInput(
            f"{quote(text)} could hold a joker (write {before}Jo{after}), "
            f"or a jack and a king (write {before}J K{after})."
        )


def _unreadable(text: str) -> BadInput:
    """Return the error for a token that spells no cards. One that is long enough may be a misspelt name."""
    names = [*BY_NAME, *map(plural, range(len(NAMES)))]
    sentences = [
        f"{quote(text)} cannot be read as cards.",
        suggestion(text, names) if len(text) > 3 else "",
        "Write cards like K K 10 2 Jo, kk2, 3b, 3r, 9♣ or `two kings`.",
    ]
    return BadInput(" ".join(filter(None, sentences)))
