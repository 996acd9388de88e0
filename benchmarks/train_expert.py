"""Makes the nets that `expert` ships with. Remove a net to have it made again; each file records its command."""

import os
from pathlib import Path

import simcore

NETS = Path("strategies/expert/nets")
SEED = 1
# By preset: the net that it starts from, and its games.
RECIPES = {
    "classic": (None, 900_000),
    "american": (None, 200_000),
    "classic-2": ("classic", 160_000),
    "bga": ("classic", 120_000),
    "icelandic": ("classic", 120_000),
    "american-current": ("american", 80_000),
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
        if not (NETS / f"{preset}.npz").exists():
            start = NETS / f"{parent}.npz" if parent else "nothing"
            print(
                preset,
                simcore.train(NETS / f"{preset}.npz", rules=preset, games=games, start=start, seed=SEED),
                flush=True,
            )
