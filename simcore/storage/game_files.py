"""The table with a row for every game: as a DataFrame, and as the files that `--keep-games` saves.

The files are Parquet if pyarrow is installed, and otherwise compressed CSV.
"""

import gzip
import importlib.util
import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simcore.execution.chunks import Chunk
from simcore.execution.sums import COLUMNS, WHOLE_WIN
from simcore.messages.errors import BadInput, how_to_install
from simcore.messages.text import quote, safe_csv_cell
from simcore.system.checksums import digest
from simcore.system.files import make_folder, replace_file

if TYPE_CHECKING:
    import pandas as pd

FOLDER = "games"
_ONLY_FOR_SUMS = {
    *("games", "win_squared", "margin_size", "lead", "big_win", "win_from_behind", "starter_win"),
    *("excess_squares", "excess_squares_high"),
    *(
        f"{role}_{name}"
        for role in ("first", "second")
        for name in ("squared_points", "worst_deficit", "won_outright")
    ),
}
"""The columns that the statistics need, and that would mean little to a reader of single games."""


class Rows(NamedTuple):
    """The tally of each game of a chunk, as an array with a column for each of `COLUMNS`."""

    chunk: Chunk
    rows: Any


def has_parquet() -> bool:
    """Return whether Parquet files can be read and written."""
    return bool(importlib.util.find_spec("pyarrow"))


def game_frame(rows: Any, numbers: Any, sides: Any) -> "pd.DataFrame":
    """Return the table of these games.

    `rows` are their tallies and `numbers` their numbers. `sides` is the number of sides, for all or for each.
    """
    import pandas as pd

    columns = {
        name: column for name, column in zip(COLUMNS, rows.T, strict=False) if name not in _ONLY_FOR_SUMS
    }
    columns |= {name: columns[name].astype(bool) for name in ("drawn", "capped")}
    columns |= {"win": columns["win"] / WHOLE_WIN, "margin": columns["margin"] / (sides - 1)}
    frame = pd.DataFrame(
        {"rotation": numbers // sides, "first_side": numbers % sides, **columns}, index=numbers
    )
    return frame.rename_axis("game").rename(columns={"first_seat": "starting_seat"})


def _labelled(parts: Sequence[Rows]) -> "pd.DataFrame":
    """Return one table of all these games, with the labels of each game's matchup as its first columns."""
    matchups = [part.chunk.matchup for part in parts]
    counts = [len(part.rows) for part in parts]
    numbers = [np.arange(len(rows)) + chunk.rotations.start * chunk.matchup.sides for chunk, rows in parts]
    sides = np.repeat([matchup.sides for matchup in matchups], counts)
    tallies = np.concatenate([part.rows for part in parts])
    frame = game_frame(tallies, np.concatenate(numbers), sides).reset_index()
    labels = [{"matchup": matchup.key, **matchup.labels} for matchup in matchups]
    for place, name in enumerate(labels[0]):
        frame.insert(place, name, np.repeat(np.array([label[name] for label in labels], object), counts))
    return frame.astype({"seed": np.int64})


def write(run: Path, name: str, parts: Sequence[Rows]) -> dict[str, str]:
    """Write one file of a run's games. Return its name and checksum, which `verified` needs."""
    frame = _labelled(parts)
    if has_parquet():
        name += ".parquet"
        data = frame.to_parquet(index=False, compression="zstd")
    else:
        for column in ("first", "second", "rules"):
            frame[column] = frame[column].map({text: safe_csv_cell(text) for text in frame[column].unique()})
        name += ".csv.gz"
        data = gzip.compress(frame.to_csv(index=False).encode("utf-8-sig"), compresslevel=1)
    replace_file(make_folder(run / FOLDER) / name, data)
    return {"file": name, "checksum": digest(data)}


def verified(run: Path, entry: Mapping[str, str]) -> Path | None:
    """Return the file that `write` described, or None if it is no longer as it was written."""
    path = run / FOLDER / Path(entry["file"]).name
    try:
        if digest(path.read_bytes()) == entry["checksum"]:
            return path
    except OSError:  # Its owner may have removed it for the space.
        return None
    warnings.warn(f"{quote(path, 200)} is damaged. --keep-games plays its games again.", stacklevel=1)
    return None


def all_in(run: Path) -> list[Path]:
    """Return every file of games in a run, including those that are half written."""
    patterns = ("[0-9]" * 6 + ".parquet", "[0-9]" * 6 + ".csv.gz", ".*.part")
    return [path for pattern in patterns for path in (run / FOLDER).glob(pattern)]


def read(paths: Sequence[Path], renamed: Mapping[str, str]) -> "pd.DataFrame":
    """Return the games of these files as one table, in order of matchup and game. `renamed` replaces some keys."""
    import pandas as pd

    if any(path.suffix == ".parquet" for path in paths) and not has_parquet():
        raise BadInput(f"These games are in Parquet, which needs pyarrow. {how_to_install('parquet')}")
    frames = [
        pd.read_parquet(io.BytesIO(path.read_bytes()))
        if path.suffix == ".parquet"
        else pd.read_csv(path, dtype={"matchup": str})
        for path in paths
    ]
    games = pd.concat(frames)
    return games.assign(matchup=games["matchup"].replace(dict(renamed))).sort_values(
        ["matchup", "game"], ignore_index=True
    )
