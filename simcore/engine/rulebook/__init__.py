"""The rule book: pure functions that judge a play or score a deal.

The engine, the referee's commands and the strategies' helpers all call these, so each rule is written once.
Each file begins with the rules that it follows, and names the options that change them.

A function called `judge_...` returns a `Fault` that names the first rule broken. A legal play gives `LEGAL`,
which is false, so `if judge_take(view, laid):` means "if the take is illegal". Start reading at `legality`,
which puts the other files together.
"""
