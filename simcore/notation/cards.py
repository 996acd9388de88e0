"""Read cards as people type them: `K K 10 2 Jo`, `kk2`, `9♣ 9♦`, `3xK` or `two kings and a joker`.

`card_tokens` splits the text, and `card_spellings` reads a token by itself. This module reads tokens in their
context, since `2` and `a` can be cards (a two, an ace) or can count the card that follows. Text that has two
readings is never guessed at: it is refused with a message that shows how to write each.
"""

import enum
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from simcore.cards.kinds import ACE, BLACK_THREE, SYMBOLS, plural
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.notation.card_names import a_card
from simcore.notation.card_spellings import BARE_THREE, BY_NAME, BY_PLURAL, BY_SYMBOL, read_token, single_card
from simcore.notation.card_tokens import Token, split_into_tokens

MAX_TEXT = 2000

_COUNTS_IN_WORDS = {
    **{"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6},
    **{"seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12},
}
_COUNT_IN_DIGITS = re.compile(r"1[0-2]|[1-9]")
# `A King` might be a list of two cards, but nobody writes a list with these names.
_PROSE_ONLY = ("deuce", "redthree", "blackthree")


@dataclass(frozen=True)
class CardRun:
    """Cards that were written as one unit, such as `KK2`, `K:2Jo` or `three kings`."""

    cards: tuple[int, ...]
    separator: str
    """The separator that was written before the run."""
    in_words: bool = False
    named_rank: int | None = None
    """The rank before a colon, as in `K:2Jo`, which names the meld that the cards are for."""


class _Meaning(enum.Enum):
    """What `a` means before a card: the article, an ace, or either."""

    ARTICLE = enum.auto()
    ACE = enum.auto()
    EITHER = enum.auto()


def read_cards(text: str, bare_three: int | None = None) -> list[int]:
    """Return the cards in the order written.

    A `3` with no colour is read as the card `bare_three`, or is refused if that is None.
    """
    runs = read_runs(text, bare_three)
    if any(run.named_rank is not None for run in runs):
        raise BadInput(f"{quote(text)} names a meld, but only cards go here. Take out the colon.")
    return [card for run in runs for card in run.cards]


@functools.lru_cache(maxsize=4096)  # A program that sends positions repeats most of each.
def read_runs(text: str, bare_three: int | None) -> tuple[CardRun, ...]:
    """Return the cards grouped as they were written. `bare_three` is as in `read_cards`."""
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

    return tuple(
        replace(run, cards=tuple(map(coloured, run.cards))) for run in _runs(split_into_tokens(text))
    )


def _runs(tokens: list[Token]) -> Iterator[CardRun]:
    """Yield a run for each token, or for each pair of tokens in which the first counts the second."""
    index = 0
    while index < len(tokens):
        counted_cards = _read_pair(tokens, index)
        if counted_cards is None:
            yield _run_of_one_token(tokens[index])
            index += 1
        else:
            yield CardRun(counted_cards, tokens[index].separator, in_words=True)
            index += 2


def _run_of_one_token(token: Token) -> CardRun:
    rank_text, colon, cards_text = token.text.rpartition(":")
    named_rank = None
    if colon:
        named_rank = single_card(rank_text)
        if named_rank is None or not cards_text:
            raise BadInput(f"{quote(token.text)} should be a rank, a colon and cards, like K:2Jo.")
        if named_rank == BARE_THREE:  # Only black threes are ever melded.
            named_rank = BLACK_THREE
    return CardRun(read_token(cards_text), token.separator, token.is_prose, named_rank)


def _read_pair(tokens: list[Token], index: int) -> tuple[int, ...] | None:
    """Return the cards if the token at `index` counts the next one, as in `two kings` or `a joker`."""
    if index + 1 == len(tokens) or tokens[index + 1].separator != " ":
        return None
    if tokens[index].word in ("a", "an"):
        return _read_article_and_card(tokens, index)
    return _read_number_and_card(tokens[index], tokens[index + 1])


def _read_number_and_card(number: Token, noun: Token) -> tuple[int, ...] | None:
    """Return the cards of a phrase such as `4 jacks`, or None if the first token is not a count here."""
    is_spelt_out = number.word in _COUNTS_IN_WORDS
    if not is_spelt_out and not _COUNT_IN_DIGITS.fullmatch(number.word):
        return None
    count = _COUNTS_IN_WORDS[number.word] if is_spelt_out else int(number.word)
    if noun.word in BY_PLURAL:
        return (BY_PLURAL[noun.word],) * count
    card = single_card(noun.text)
    if card is None:
        return None

    # `7s` may be sevens or the seven of spades, and `2` may be a count or a two.
    may_be_plural = noun.word.endswith("s") and noun.word.removesuffix("s") in BY_SYMBOL
    number_as_card = single_card(number.text)
    if number_as_card is None or (is_spelt_out and may_be_plural):
        if may_be_plural and card == BLACK_THREE:  # The s of `two 3s` is no spade, so it gives no colour.
            card = BARE_THREE
        return (card,) * count
    if may_be_plural or (is_spelt_out and noun.word not in BY_NAME):
        as_count = f"{count} {_plural(card)} (write {count}x{_symbol(card)})"
        raise _two_readings(f"{number.text} {noun.text}", as_count, number_as_card, card)
    return None


def _read_article_and_card(tokens: list[Token], index: int) -> tuple[int, ...] | None:
    """Return the card after `a` or `an`, or None if the `a` is an ace.

    `a joker` is one card, but `K A joker` is three.
    """
    article, noun = tokens[index], tokens[index + 1]
    card = single_card(noun.text)
    if card is None:
        return None
    others = tokens[:index] + tokens[index + 2 :]
    if article.word == "an":
        meaning = _Meaning.ARTICLE
    elif noun.word in BY_NAME:
        in_a_list = article.separator == " " and not tokens[index - 1].is_prose
        meaning = _meaning_before_name(article, noun, others, in_a_list)
    else:
        meaning = _meaning_before_symbol(article, others)
    if meaning is _Meaning.EITHER:
        as_article = f"{_with_article(card)} (write {noun.text})"
        raise _two_readings(f"{article.text} {noun.text}", as_article, ACE, card)
    return (card,) if meaning is _Meaning.ARTICLE else None


def _meaning_before_name(article: Token, noun: Token, others: list[Token], in_a_list: bool) -> _Meaning:
    """Decide what `a` means before a card's name, as in `a joker`.

    `others` holds the rest of the text. `in_a_list` says that the `a` follows a symbol and a space.
    """
    # Someone who writes the other cards in capitals would write an ace so too.
    is_small_among_capitals = article.text == "a" and any(other.text != other.word for other in others)
    if in_a_list and not noun.is_prose and not is_small_among_capitals:
        return _Meaning.ACE
    if "&" in article.separator or any(other.is_prose for other in others):
        return _Meaning.ARTICLE
    may_be_ace = article.text == "A" and not noun.text.isupper() and noun.word not in _PROSE_ONLY
    if (noun.is_prose or not others) and not may_be_ace:
        return _Meaning.ARTICLE
    if is_small_among_capitals and not in_a_list:
        return _Meaning.ARTICLE
    return _Meaning.EITHER


def _meaning_before_symbol(article: Token, others: list[Token]) -> _Meaning:
    """Decide what `a` means before a symbol, as in `a 7`. `others` holds the rest of the text."""
    follows_and = "&" in article.separator
    in_prose = any(other.is_prose for other in others)
    if follows_and and (in_prose or article.text == "a"):
        return _Meaning.ARTICLE
    return _Meaning.EITHER if follows_and or in_prose else _Meaning.ACE


def _two_readings(text: str, as_phrase: str, first: int, second: int) -> BadInput:
    """Return the error for text that could mean `as_phrase`, or else the two cards `first` and `second`."""
    return BadInput(
        f"{quote(text)} could be {as_phrase}, or {_with_article(first)} and {_with_article(second)} "
        f"(write {_symbol(first)},{_symbol(second)})."
    )


def _with_article(card: int) -> str:
    return "a three" if card == BARE_THREE else a_card(card)


def _plural(card: int) -> str:
    return "threes" if card == BARE_THREE else plural(card)


def _symbol(card: int) -> str:
    return "3" if card == BARE_THREE else SYMBOLS[card]
