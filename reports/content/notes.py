"""The explanations that several reports share, so that they all use the same words."""

from collections.abc import Mapping

from reports.rendering.document import percent
from simcore.messages.text import counted

INTERVAL_NOTE = (
    "Luck plays a part, so the figures are estimates. The range given with a figure is its 95 % interval: "
    "the true figure very likely lies within it."
)
POINT_NOTE = "These are points of your chance to win the game: one point is one more game won in 100."
KIND_NAMES = {
    "pile": "Taking or drawing",
    "opening": "Opening",
    "melding": "Melding",
    "discard": "Discarding",
    "going-out": "Going out",
    "asking": "Asking the partner",
    "answering": "Answering the partner",
    "keeping-three": "Keeping a three",
}
_EARLY_STOP_NOTE = (
    "This run was allowed to stop as soon as it knew enough. To allow for that, its intervals are wider than "
    "usual."
)


# Nobody is advised to start a run that would take longer than this.
LONGEST_SUGGESTED_SECONDS = 3600


def duration(seconds: float) -> str:
    """Format a time like `under a minute`, `about 12 minutes` or `about 45 days`."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= (1 if unit == "minute" else 2) * length:
            return f"about {counted(round(seconds / length), unit)}"
    return "under a minute"


def more_games_hint(games: int, timing: Mapping[str, float]) -> str:
    """Return a sentence that suggests a longer run than one of `--games` that took this time, or "" if none will do."""
    seconds = 4 * timing["play_seconds"]
    if seconds > LONGEST_SUGGESTED_SECONDS:
        return ""
    round_number = int(float(f"{4 * games:.2g}"))
    return f"With --games {round_number} the intervals would be half as wide. That takes {duration(seconds)}."


def reading_notes(could_stop_early: bool, capped_games: int = 0) -> list[str]:
    """Return the paragraphs on how far a report's figures can be trusted."""
    notes = [INTERVAL_NOTE]
    if could_stop_early:
        notes.append(_EARLY_STOP_NOTE)
    if capped_games:
        notes.append(
            f"Note: {capped_games:,} of the games were cut short by the limit on the number of deals. "
            "They count, and the side with the higher total won."
        )
    return notes


def par_clause(par: float) -> str:
    """Return the words to follow a win rate when an even match is not 50 %, or else an empty string.

    `par` is the win rate that an equally good strategy would have. More than two sides or a head start
    move it away from one half.
    """
    return "" if par == 0.5 else f", where an equally good player would win {percent(par)}"


def whole_games(number: float, more: str = "") -> str:
    """Format a number of games like `3 games`, `3 more games` or `half a game more`."""
    if number < 0.75:
        return f"half a game {more}".strip()
    return counted(round(number), f"{more} game".strip())


def win_points(chance: float) -> str:
    """Format a difference in the chance of winning like `10 points`, `2.4 points` or `1 point`."""
    figure = f"{100 * chance:.{0 if abs(chance) >= 0.095 else 1}f}".removesuffix(".0")
    return f"{figure} point" if figure == "1" else f"{figure} points"
