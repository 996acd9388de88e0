"""Tips in words, such as `draw if pile < 5`, and the compiled player that follows a list of them.

A list of lines is a *playbook*. It stands on top of a strategy, which decides wherever no line fits. Lines are data for
one compiled program, so no edit to them compiles anything.

    actions     the decisions, and what a line can tell a player to do
    lines       reads a line, and says it as a sentence
    checking    finds a line that can never fit
    book        `Book`, the lines as compiled code reads them, and the search for the first that fits
    assembling  makes a `Book` from lines
    player      answers the engine's questions by a `Book`
    laying      the part of that which edits the cards to lay
"""

LINES_VERSION = 1
"""Saved runs know a playbook by its lines and by this number. Raise it whenever the same lines play other games."""
