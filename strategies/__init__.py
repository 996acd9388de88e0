"""The built-in strategies, and the tactics that they share.

Each strategy is an ordinary plug-in: a module whose functions `take`, `meld`, `discard` and so on make a
player's decisions, as docs/strategy-api.md describes. Its docstring and the help lines of its parameters are
what `strategies show` prints. After any edit in this package, run `make pins`.

This code is compiled. Where it joins conditions with `&` or `|`, or does arithmetic on them, it does so to
avoid a branch that the processor could not predict.
"""
