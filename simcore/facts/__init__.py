"""The facts that a player can see or count, and conditions over them.

One vocabulary serves the table of turns, the questions of `odds`, tips in words and playbooks.

    declaring       what a `Fact` is
    turn            the facts of a position
    rank            the facts about one rank
    play            the facts about a play that is on offer
    reading         all the facts by name, and the compiled code that reads those that are wanted
    columns         what else the table of turns holds
    expressions     reads a condition, and works it out over columns of numbers
    possibility     finds whether a condition can ever be true
    words           says a condition in English
"""
