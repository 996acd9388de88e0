"""Train the nets that `expert` ships with. To have one trained again, remove its file."""

import os
from pathlib import Path

import simcore

NETS = Path("strategies/expert/nets")
SEED = 1
# For each preset, this gives the net that training starts from and the number of games.
RECIPES = {
    "classic": (None, 900_000),
    "american": (None, 200_000),
    "classic-2": ("classic", 160_000),
    "bga": ("classic", 120_000),
    "icelandic": ("classic", 120_000),
    "american-current": ("american", 80_000),
    "american-league": ("american-current", 80_000),
    "classic-3": ("classic", 60_000),
    "classic-6": ("classic", 50_000),
    "czech": ("bga", 60_000),
    "icelandic-2": ("icelandic", 60_000),
    "icelandic-3": ("icelandic", 50_000),
    "icelandic-6": ("icelandic-3", 40_000),
    "icelandic-6-teams": ("icelandic", 50_000),
}

if __name__ == "__main__":
    os.chdir(Path(__file__).parents[1])
    for preset, (parent, games) in RECIPES.items():
        file = NETS / f"{preset}.npz"
        if not file.exists():
            start = NETS / f"{parent}.npz" if parent else "nothing"
            training = simcore.train(file, rules=preset, games=games, start=start, seed=SEED)
            print(preset, training, flush=True)
