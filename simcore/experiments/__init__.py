"""The questions that users ask: a module for each command, and their shared `framework`.

`requests.py` says what can be asked of each. The experiment's own module then holds three things: its result class, a
function `plan` that turns its request into a `Plan`, and its public function, which `python_function` makes.
"""
