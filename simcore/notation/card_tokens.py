"""Split typed cards into tokens, which is the first step in reading them.

Phrases of several words are first rewritten as one, so that `a pair of red threes` becomes the two tokens
`two` and `redthrees`. Each token remembers the separator before it, since that tells where one meld ends.
"""

import re
import unicodedata
from dataclasses import dataclass

from simcore.messages.errors import BadInput
from simcore.notation.card_spellings import BY_NAME, BY_PLURAL, RANK_PATTERN, SUIT_PATTERN, SUIT_SIGNS

_PLAIN_PUNCTUATION = str.maketrans("’×–—、[]()", "'x--,;;;;")
# These are Unicode's categories for accents and for invisible formatting characters.
_IGNORED_CATEGORIES = ("Mn", "Cf")
# Each pair is a pattern and its replacement. They are applied in this order.
_REWRITES = (
    (r"\b(black|red)[ -]?(?:three|3)(?='?s?\b)", r"\1three"),
    (r"\b(?:three|3) of (?:hearts|diamonds)\b", "redthree"),
    (r"\b(?:three|3) of (?:clubs|spades)\b", "blackthree"),
    (r" of (?:hearts|diamonds|clubs|spades)\b", ""),
    (r"\b(?:a )?pair of\b", "two"),
    (r"(?<=\d) +x +", "x"),
    (r" *: *", ":"),
    # Some programs write a ten as X, and their jokers as J1 and J2. For J2, see `_refuse_ambiguous_j2`.
    (rf"\bx(?={SUIT_PATTERN}(?!\w))", "10"),
    (r"\bj1\b", "Jo"),
)
_SEPARATORS = r"\s,;/|+&.\-"
_GAP_AND_TOKEN = re.compile(rf"([{_SEPARATORS}]*)([^{_SEPARATORS}]+)")
_CARDS_WITH_SUITS = re.compile(rf"(({RANK_PATTERN}){SUIT_PATTERN})+|({SUIT_PATTERN}({RANK_PATTERN}))+", re.I)


@dataclass(frozen=True)
class Token:
    """A piece of text with no separator in it."""

    text: str
    separator: str
    """The punctuation before the token, with `&` for the word `and`. White space alone is one space."""

    @property
    def word(self) -> str:
        """The text in lower case."""
        return self.text.lower()

    @property
    def is_prose(self) -> bool:
        """Whether this names a card in English. `joker` does not count, as it is common among symbols too."""
        return self.word in BY_PLURAL or (self.word in BY_NAME and self.word != "joker")


def split_into_tokens(text: str) -> list[Token]:
    """Return the tokens of typed cards, in the order written."""
    tokens = [Token(word, _separator(gap)) for gap, word in _GAP_AND_TOKEN.findall(_simplified(text))]
    _refuse_ambiguous_j2(tokens)
    return tokens


def _separator(gap: str) -> str:
    return " " if gap.isspace() else gap.strip()


def _simplified(text: str) -> str:
    """Return the text in plain characters, with each card's spelling free of spaces."""
    letters = unicodedata.normalize("NFKD", text)
    text = "".join(letter for letter in letters if unicodedata.category(letter) not in _IGNORED_CATEGORIES)
    text = text.translate(_PLAIN_PUNCTUATION)
    suits_come_first = text.lstrip().startswith(tuple(SUIT_SIGNS))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.I)
    # A suit that stands alone belongs to its neighbour, on the side where the first card has its suit.
    lone_suit = rf"([{SUIT_SIGNS}]) +" if suits_come_first else rf" +([{SUIT_SIGNS}])(?!\w)"
    text = re.sub(lone_suit, r"\1", text)
    return re.sub(r"\band\b", "&", text, flags=re.I)


def _refuse_ambiguous_j2(tokens: list[Token]) -> None:
    """Refuse J2 among cards that all have suits, where it is as likely to be the second joker."""
    has_j2 = any(token.word == "j2" for token in tokens)
    others = [token.text for token in tokens if token.word not in ("j2", "jo")]
    if has_j2 and others and all(map(_CARDS_WITH_SUITS.fullmatch, others)):
        raise BadInput("'J2' could be a joker (write Jo), or a jack and a two (write J 2).")
