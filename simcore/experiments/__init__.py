"""The questions that users ask: one file for each command, and their shared `framework`.

`framework/catalogue.py` describes each experiment's arguments. The experiment's own file then holds its public
function, its result class, a function `plan` that turns typed arguments into a `Plan`, and a function `restore`
that rebuilds a saved result.
"""
