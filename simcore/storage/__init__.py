"""The saved run: the folder that `--out` names. All the code that knows its format is in this package.

    run.json          what the run is, and how far it has got             manifest.py, run_folder.py
    result.json, ...  the finished result, and its tables                 result_files.py
    progress/         the sums of the games played so far, in shards      result_store.py, shards.py, packing.py
    games/            with --keep-games, a row for every game             game_files.py

`run_folder.RunFolder` writes a run, and `run_reader.RunReader` reads one.
"""
