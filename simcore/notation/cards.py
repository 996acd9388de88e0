"""Reads cards as people type them. What has two readings is refused with both, never guessed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from simcore.cards.kinds import ACE, BLACK_THREE, JOKER, NAMES, RED_THREE, SYMBOLS, TWO, plural
from simcore.errors import BadInput
from simcore.notation.card_names import a_card
from simcore.parsing import suggestion
from simcore.text import quote

MAX_TEXT = 2000
MAX_COUNT = 162
BARE_THREE = -1
"""A three whose colour was not given."""

_SYMBOLS = {symbol.lower(): card for card, symbol in enumerate(SYMBOLS)}
_SYMBOLS |= {"10": _SYMBOLS["t"], "3": BARE_THREE, "joker": JOKER, "jk": JOKER, "*": JOKER}
_SINGULAR = {name.replace(" ", ""): card for card, name in enumerate(NAMES)} | {
    "three": BARE_THREE,
    "deuce": TWO,
}
_PLURAL = {f"{word}{end}": card for word, card in _SINGULAR.items() for end in ("s", "'s")}
_PLURAL |= {f"{symbol}'s": card for symbol, card in _SYMBOLS.items()}
_PLURAL |= {"sixes": _SYMBOLS["6"], "jos": JOKER, "jks": JOKER, "3bs": BLACK_THREE, "3rs": RED_THREE}
_NUMBER_WORDS = (
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
# `A King` might be a list of two cards, but nobody writes a list with these.
_PROSE_ONLY = ("deuce", "redthree", "blackthree")
_SUIT_SIGNS, _RED = "♣♠♦♥♧♤♢♡", "dh♦♥♢♡"
_SUIT = f"[cdhs{_SUIT_SIGNS}]"
_SUITLESS, _RANK = r"joker|jo|jk|\*|3[br]", r"10|[2-9tjqka]"
_SUIT_AFTER = re.compile(rf"(?P<whole>{_SUITLESS})|(?P<rank>{_RANK})(?P<suit>{_SUIT})?", re.I)
_SUIT_BEFORE = re.compile(rf"(?P<whole>{_SUITLESS})|(?P<suit>{_SUIT})?(?P<rank>{_RANK})", re.I)
_FORMS = "Write cards like K K 10 2 Jo, kk2, 3b, 3r, 9♣ or `two kings`."


@dataclass(frozen=True)
class CardRun:
    """Cards that were written together, and the separator before them."""

    cards: tuple[int, ...]
    after: str
    in_words: bool = False
    name: int | None = None
    """The meld named before a colon."""


@dataclass(frozen=True)
class _Token:
    text: str
    after: str

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_word(self) -> bool:
        """`joker` does not count: it is as much at home among symbols."""
        return self.word in _PLURAL or (self.word in _SINGULAR and self.word != "joker")


def read_cards(text: str, bare_three: int | None = None) -> list[int]:
    """The cards, in the order written. A `3` with no colour is `bare_three`, or refused if that is None."""
    chunks = read_chunks(text, bare_three)
    if any(chunk.name is not None for chunk in chunks):
        raise BadInput(f"{quote(text)} names a meld, but only cards go here. Take out the colon.")
    return [card for chunk in chunks for card in chunk.cards]


def read_chunks(text: str, bare_three: int | None) -> list[CardRun]:
    if len(text) > MAX_TEXT:
        raise BadInput(f"Cards may take at most {MAX_TEXT:,} characters, and these take {len(text):,}.")

    def coloured(card: int) -> int:
        if card != BARE_THREE:
            return card
        if bare_three is None:
            raise BadInput(
                f"A 3 in {quote(text)} could be a black three (3b) or a red three (3r). Write which."
            )
        return bare_three

    return [
        CardRun(tuple(map(coloured, chunk.cards)), chunk.after, chunk.in_words, chunk.name)
        for chunk in _chunks(_tokens(text))
    ]


def _tokens(text: str) -> list[_Token]:
    text = "".join(
        c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf")
    )
    text = text.translate(str.maketrans("’×–—、[]()", "'x--,;;;;"))
    rewrites = [
        (r"\b(black|red)[ -]?(?:three|3)(?='?s?\b)", r"\1three"),
        (r"\b(?:three|3) of (?:hearts|diamonds)\b", "redthree"),
        (r"\b(?:three|3) of (?:clubs|spades)\b", "blackthree"),
        (r" of (?:hearts|diamonds|clubs|spades)\b", ""),
        (r"\b(?:a )?pair of\b", "two"),
        (r"(?<=\d) +x +", "x"),
        (r" *: *", ":"),
        # Some programs write a ten as X, and their two jokers as J1 and J2. J2 is left to `_refuse_numbered_joker`.
        (rf"\bx(?={_SUIT}(?!\w))", "10"),
        (r"\bj1\b", "Jo"),
        # A suit that stands alone belongs to its neighbour, on the side where the first card has it.
        (
            rf"([{_SUIT_SIGNS}]) +" if text.lstrip()[:1] in _SUIT_SIGNS else rf" +([{_SUIT_SIGNS}])(?!\w)",
            r"\1",
        ),
    ]
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text, flags=re.I)
    text = re.sub(r"\band\b", "&", text, flags=re.I)
    found = re.findall(r"([\s,;/|+&.\-]*)([^\s,;/|+&.\-]+)", text)
    _refuse_numbered_joker([word for _, word in found])
    return [_Token(word, gap.strip() or (gap[:1] and " ")) for gap, word in found]


def _refuse_numbered_joker(words: list[str]) -> None:
    """Refuse J2 among cards that all have suits, where it is as likely to be the second joker."""
    others = [word for word in words if word.lower() != "j2"]
    with_suits = rf"jo|((({_RANK}){_SUIT})+|({_SUIT}({_RANK}))+)"
    has_suit = any(word.lower() != "jo" for word in others)
    if has_suit and len(others) < len(words) and all(re.fullmatch(with_suits, word, re.I) for word in others):
        raise BadInput("'J2' could be a joker (write Jo), or a jack and a two (write J 2).")


def _chunks(tokens: list[_Token]) -> Iterator[CardRun]:
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if (
            at + 1 < len(tokens)
            and tokens[at + 1].after == " "
            and (cards := _counted(tokens, at)) is not None
        ):
            yield CardRun(cards, token.after, in_words=True)
            at += 2
            continue
        name, colon, rest = token.text.rpartition(":")
        named = _one_card(name) if colon else None
        if colon and (named is None or not rest):
            raise BadInput(f"{quote(token.text)} should be a rank, a colon and cards, like K:2Jo.")
        yield CardRun(_plain(rest), token.after, token.is_word, BLACK_THREE if named == BARE_THREE else named)
        at += 1


def _counted(tokens: list[_Token], at: int) -> tuple[int, ...] | None:
    """The cards, if this token counts the next."""
    token, following = tokens[at], tokens[at + 1]
    if token.word in ("a", "an"):
        return _after_article(tokens, at)
    spelt_out = token.word in _NUMBER_WORDS
    if not spelt_out and not re.fullmatch(r"1[0-2]|[1-9]", token.word):
        return None
    count = _NUMBER_WORDS.index(token.word) + 1 if spelt_out else int(token.word)
    if following.word in _PLURAL:
        return (_PLURAL[following.word],) * count
    card, itself = _one_card(following.text), _one_card(token.text)
    if card is None:
        return None
    may_be_plural = following.word[:-1] in _SYMBOLS and following.word.endswith("s")
    if may_be_plural and card == BLACK_THREE and (itself is None or spelt_out):
        card = BARE_THREE
    if itself is None or (spelt_out and may_be_plural):
        return (card,) * count
    if may_be_plural or (spelt_out and following.word not in _SINGULAR):
        many = f"{count}x{_symbol(card)}"
        raise _two_readings(
            f"{token.text} {following.text}", (f"{count} {_plural(card)}", many), itself, card
        )
    return None


def _after_article(tokens: list[_Token], at: int) -> tuple[int, ...] | None:
    """`a joker` is one card, but `K A joker` is three."""
    token, following = tokens[at], tokens[at + 1]
    card = _one_card(following.text)
    if card is None:
        return None
    others = tokens[:at] + tokens[at + 2 :]
    in_prose = any(other.is_word for other in others)
    if following.word in _SINGULAR:
        in_a_list = token.after == " " and not tokens[at - 1].is_word
        stands_out = token.text == "a" and any(other.text != other.word for other in others)
        if in_a_list and token.word == "a" and not following.is_word and not stands_out:
            return None
        may_be_ace = token.text == "A" and not following.text.isupper() and following.word not in _PROSE_ONLY
        reads_as_prose = (following.is_word or not others) and not may_be_ace
        if token.word == "an" or "&" in token.after or in_prose or reads_as_prose:
            return (card,)
        if stands_out and not in_a_list:
            return (card,)
    elif token.word == "an" or ("&" in token.after and (in_prose or token.text == "a")):
        return (card,)
    elif not in_prose and "&" not in token.after:
        return None
    raise _two_readings(f"{token.text} {following.text}", (_a(card), following.text), ACE, card)


def _two_readings(text: str, counted: tuple[str, str], first: int, second: int) -> BadInput:
    both = f"{_symbol(first)},{_symbol(second)}"
    return BadInput(
        f"{quote(text)} could be {counted[0]} (write {counted[1]}), or {_a(first)} and {_a(second)} (write {both})."
    )


def _a(card: int) -> str:
    return "a three" if card == BARE_THREE else a_card(card)


def _plural(card: int) -> str:
    return "threes" if card == BARE_THREE else plural(card)


def _symbol(card: int) -> str:
    return "3" if card == BARE_THREE else SYMBOLS[card]


def _one_card(text: str) -> int | None:
    try:
        cards = _plain(text)
    except BadInput:
        return None
    return cards[0] if len(cards) == 1 else None


def _plain(text: str) -> tuple[int, ...]:
    """One token: a word, `3xK`, or symbols packed together."""
    word = text.lower()
    if word in _SINGULAR:
        return (_SINGULAR[word],)
    if word in _PLURAL:
        raise BadInput(f"{quote(text)}: how many? Put a number first, like `two {text}`.")
    if times := re.fullmatch(r"(?P<n>\d{1,3})x(?P<card>.+)", word) or re.fullmatch(
        r"(?P<card>.+)x(?P<n>\d\d?)", word
    ):
        card = _PLURAL.get(times["card"], _one_card(times["card"]))
        if card is None or not 0 < int(times["n"]) <= MAX_COUNT:
            raise BadInput(f"{quote(text)} should be a number, x and one card, like 3xK.")
        return (card,) * int(times["n"])
    return _packed(text)


def _packed(text: str) -> tuple[int, ...]:
    pattern = _SUIT_BEFORE if re.match(_SUIT, text, re.I) else _SUIT_AFTER
    cards, at = [], 0
    while at < len(text):
        found = pattern.match(text, at)
        if not found:
            near = suggestion(text, [*_SINGULAR, *map(plural, range(len(NAMES)))]) if len(text) > 3 else ""
            raise BadInput(f"{quote(text)} cannot be read as cards. {near} {_FORMS}".replace("  ", " "))
        if found[0].lower() == "jk" and found[0] != "Jk" and text.lower().replace("jk", ""):
            before, rest = text[:at], text[at + 2 :]
            raise BadInput(
                f"{quote(text)} could hold a joker (write {before}Jo{rest}), "
                f"or a jack and a king (write {before}J K{rest})."
            )
        card = _SYMBOLS[(found["whole"] or found["rank"]).lower()]
        if card == BARE_THREE and found["suit"]:
            card = RED_THREE if found["suit"].lower() in _RED else BLACK_THREE
        cards.append(card)
        at = found.end()
    return tuple(cards)
