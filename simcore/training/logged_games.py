"""Play games and log their deals, for training."""

import numpy as np

from simcore.engine.state import Game
from simcore.execution.deal_notes import MOST_DEALS, DealNotes
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import one_game_a_rotation, watch
from simcore.jit import Row, row
from simcore.jit.blocks import as_records, as_words
from simcore.plugins.trained_file import Tables
from simcore.rules.options import MAX_PLAYERS
from simcore.training.branches import Branches, play_branch
from simcore.training.hand_model import HandSamples, sometimes_sample
from simcore.training.learner import Deals


class _SelfPlay(DealNotes):
    """An observer that plays the branches, and samples the hands. Its methods are compiled."""

    label = "the self-play"

    branches: Branches
    marks: Row[int] = row(MOST_DEALS)
    """For each deal, the number of notes that the strategy had made by its end."""
    samples_hands: bool
    hands: HandSamples

    def before_turn(self, game: Game) -> None:
        if self.samples_hands:
            sometimes_sample(self.hands, game)
        play_branch(self.branches, game)

    def after_scoring(self, game: Game) -> None:
        self.marks[self.count] = self.branches.mark[0]
        self.note_deal(game)


def play_logged_games(
    matchup: Matchup, notebook: Tables | None, games: range, hands: HandSamples | None = None
) -> Deals:
    """Play these games, each on decks of its own, and return their deals.

    `notebook` holds the arrays in which a learning strategy makes notes, and is None for any other strategy.
    `hands`, if given, is filled with samples for the hand model.
    """
    loaded = LoadedMatchup(matchup, notebook)
    branches = _new_branches(
        notebook or {}
    )  # This keeps alive the arrays to which the observer's copy points.
    observer = _SelfPlay(wanted=MOST_DEALS, branches=branches)
    if hands:
        observer.samples_hands = loaded.game.table.keeps_history = True
    watch(loaded, observer, one_game_a_rotation(games, matchup.sides))
    if hands:
        hands.words[:] = observer.hands.words
    deals = as_records(observer.deals, observer.count)
    return Deals(
        marks=as_words(observer.marks)[: observer.count].copy(),
        before=deals["before"][:, : matchup.sides].copy(),
        after=deals["after"][:, : matchup.sides].copy(),
        is_last=deals["ends_game"].copy(),
    )


def _new_branches(notebook: Tables) -> Branches:
    """Return branches that use the notebook's arrays. With no room for their ends, none is played."""
    return Branches(
        mark=notebook.get("mark", np.zeros(1, np.int64)),
        line_of_play=notebook.get("line_of_play", np.zeros(1, np.int64)),
        ends=notebook.get("branch_ends", np.zeros((0, 2 + MAX_PLAYERS), np.int64)),
    )
